import Glibc
import Motion
import Testing

@Suite struct SpringTests {
  /// Integrates m·x″ = k·(1 − x) − c·x′ by the midpoint method.
  @Test(arguments: [[1.0, 100, 10, 0], [2, 300, 3, 4], [1, 64, 16, -3], [0.5, 40, 30, 2], [1, 50, 0, 0]])
  func followsItsEquationOfMotion(constants: [Double]) {
    let (mass, stiffness, damping) = (constants[0], constants[1], constants[2])
    let spring = Spring(
      mass: mass, stiffness: stiffness, damping: damping, initialVelocity: constants[3], allowsOverdamping: true)
    func acceleration(_ x: Double, _ v: Double) -> Double { (stiffness * (1 - x) - damping * v) / mass }
    var (x, v) = (0.0, constants[3])
    let h = 1e-4
    for step in 1...10_000 {
      let (midX, midV) = (x + v * h / 2, v + acceleration(x, v) * h / 2)
      (x, v) = (x + midV * h, v + acceleration(midX, midV) * h)
      if step % 500 == 0 { #expect(abs(spring.progress(at: Double(step) * h) - x) < 1e-5) }
    }
  }

  @Test func overdampingIsCriticalUnlessAllowed() {
    #expect(Spring(damping: 50) == Spring(damping: 20))
    #expect(Spring(damping: 50, allowsOverdamping: true).dampingRatio == 2.5)
  }

  @Test func settlesWhenCoreAnimationSays() {
    #expect(abs(Spring().settlingTime - 1.4727) < 1e-4)
    // ω = 5 and ζ = 0.6, so ωd = 4 and B = (3 − 11) / 4.
    #expect(abs(Spring(stiffness: 25, damping: 6, initialVelocity: 11).settlingTime - log(3000.0) / 3) < 1e-12)
    // (1 + 10t)·e^(−10t) is 0.00123 at 0.9 s and 0.0005 at 1 s.
    #expect(Spring(damping: 20).settlingTime == 1)
    #expect(Spring(damping: 0).settlingTime == .infinity)
  }

  @Test func theSlowestSpringStillHasAnEnd() {
    let spring = Spring(mass: 1e9, stiffness: 1e-6, damping: 1e9, allowsOverdamping: true)
    #expect(abs(spring.progress(at: spring.settlingTime) - 1) < 0.001)
  }

  @Test(arguments: [(0.0, 1.0), (0.25, 0.75), (-0.5, 2)] as [(Double, Double)])
  func aPerceptualSpringIsAPhysicalOne(bounce: Double, ratio: Double) {
    let frequency = 2 * Double.pi / 0.8
    let physical = Spring(stiffness: frequency * frequency, damping: 2 * ratio * frequency, allowsOverdamping: true)
    #expect(abs(Spring(duration: 0.8, bounce: bounce).progress(at: 0.3) - physical.progress(at: 0.3)) < 1e-9)
  }
}
