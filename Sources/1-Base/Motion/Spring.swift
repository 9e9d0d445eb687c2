import Glibc

/// A damped oscillator in closed form.
public struct Spring: Equatable, Sendable {
  /// The undamped angular frequency ω.
  public let frequency: Double
  /// ζ: below 1 the spring overshoots, above 1 it creeps.
  public let dampingRatio: Double
  /// In whole distances per second, positive toward the target.
  public let initialVelocity: Double

  public init(
    mass: Double = 1, stiffness: Double = 100, damping: Double = 10, initialVelocity: Double = 0,
    allowsOverdamping: Bool = false
  ) {
    let ratio = damping / (2 * (stiffness * mass).squareRoot())
    frequency = (stiffness / mass).squareRoot()
    dampingRatio = allowsOverdamping ? ratio : min(ratio, 1)
    self.initialVelocity = initialVelocity
  }

  /// `duration` is the period of the undamped spring, and `bounce` lies above -1 and up to 1.
  public init(duration: Double, bounce: Double) {
    frequency = 2 * .pi / duration
    dampingRatio = bounce < 0 ? 1 / (1 + bounce) : 1 - bounce
    initialVelocity = 0
  }

  /// What is left at `time` of a unit displacement, and how far a unit velocity has carried. Any motion of the spring
  /// is a sum of these two.
  public func response(at time: Double) -> (displacement: Double, impulse: Double) {
    let decay = dampingRatio * frequency
    if abs(dampingRatio - 1) < 1e-9 {
      let envelope = exp(-decay * time)
      return ((1 + decay * time) * envelope, time * envelope)
    }
    let spread = frequency * abs(1 - dampingRatio * dampingRatio).squareRoot()
    if dampingRatio < 1 {
      let envelope = exp(-decay * time)
      let impulse = envelope * sin(spread * time) / spread
      return (envelope * cos(spread * time) + decay * impulse, impulse)
    }
    let (slow, fast) = (exp(-frequency * frequency / (decay + spread) * time), exp(-(decay + spread) * time))
    let impulse = (slow - fast) / (2 * spread)
    return ((slow + fast) / 2 + decay * impulse, impulse)
  }

  public func progress(at time: Double) -> Double {
    let (displacement, impulse) = response(at: time)
    return 1 - displacement + initialVelocity * impulse
  }

  /// Core Animation's estimate of when the spring stays within a thousandth of the distance. Infinite without damping.
  public var settlingTime: Double { settlingTime(distance: 1, velocity: initialVelocity) }

  /// The same for a spring that starts `distance` short of its target at `velocity`, both as fractions of the motion's size.
  public func settlingTime(distance: Double, velocity: Double) -> Double {
    let decay = dampingRatio * frequency
    if dampingRatio < 1 - 1e-9 {
      let sine = (decay * distance - velocity) / (frequency * (1 - dampingRatio * dampingRatio).squareRoot())
      return decay > 0 ? max(log(1000 * (abs(distance) + abs(sine))), 1) / decay : .infinity
    }
    // Tenths of a second are counted one by one for a minute and by strides after that, which bounds the search.
    var tenths = 1.0
    while tenths < 1e18 {
      let (displacement, impulse) = response(at: tenths / 10)
      if abs(distance * displacement - velocity * impulse) < 0.001 { break }
      tenths = tenths < 600 ? tenths + 1 : (tenths * 1.05).rounded(.up)
    }
    return tenths / 10
  }
}
