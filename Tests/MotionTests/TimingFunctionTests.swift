import Geometry
import Motion
import Testing

@Suite struct TimingFunctionTests {
  /// Walks the curve by its parameter, which needs no solver.
  @Test(arguments: [
    [0.42, 0, 0.58, 1], [0.25, 0.1, 0.25, 1], [0, 0, 1, 1], [0.3, -0.8, 0.6, 1.9], [1, 0, 0, 1], [0, 1, 0, 1],
    [1, 0, 1, 0], [0, 2, 1, -1],
  ])
  func aBezierPassesThroughItsOwnPoints(controls: [Double]) {
    func coordinate(_ first: Double, _ second: Double, _ t: Double) -> Double {
      let rest = 1 - t
      return 3 * rest * t * (rest * first + t * second) + t * t * t
    }
    let curve = Bezier(controls[0], controls[1], controls[2], controls[3])
    for step in 0...101 {
      let t = Double(step) / 101
      let (x, y) = (coordinate(controls[0], controls[2], t), coordinate(controls[1], controls[3], t))
      #expect(abs(curve.y(atX: x) - y) < 1e-7, "at \(t)")
    }
  }

  @Test func aBezierGoesOnAlongItsEndTangents() {
    let curve = Bezier(0.25, 0.5, 0.5, 0)
    #expect(curve.y(atX: -1) == -2)
    #expect(curve.y(atX: 1.5) == 2)
    #expect(Bezier(0, 0, 0.5, 1).y(atX: -1) == -2, "a control point on the end leaves the tangent to the other")
    #expect(Bezier(0, 1, 1, 0).y(atX: 2) == 1, "an upright tangent holds the end")
  }

  @Test(
    arguments: [
      (false, true, [0, 0, 0.25, 0.75, 1]), (true, false, [0.25, 0.25, 0.5, 1, 1]),
      (true, true, [0.2, 0.2, 0.4, 0.8, 1]), (false, false, [0, 0, 1.0 / 3, 1, 1]),
    ] as [(Bool, Bool, [Double])])
  func stepsJumpWhereTheyAreToldTo(atStart: Bool, atEnd: Bool, wanted: [Double]) {
    let steps = TimingFunction.steps(count: 4, jumpsAtStart: atStart, jumpsAtEnd: atEnd)
    #expect([0, 0.24, 0.25, 0.99, 1].map { steps.progress(at: $0) } == wanted)
  }

  @Test func aStepAtTheStartWaitsForTheStart() {
    let steps = TimingFunction.steps(count: 4, jumpsAtStart: true, jumpsAtEnd: false)
    #expect(steps.progress(at: 0, isWaiting: true) == 0)
    #expect(steps.progress(at: 0.3, isWaiting: true) == 0.5)
  }

  @Test func stepsGoOnBeyondTheEnds() {
    let steps = TimingFunction.steps(count: 4, jumpsAtStart: false, jumpsAtEnd: true)
    #expect(steps.progress(at: 1.3) == 1.25)
    #expect(steps.progress(at: -0.1) == -0.25)
  }

  @Test func aPolylineTakesTheLaterOfTwoPointsAndExtrapolates() {
    let line = TimingFunction.polyline([Point(0, 0), Point(0.5, 0.25), Point(0.5, 0.5), Point(1, 1)])
    #expect([-1, 0.25, 0.5, 0.75, 2].map { line.progress(at: $0) } == [-0.5, 0.125, 0.5, 0.75, 2])
  }
}
