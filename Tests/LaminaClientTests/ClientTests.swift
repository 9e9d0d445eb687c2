import LaminaClient
import Platform
import Testing
import Wire

@Suite(.timeLimit(.minutes(3))) struct ClientTests {
  private let daemon: ScriptedDaemon

  init() throws { daemon = try ScriptedDaemon() }

  @Test func aMissingDaemonIsExplained() async {
    let path = ScriptedDaemon.freshPath()
    let error = await #expect(throws: ConnectionError.self) { try await Client(socket: path) }
    #expect(error?.reason == .notRunning && error?.description.contains(path) == true)
  }

  @Test func itCanWaitForTheDaemonToStart() async throws {
    let path = ScriptedDaemon.freshPath()
    async let client = Client(socket: path, waitsForDaemon: true)
    try await Task.sleep(for: .milliseconds(50))
    let late = try ScriptedDaemon(path: path)
    try late.serve(instance: "late") { _ in }
    #expect(try await client.call("info")["instance"] == "late")
    withExtendedLifetime(late) {}
  }

  @Test func repliesFindTheirRequestsInAnyOrder() async throws {
    let held = Lock<[ScriptedDaemon.Request]>([])
    try daemon.serve { request in
      held.withLock { held in
        held.append(request)
        if held.count == 20 { for request in held.reversed() { request.reply(request.params) } }
      }
    }
    let client = try await Client(socket: daemon.path, scene: "menu")
    try await withThrowingTaskGroup { group in
      for index in 0..<20 {
        group.addTask {
          let echo = try await client.call("echo", ["n": JSON(index)])
          #expect(echo == ["n": JSON(index), "scene": "menu"])
        }
      }
      try await group.waitForAll()
    }
  }

  @Test func aLargeMessageTravelsBothWaysAndOneOverTheLimitIsNotSent() async throws {
    try daemon.serve { $0.reply($0.params["text"] ?? .null) }
    let client = try await Client(socket: daemon.path)
    let text = JSON.string(String(repeating: "x", count: 1_000_000))
    #expect(try await client.call("echo", ["text": text]) == text)
    let error = await #expect(throws: RequestError.self) { try await client.call("echo", ["text": [text, text]]) }
    #expect(error?.reason == .limitExceeded)
  }

  @Test(arguments: [true, false]) func aRefusalIsThrownEvenWithoutAnID(hasID: Bool) async throws {
    let refusal = RequestError(.noSuchLayer, "no such layer", path: [.key("ops"), .index(0)])
    try daemon.serve { $0.send(.failure(id: hasID ? $0.id : .null, refusal)) }
    let client = try await Client(socket: daemon.path)
    await #expect(throws: refusal) { try await client.commit(.remove("ghost")) }
  }

  @Test func cancellingAndClosingEndAWait() async throws {
    let (arrivals, arrived) = AsyncStream<Void>.makeStream()
    try daemon.serve { _ in arrived.yield() }
    let client = try await Client(socket: daemon.path)
    let tasks = (0..<2).map { _ in Task { try await client.call("never") } }
    for await _ in arrivals.prefix(2) {}
    tasks[0].cancel()
    await #expect(throws: CancellationError.self) { try await tasks[0].value }
    client.close()
    #expect(await #expect(throws: ConnectionError.self) { try await tasks[1].value }?.reason == .closed)
  }

  @Test func eachStreamGetsItsOwnKindsAndScene() async throws {
    let subscribed = Lock<Set<JSON>>([])
    try daemon.serve { request in
      if request.method == "subscribe" {
        return subscribed.withLock { $0 = Set(request.params["events"]?.array ?? []) }
      }
      request.send(.event("gesture", ["scene": "other", "id": "a"]))
      request.send(.event("key", ["code": 28, "down": true]))
      request.send(.event("gesture", ["scene": "main", "id": "b", "gesture": "tap", "point": [1, 2]]))
      request.reply([:])
    }
    let client = try await Client(socket: daemon.path)
    let (gestures, keys) = (try await client.events([.gesture]), try await client.events([.key]))
    try await client.call("go")
    #expect(subscribed.withLock { $0 } == ["gesture", "key"])
    client.close()
    let taps = await gestures.reduce(into: []) { $0.append($1) }
    #expect(taps.map(\.id) == ["b"] && taps.first?.gesture == .tap && taps.first?.point == [1, 2])
    #expect(await keys.reduce(into: []) { $0.append($1.code) } == [28])
  }

  @Test(arguments: ["first", "second"]) func itReconnectsAndSubscribesAgain(instance: String) async throws {
    try daemon.serve { if $0.method == "crash" { $0.hangUp() } }
    let client = try await Client(socket: daemon.path)
    var events = try await client.events([.rest]).makeAsyncIterator()
    #expect(await #expect(throws: ConnectionError.self) { try await client.call("crash") }?.reason == .lost)
    async let waiting = client.call("later")
    try daemon.serve(instance: instance) { $0.method == "subscribe" ? $0.send(.event("rest", [:])) : $0.reply("back") }
    #expect(try await waiting == "back")
    #expect(await events.next()?.kind == .disconnected)
    #expect(await events.next()?.restarted == (instance != "first"))
    #expect(await events.next()?.kind == .rest)
    client.close()
  }

  @Test func withoutReconnectionALostDaemonEndsTheStreams() async throws {
    try daemon.serve { if $0.method == "crash" { $0.hangUp() } }
    let client = try await Client(socket: daemon.path, reconnects: false)
    let events = try await client.events([.rest])
    await #expect(throws: ConnectionError.self) { try await client.call("crash") }
    #expect(await events.reduce(into: []) { $0.append($1.kind) } == [.disconnected])
    await #expect(throws: ConnectionError.self) { try await client.call("info") }
  }

  @Test func valuesComeBackTyped() async throws {
    try daemon.serve { $0.reply(["model": [1, 0, 0, 1], "presentation": [0.5, 0, 0, 1]]) }
    let client = try await Client(socket: daemon.path)
    #expect(try await client.get(\.backgroundColor, of: "a").presentation.components == [0.5, 0, 0, 1])
    await #expect(throws: RequestError.self) { try await client.get(\.opacity, of: "a") }
  }
}
