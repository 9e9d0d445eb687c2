import Glibc
import Testing

@testable import Input

@Suite struct ScrollAxisTests {
  private let axis: ScrollAxis = ScrollAxis(length: 300, limit: 1000)

  private func offsets(of glide: Glide) -> [Double] { (0...5000).map { glide.state(after: Double($0) / 1000).offset } }

  @Test(arguments: [0.998, 0.99]) func aFlingDecaysEachMillisecondUntilItIsSlow(rate: Double) {
    let glide = ScrollAxis(length: 300, limit: 1000, decelerationRate: rate).glide(from: 100, velocity: 750)
    #expect(abs(glide.state(after: 0.2).velocity - 750 * pow(rate, 200)) < 1e-6)
    let duration = log(10.0 / 750) / log(rate) / 1000
    #expect(!glide.state(after: duration - 0.001).isOver && glide.state(after: duration + 0.001).isOver)
    #expect(abs(glide.destination - 100 - (rate == 0.998 ? 369.6 : 73.6)) < 0.1)
  }

  @Test(arguments: [-500.0, -40, 0, 600, 1040]) func theRubberBandCanBeUndone(pull: Double) {
    #expect(abs(axis.pull(forOffset: axis.offset(forPull: pull)) - pull) < 1e-9)
  }

  @Test func theRubberBandGivesLessAndLess() {
    #expect(abs(axis.offset(forPull: -100) + 55 * 300 / 355) < 1e-9)
    #expect(axis.offset(forPull: 1e12) < 1300)
    #expect(ScrollAxis(length: 300, limit: 1000, bounces: false).offset(forPull: -100) == 0)
  }

  @Test func theWayBackIsCriticallyDamped() {
    let glide = axis.glide(from: -50, velocity: 0)
    #expect(abs(glide.state(after: 0.2).offset + 50 * 3.2 * exp(-2.2)) < 1e-9)
    #expect(glide.state(after: 1.5) == (0, 0, true))
  }

  @Test func aFlingIntoTheEdgeOvershootsByItsSpeedThere() throws {
    let path = offsets(of: axis.glide(from: 900, velocity: 1000))
    let speed = 1000 + 100 * 1000 * log(0.998)
    #expect(try abs(#require(path.max()) - 1000 - speed / 11 / M_E) < 0.01)
    #expect(path.last == 1000)
    #expect(
      offsets(of: ScrollAxis(length: 300, limit: 1000, bounces: false).glide(from: 900, velocity: 1000)).max() == 1000)
  }

  @Test(arguments: [
    (140.0, 0.0, 0.0), (160, 0, 300), (40, 400, 300), (280, -400, 0), (40, 9000, 300), (960, 0, 1000), (930, 0, 900),
    (-30, -900, 0), (1040, 900, 1000),
  ])
  func pagingStopsOnAPageAndTurnsOnlyOne(offset: Double, velocity: Double, page: Double) {
    let path = offsets(of: ScrollAxis(length: 300, limit: 1000, isPaged: true).glide(from: offset, velocity: velocity))
    #expect(path.last == page)
    #expect(path.allSatisfy { ($0 - page) * (offset - page) >= 0 })
  }

  @Test func everyGlideIsContinuousAndEndsInRange() {
    for offset in [-200.0, -1, 0, 500, 1000, 1100] {
      for velocity in [-5000.0, -300, -5, 0, 5, 300, 5000] {
        let path = offsets(of: axis.glide(from: offset, velocity: velocity))
        #expect(abs(path[0] - offset) < 1e-9 && (0...1000).contains(path[5000]))
        #expect(zip(path, path.dropFirst()).allSatisfy { abs($0 - $1) <= 5.01 })
      }
    }
  }
}
