import Foundation
import LaminaClient
import Testing

/// Holds the typed API to the `laminad` that was built with these tests.
@Suite(.timeLimit(.minutes(3))) final class RealDaemonTests {
  private let daemon: Process = Process()
  private let socket: String = ScriptedDaemon.freshPath()
  private let client: Client

  init() async throws {
    daemon.executableURL = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
      .appending(path: "laminad")
    daemon.arguments = ["--backend", "headless", "--clock", "manual", "--size", "200x100", "--socket", socket]
    daemon.standardError = FileHandle.nullDevice
    try daemon.run()
    client = try await Client(socket: socket, scene: "test", reconnects: false, waitsForDaemon: true)
    let squares = ["a", "b"].map { Layer($0).frame([0, 0, 20, 20]).backgroundColor("red").gestures([.tap]) }
    try await client.commit(.apply(Layer { squares }))
  }

  deinit {
    kill(daemon.processIdentifier, SIGKILL)
    unlink(socket)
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
