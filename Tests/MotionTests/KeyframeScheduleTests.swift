import Motion
import Testing

@Suite struct KeyframeScheduleTests {
  private typealias Place = KeyframeSchedule.Place

  private let values: [Double] = [0, 8, 4, 20]

  private func spline(_ schedule: KeyframeSchedule, at progress: Double) -> Double {
    let place = schedule.place(at: progress)
    let weights = schedule.cubicWeights(at: place)
    return (0..<4).reduce(0) { $0 + weights[$1] * values[min(max(place.index + $1 - 1, 0), 3)] }
  }

  @Test func equalKeyTimesMakeAJump() {
    let schedule = KeyframeSchedule(count: 4, mode: .linear, times: [0, 0.5, 0.5, 1])
    #expect(schedule.place(at: 0.25) == Place(index: 0, fraction: 0.5))
    #expect(schedule.place(at: 0.5) == Place(index: 2, fraction: 0))
    #expect(schedule.place(at: 1.25) == Place(index: 2, fraction: 1.5))
  }

  @Test func keyTimesInsideTheRunHoldTheEnds() {
    let schedule = KeyframeSchedule(count: 2, mode: .linear, times: [0.25, 0.75])
    #expect([0, 0.5, 1].map { schedule.place(at: $0).fraction } == [0, 0.5, 1])
  }

  @Test func discreteKeyframesShareTheTimeEvenly() {
    let schedule = KeyframeSchedule(count: 4, mode: .discrete)
    #expect([0, 0.24, 0.25, 0.8, 1].map { schedule.place(at: $0).index } == [0, 0, 1, 3, 3])
  }

  @Test func pacedTimesGoByDistance() {
    #expect(KeyframeSchedule.pacedTimes(distances: [1, 0, 3]) == [0, 0.25, 0.25, 1])
    #expect(KeyframeSchedule.pacedTimes(distances: [0, 0]) == nil)
  }

  /// Halfway along, a Hermite curve is the mean of its ends plus an eighth of the difference of its tangents.
  @Test func theSplineHasCentralSlopesAndChordsAtItsEnds() {
    let schedule = KeyframeSchedule(count: 4, mode: .cubic, times: [0, 0.25, 0.5, 1])
    for (time, wanted) in [(0, 0), (0.125, 4.75), (0.25, 8), (0.375, 5.75), (0.75, 11), (1, 20.0)] {
      #expect(abs(spline(schedule, at: time) - wanted) < 1e-12, "at \(time)")
    }
  }

  /// The second keyframe has chords of 8 and −4, and the third a tangent of 6.
  @Test(
    arguments: [([1.0, 0, 0], 0.0), ([0, -1, 0], -4), ([0, 0, 1], 8), ([0.5, 0.5, -0.5], 0.75)] as [([Double], Double)])
  func aKnotShapesTheTangentThatLeavesIt(parts: [Double], tangent: Double) {
    let knot = KeyframeSchedule.Knot(tension: parts[0], continuity: parts[1], bias: parts[2])
    let schedule = KeyframeSchedule(count: 4, mode: .cubic, knots: [.init(), knot])
    #expect(abs(spline(schedule, at: 0.5) - (6 + (tangent - 6) / 8)) < 1e-12)
  }
}
