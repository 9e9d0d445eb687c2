import Foundation
import LaminaClient
import Testing

/// Holds the typed API to the `laminad` that was built with these tests.
@Suite(.timeLimit(.minutes(3))) final class RealDaemonTests {
  private let daemon: RunningDaemon
  private let client: Client

  init() async throws {
    daemon = try await RunningDaemon()
    client = daemon.client
    let squares = ["a", "b"].map { Layer($0).frame([0, 0, 20, 20]).backgroundColor("red").gestures([.tap]) }
    try await client.commit(.apply(Layer { squares }))
  }

  @Test func questionsHaveTypedAnswers() async throws {
    try await client.commit(.set("b", \.position.x, 110), animation: .curve(.linear, duration: 1))
    try await client.call("advance", ["seconds": 0.5])
    #expect(try await client.get(\.position, of: "b") == ([110, 10], [60, 10]))
    #expect(try await client.get(\.contents, of: "b").model == nil)
    #expect(try await client.hitTest([55, 5]) == ("b", [5, 5]))
    #expect(try await client.convert([0, 0], from: "b", to: "a") == [50, 0])
    #expect(try await client.dump().sublayers.map(\.id) == ["a", "b"])
    let text = Values().string("one two three").wrapped(true)
    #expect(try await client.measure(text, width: 100).y > client.measure(text).y)

    #expect(try await client.upload(image: client.snapshot(), as: "screen") == [200, 100])
    try await client.release(asset: "screen")
    let font = try Data(contentsOf: URL(filePath: "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"))
    #expect(try await client.upload(font: Array(font), as: "serif") == "DejaVu Serif")
    #expect(try await client.configure(rotation: 90).rotation == 90)
    #expect(try await client.outputs().map(\.name) == ["HEADLESS-1"])

    let taps = try await client.events([.gesture])
    try await client.touch(.down, at: [3, 4])
    try await client.touch(.up, at: [3, 4])
    let tap = await taps.first { _ in true }
    #expect(tap?.id == "a" && tap?.state == .ended && tap?.point == [3, 4])
  }

  @Test func anAdditiveChangeIsAddedToTheOneThatIsRunning() async throws {
    let additive = Animation.curve(.linear, duration: 1).additive()
    for target in [110.0, 210] {
      try await client.commit(.set("a", \.position.x, target), animation: additive)
      try await client.call("advance", ["seconds": 0.5])
    }
    // The first change has ended, and half of the second remains.
    #expect(try await client.get(\.position.x, of: "a") == (210, 160))
  }

  @Test func setReplacesTheMaskAndTheActions() async throws {
    let values = Values().mask(Layer("m")).action(\.opacity, .disabled).opacity(0.5).allowsEdgeAntialiasing(false)
    try await client.commit(.set("a", values))
    #expect(try await client.get(\.opacity, of: "a").presentation == 0.5)
    #expect(try await client.get(\.allowsEdgeAntialiasing, of: "a").model == false)
    #expect(try await client.dump("a").json["mask"]?["id"] == "m")

    try await client.commit(.set("a", Values().withoutMask().withoutActions().opacity(0)))
    #expect(try await client.get(\.opacity, of: "a").presentation == 0.5)
    #expect(try await client.dump("a").json["mask"] == nil)
  }

  @Test func discreteKeyframesTakeOneKeyTimeForEachValue() async throws {
    let steps = Animation.keyframes(\.opacity, values: [0.25, 0.75], keyTimes: [0, 0.2], mode: .discrete).duration(1)
    try await client.commit(.animate("a", steps))
    try await client.call("advance", ["seconds": 0.3])
    #expect(try await client.get(\.opacity, of: "a").presentation == 0.75)
  }

  @Test func aCommitSaysWhetherItWasShown() async throws {
    var events = try await client.events([.presented]).makeAsyncIterator()
    for isOn in [false, true] {
      try await client.configure(power: isOn)
      let transaction = try await client.commit(.set("a", \.hidden, isOn), wait: .presented)
      #expect(transaction.shown == isOn)
      var event = await events.next()
      while let older = event?.transaction, older < transaction.number { event = await events.next() }
      #expect(event?.shown == isOn)
    }
    #expect(try await client.commit(.set("a", \.hidden, false)).shown == nil)
  }

  @Test func statisticsAndFramesReportMemoryAndMissingContent() async throws {
    let frames = try await client.events([.frame])
    try await client.call("advance", ["frames": 1])
    #expect(await frames.first { _ in true }?.missingContent == 0)

    let before = try await client.stats()
    let font = try Data(contentsOf: URL(filePath: "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"))
    try await client.upload(font: Array(font), as: "serif")
    let after = try await client.stats()
    #expect(try #require(after.memoryBytes) - #require(before.memoryBytes) >= font.count)
    #expect(after.layers == 4 && after.clients == 1 && after.frames >= 1)
  }

  @Test func theDaemonTakesEveryKindOfOpAnimationAndBehavior() async throws {
    let animations: [Animation] = [
      .basic(\.transform.rotation.z, by: 1).delay(1).speed(2).timeOffset(1).repeatCount(2).cumulative().updatesModel(),
      .basic(\.opacity, from: 0, using: .spring(stiffness: 50, damping: 5, initialVelocity: 1)).additive(),
      .keyframes(\.backgroundColor, values: ["red", "blue"], keyTimes: [0, 1], curves: [.easeIn], mode: .cubic),
      .along("M0 0L9 9", mode: .paced, rotation: .auto).timingFunction(TimingFunction(0, 0, 1, 1)).autoreverses(),
      .group([.basic(\.transform, to: "scale(2)").beginTime(1)]).fillMode(.both).removedOnCompletion(false),
      .transition(.push, from: .top).repeatDuration(1),
    ]
    let behaviors: [Behavior] = [
      .gravity(["a"], direction: [1, 0]), .collision(["a", "b"]), .snap("a", to: [9, 9], damping: 1),
      .push(["a"], direction: [1, 0], instantaneous: true), .attachment(.spring, "a", to: "b").with("frequency", 2),
      .attachment(.rod, "b", anchor: [0, 0]), .item(["a"], density: 2, elasticity: 1, friction: 1, resistance: 1),
      .field(.vortex, ["a"], position: [5, 5], strength: 1),
    ]
    try await client.commit(animations.map { .animate("a", $0) })
    try await client.commit(behaviors.enumerated().map { .behave("root", key: "\($0)", $1) })
    try await client.commit(
      .add(Layer("c").mask(Layer()), at: .index(0)), .move("c", at: .above("a")), .stop("a", hold: true))
    try await client.commit(.set("c", \.opacity, 0), name: "fade", paused: true)
    try await client.commit(.control("fade", fraction: 0.25), .remove("ghost", ifExists: true))
    #expect(try await client.get(\.opacity, of: "c").presentation == 0.75)
    #expect(try await client.dump().sublayers.map(\.id) == ["a", "c", "b"])
  }
}
