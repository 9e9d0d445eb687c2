import Geometry
import LayerSyntax
import Layers
import Model
import Platform
import Stage
import Testing
import Typography
import Wire

@testable import Engine

/// A render loop that the test turns by hand, with a scene of one layer, `a`, that is on the screen and at rest.
final class Rig: ContentProvider {
  let clock: FakeClock = FakeClock()
  let display: FakeDisplay
  let painter: FakePainter
  let simulator: FakeSimulator
  let loop: RenderLoop
  let model: SceneModel = SceneModel()
  var events: [RenderEvent] = []
  /// How often the loop has woken.
  var turns: Int = 0
  private let commands: Mailbox<RenderCommand>
  private let outbox: Mailbox<RenderEvent>

  init(hasManualClock: Bool = false, heartbeatInterval: Double? = nil) throws {
    display = FakeDisplay(clock: clock)
    display.hasScreens = !hasManualClock
    painter = FakePainter(clock: clock)
    simulator = FakeSimulator(clock: clock)
    commands = try Mailbox()
    outbox = try Mailbox()
    var options = RenderLoop.Options()
    options.hasManualClock = hasManualClock
    options.heartbeatInterval = heartbeatInterval
    loop = RenderLoop(
      options: options, limits: SceneLimits(), clock: clock, display: display, painter: painter, commands: commands,
      events: outbox)
    loop.stage.simulators.append(simulator)
    send(.activate(model.setOutputs(loop.outputs.areas, content: self)))
    send(.activate(try transaction(["op": "add", "layer": ["id": "a"]])))
    send(.request(.start))
    run(for: 1)
    events = []
    painter.starts = []
    turns = 0
  }

  func source(of slot: ImageSlot) -> (any PreparedContent)? { nil }

  func image(named name: String) -> (any PreparedContent)? { nil }
  func layout(_ spec: TextSpec) -> (any PreparedContent)? { nil }
  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool { true }
  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int { 0 }

  var frames: [FrameRecord] { events.compactMap { if case .frame(let record) = $0 { record } else { nil } } }

  func send(_ command: RenderCommand) { commands.send(command) }

  func transaction(_ op: JSON) throws -> Transaction {
    let reader = CommitReader(limits: model.limits, layerType: model.type(of:), imageSlot: model.imageSlot)
    var transaction = try #require(try model.commit(reader.commit(["ops": [op]]), content: self))
    transaction.mayNeedShader = false
    return transaction
  }

  func moving(to x: Int) throws -> Transaction {
    try transaction(["op": "set", "id": "a", "values": ["position.x": JSON(x)], "animation": false])
  }

  func animate(seconds: Double, delay: Double = 0) throws {
    let fade: JSON = ["keyPath": "opacity", "to": 0, "duration": .number(seconds), "delay": .number(delay)]
    send(.activate(try transaction(["op": "animate", "id": "a", "animation": fade])))
  }

  /// Sends a request, and returns the list that its reply will be put in.
  func ask<Answer: Sendable>(_ request: (@escaping RenderRequest.Reply<Answer>) -> RenderRequest) -> Lock<[Answer]> {
    let answers = Lock<[Answer]>([])
    send(.request(request { result in answers.withLock { $0 += [try? result.get()].compactMap(\.self) } }))
    return answers
  }

  /// Wakes the loop for its commands, and then at each time that it asks for.
  func run(for seconds: Double) {
    let end = clock.now + seconds
    var wake: Double? = clock.now
    while let time = wake, max(time, clock.now) <= end {
      clock.now = max(clock.now, time)
      turns += 1
      loop.work(isDisplayReadable: false)
      wake = loop.prepareToSleep()
      var batch: [RenderEvent] = []
      outbox.receive(into: &batch)
      events += batch
      guard turns < 10_000 else {
        Issue.record("the loop spins")
        return
      }
    }
    clock.now = max(clock.now, end)
  }
}

func expect(_ got: [Double], allNear wanted: Double, within: Double = 1e-6, at place: SourceLocation = #_sourceLocation)
{
  #expect(
    !got.isEmpty && got.allSatisfy { abs($0 - wanted) <= within }, "got \(got), want \(wanted)", sourceLocation: place)
}

extension [Double] {
  var differences: [Double] { zip(dropFirst(), self).map(-) }
}
