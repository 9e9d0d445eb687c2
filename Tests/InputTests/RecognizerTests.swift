import Geometry
import Glibc
import Layers
import Testing

@testable import Input

/// Plays strokes to a recognizer, and keeps its time.
private struct Player {
  var recognizer: Recognizer = Recognizer()
  var time: Double = 0

  init(_ wanted: Gesture...) { recognizer.wanted = wanted.map(GestureRule.init) }

  /// The reports as words, with repeats left out.
  var story: [String] {
    recognizer.reports.map { "\($0.gesture) \($0.state)" }.reduce(into: []) { if !$0.contains($1) { $0.append($1) } }
  }

  mutating func down(_ point: Point = .zero, slot: Int = 0) {
    recognizer.down(FingerID(.screen, slot: slot), at: point, time: time)
  }

  mutating func up(slot: Int = 0) { recognizer.up(FingerID(.screen, slot: slot), time: time) }

  mutating func wait(_ seconds: Double) {
    time += seconds
    recognizer.expire(at: time)
  }

  /// A hundred samples a second along `path`, which takes 0…1.
  mutating func move(slot: Int = 0, for seconds: Double, along path: (Double) -> Point) {
    let steps = Int(nearest: seconds * 100)
    for step in 1...steps {
      time += 0.01
      recognizer.move(FingerID(.screen, slot: slot), to: path(Double(step) / Double(steps)), time: time)
      recognizer.recognize(at: time)
    }
  }

  mutating func tap(_ point: Point = .zero) {
    down(point)
    wait(0.05)
    up()
  }
}

@Suite struct RecognizerTests {
  @Test(arguments: [(9.0, ["tap ended"]), (11.0, ["pan began", "pan ended"])])
  func theSlopDividesATapFromAPan(distance: Double, story: [String]) {
    var player = Player(.tap, .pan)
    player.down()
    player.move(for: 0.01) { Point(distance * $0, 0) }
    player.up()
    #expect(player.story == story && player.recognizer.isIdle)
  }

  @Test func aTapWaitsForADoubleTapToFail() {
    var player = Player(.tap, .doubleTap)
    player.tap()
    player.wait(0.29)
    #expect(player.story.isEmpty)
    player.wait(5)
    #expect(player.story == ["tap ended"])
    #expect(abs(player.recognizer.reports[0].time - 0.35) < 1e-9)
  }

  @Test(arguments: [(0.2, 30.0, ["doubleTap"]), (0.4, 0.0, ["tap", "tap"]), (0.2, 50.0, ["tap", "tap"])])
  func twoTapsAreADoubleTapIfSoonAndNear(pause: Double, distance: Double, gestures: [String]) {
    var player = Player(.tap, .doubleTap)
    player.tap()
    player.wait(pause)
    player.tap(Point(distance, 0))
    player.wait(1)
    #expect(player.recognizer.reports.map(\.gesture.rawValue) == gestures)
  }

  @Test func aTapThatAPanFollowsIsNotLost() {
    var player = Player(.tap, .doubleTap, .pan)
    player.tap()
    player.down()
    player.move(for: 0.1) { Point(50 * $0, 0) }
    #expect(player.story == ["tap ended", "pan began", "pan changed"])
  }

  @Test func aLongPressExcludesTapPanAndSwipe() {
    var player = Player(.tap, .longPress, .pan, .swipe)
    player.down()
    #expect(player.recognizer.deadline == 0.5)
    player.wait(0.5)
    player.move(for: 0.1) { Point(200 * $0, 0) }
    player.up()
    #expect(player.story == ["longPress began", "longPress changed", "longPress ended"])
  }

  @Test func movingRulesOutALongPress() {
    var player = Player(.longPress)
    player.down()
    player.move(for: 0.1) { Point(20 * $0, 0) }
    player.wait(1)
    #expect(player.story.isEmpty && player.recognizer.deadline == nil)
  }

  @Test(arguments: [(0.016, 400.0), (0.2, 0)]) func aPanEndsWithTheFingersVelocity(pause: Double, speed: Double) throws
  {
    var player = Player(.pan)
    player.down()
    player.move(for: 0.5) { Point(0, -50 * $0) }
    player.move(for: 0.25) { Point(100 * $0, -50) }
    player.wait(pause)
    player.up()
    let end = try #require(player.recognizer.reports.last)
    #expect(try (#require(end.translation) - Point(100, -50)).length < 1e-9)
    #expect(try (#require(end.velocity) - Point(speed, 0)).length < 1e-6)
  }

  @Test(arguments: [
    (Point(100, 20), 0.2, "right"), (Point(-100, 0), 0.2, "left"), (Point(0, -100), 0.2, "up"),
    (Point(30, 100), 0.2, "down"), (Point(100, 0), 1, nil), (Point(30, 0), 0.05, nil),
  ])
  func aSwipeIsLongAndFast(stroke: Point, seconds: Double, direction: String?) {
    var player = Player(.swipe)
    player.down()
    player.move(for: seconds) { stroke * $0 }
    player.up()
    #expect(player.recognizer.reports.first?.direction?.rawValue == direction)
  }

  @Test func pinchAndRotateRunTogetherPastHalfATurn() throws {
    var player = Player(.pinch, .rotate, .tap)
    player.down()
    player.down(Point(50, 0), slot: 1)
    player.move(slot: 1, for: 0.5) { Point(cos(4 * $0), sin(4 * $0)) * (50 + 100 * $0) }
    player.up()
    player.up(slot: 1)
    let ends = player.recognizer.reports.filter { $0.state == .ended }
    #expect(ends.map(\.gesture) == [.rotate, .pinch])
    #expect(try abs(#require(ends[0].rotation) - 4) < 1e-9 && abs(#require(ends[1].scale) - 3) < 1e-9)
  }

  @Test func aPanDoesNotJumpWhenFingersComeAndGo() throws {
    var player = Player(.pan)
    player.down()
    player.move(for: 0.1) { Point(20 * $0, 0) }
    player.down(Point(300, 300), slot: 1)
    player.up()
    player.move(slot: 1, for: 0.1) { Point(300 + 5 * $0, 300) }
    #expect(try (#require(player.recognizer.reports.last?.translation) - Point(25, 0)).length < 1e-9)
  }

  @Test func aCancelledTouchGivesNothingMore() {
    var player = Player(.pan, .swipe)
    player.down()
    player.move(for: 0.01) { Point(20 * $0, 0) }
    player.recognizer.cancel(at: player.time)
    player.move(for: 0.1) { Point(200 * $0, 0) }
    player.up()
    #expect(player.story == ["pan began", "pan cancelled"])
  }

  @Test(arguments: [0.0001, 0.001, 0.016, 0.15]) func velocityIsRightAtAnyReportRate(interval: Double) {
    var tracker = VelocityTracker()
    tracker.restart(at: .zero, time: 1e7)
    let steps = Int(nearest: 0.6 / interval)
    for step in 1...steps { tracker.add(Point(300, 0) * (Double(step) * interval), at: 1e7 + Double(step) * interval) }
    #expect((tracker.velocity(at: 1e7 + Double(steps) * interval) - Point(300, 0)).length < 0.01)
  }
}
