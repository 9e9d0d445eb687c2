import Motion
import Testing

@Suite struct MediaTimingTests {
  private var timing = MediaTiming(duration: 2)

  private func times(_ parentTimes: Double...) -> [Double] { parentTimes.map { timing.moment(at: $0).time } }

  @Test mutating func bothEndsBelongToTheRun() {
    timing.beginTime = 1
    #expect([0.999, 1, 3, 3.001].map { timing.moment(at: $0).phase } == [.before, .active, .active, .after])
    #expect(times(0, 1, 3, 9) == [0, 0, 2, 2])
  }

  @Test mutating func aRepeatStartsOverAndAFractionalOneStopsPartWay() {
    timing.activeDuration = 5
    #expect(times(1.5, 2, 4.5, 5, 9) == [1.5, 0, 0.5, 1, 1])
    #expect([1.5, 2, 9].map { timing.moment(at: $0).iteration } == [0, 1, 2])
  }

  @Test mutating func thereAndBackIsOneRepeat() {
    (timing.autoreverses, timing.activeDuration) = (true, 8)
    #expect(times(1, 2, 3.5, 4.5, 8) == [1, 2, 0.5, 0.5, 0])
    #expect(timing.moment(at: 3.5).iteration == 0)
  }

  @Test mutating func anOffsetWrapsAround() {
    timing.timeOffset = 1.5
    #expect(times(0, 1, 2) == [1.5, 0.5, 1.5])
    #expect(timing.endTime == 2)
    timing.timeOffset = -0.5
    #expect(times(0, 1) == [1.5, 0.5])
  }

  @Test mutating func speedScalesReversesAndHolds() {
    timing.speed = 4
    #expect(times(0.25) == [1] && timing.endTime == 0.5)
    timing.speed = -2
    #expect(times(0, 0.25, 1, 5) == [2, 1.5, 0, 0] && timing.endTime == 1)
    (timing.speed, timing.timeOffset) = (0, 2)
    #expect(times(0, 100) == [2, 2] && timing.endTime == .infinity)
  }

  @Test func anInstantReachedByStepsIsTheInstantItself() {
    let end = (0..<20).reduce(0.0) { sum, _ in sum + 0.1 }
    #expect(end != 2)
    #expect(timing.moment(at: end).phase == .active)
    #expect(times(2.nextDown, end) == [2, 2])
  }

  @Test func mapsNestAndInvert() {
    let map = TimeMap().nested(beginTime: 1, speed: 2, timeOffset: 3).nested(beginTime: 4, speed: -0.5, timeOffset: 10)
    // 5 becomes 11 in the outer layer.
    #expect(map.local(5) == 6.5)
    #expect(map.global(6.5) == 5)
  }
}
