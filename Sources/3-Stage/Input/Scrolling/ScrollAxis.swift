import Geometry
import Glibc
import Motion

/// The rules of scrolling along one axis, with iOS's constants. Offsets run from 0 to `limit`.
struct ScrollAxis: Equatable {
  private static let resistance: Double = 0.55
  /// A slower release goes to the nearest page, a faster one to the next.
  private static let pageTurnSpeed: Double = 250
  /// Content this near to an end, in points, counts as being there.
  private static let edgeTolerance: Double = 0.5
  /// The rubber band never stretches by a whole view, so its inverse stops at this share of one.
  private static let mostStretch: Double = 0.99
  private static let decelerationRates: ClosedRange<Double> = 1e-6...0.9999
  /// To end on a snap point, a fling may slow down this many times more or less than it would. Else it springs there.
  private static let mostSnapCorrection: Double = 2
  private static let millisecondsPerSecond: Double = 1000

  /// The length of the view.
  var length: Double
  var limit: Double
  var bounces: Bool = true
  var isPaged: Bool = false
  /// What is left of a velocity after a millisecond.
  var decelerationRate: Double = 0.998
  /// The content comes to rest on a multiple of this, or at its end.
  var snapInterval: Double?

  var scrolls: Bool { limit > 0 && length > 0 }

  /// Whether the content is not yet at its end in the direction of `change`.
  func hasRoom(from offset: Double, toward change: Double) -> Bool {
    scrolls && (change > 0 ? offset < limit - Self.edgeTolerance : offset > Self.edgeTolerance)
  }

  /// What is shown when the finger asks for `pull`.
  func offset(forPull pull: Double) -> Double {
    let edge = pull.clamped(0, limit)
    let excess = Self.resistance * (pull - edge)
    return bounces ? edge + excess * length / (abs(excess) + length) : edge
  }

  /// The inverse of `offset(forPull:)`.
  func pull(forOffset offset: Double) -> Double {
    let edge = offset.clamped(0, limit)
    let shown = (offset - edge).clamped(-Self.mostStretch * length, Self.mostStretch * length)
    return bounces ? edge + shown * length / (length - abs(shown)) / Self.resistance : edge
  }

  /// The motion after a release. `stopSpeed` is this axis's share of the speed at which a fling stops.
  func glide(from offset: Double, velocity: Double, stopSpeed: Double = Glide.stopSpeed) -> Glide {
    guard scrolls else { return Glide(from: offset) }
    if isPaged {
      let isTurn = abs(velocity) > Self.pageTurnSpeed
      return Glide(from: offset, velocity: velocity, springingTo: page(from: offset, toward: isTurn ? velocity : 0))
    }
    let edge = offset.clamped(0, limit)
    let rate = decelerationRate.clamped(Self.decelerationRates.lowerBound, Self.decelerationRates.upperBound)
    let decay = -Self.millisecondsPerSecond * log(rate)
    let reach = offset + (velocity - copysign(min(stopSpeed, abs(velocity)), velocity)) / decay
    let returnsByItself = offset < 0 ? reach > 0 : reach < limit
    guard offset == edge || returnsByItself else { return Glide(from: offset, velocity: velocity, springingTo: edge) }
    if let snapInterval, (0...limit).contains(reach) {
      let stop = multiple(of: snapInterval, from: reach, toward: 0)
      let correction = (reach - offset) / (stop - offset)
      guard (1 / Self.mostSnapCorrection...Self.mostSnapCorrection).contains(correction) else {
        return Glide(from: offset, velocity: velocity, springingTo: stop)
      }
      return Glide(from: offset, velocity: velocity, decay: decay * correction, to: stop, rebounds: false)
    }
    return Glide(
      from: offset, velocity: velocity, decay: decay, to: reach.clamped(0, limit),
      rebounds: bounces && reach != reach.clamped(0, limit))
  }

  /// The motion after a wheel has turned by `change`, when it was already on its way to `goal`.
  func glide(from offset: Double, velocity: Double, nudgedBy change: Double, beyond goal: Double) -> Glide {
    guard scrolls else { return Glide(from: offset) }
    var next = isPaged && change != 0 ? page(from: offset + copysign(1, change), toward: change) : goal + change
    if let snapInterval, !isPaged { next = multiple(of: snapInterval, from: next, toward: change) }
    return Glide(from: offset, velocity: velocity, springingTo: next.clamped(0, limit))
  }

  /// The offset of the next page in the direction of `change`, or of the nearest for 0. The last page may be short.
  private func page(from offset: Double, toward change: Double) -> Double {
    multiple(of: length, from: offset, toward: change)
  }

  private func multiple(of step: Double, from offset: Double, toward change: Double) -> Double {
    let before = ((offset / step).rounded(.down) * step).clamped(0, limit)
    let after = ((offset / step).rounded(.up) * step).clamped(0, limit)
    guard change != 0 else { return offset - before < after - offset ? before : after }
    return change > 0 ? after : before
  }
}

/// Free motion along one axis in closed form: a stretch of exponential decay, then a critically damped spring. Either
/// may be missing.
struct Glide {
  static let stopSpeed: Double = 10
  /// In radians a second.
  private static let springFrequency: Double = 11
  private static let spring: Spring = Spring(duration: 2 * .pi / springFrequency, bounce: 0)
  /// The spring has settled once it is nearer and slower than this.
  private static let restDistance: Double = 0.05
  private static let restSpeed: Double = 1

  let destination: Double
  private let start: Double
  private var velocity: Double = 0
  private var decay: Double = 1
  private var decayDuration: Double = 0
  private var springOffset: Double = 0
  private var springVelocity: Double = 0

  /// Stands still.
  init(from start: Double) {
    self.start = start
    destination = start
  }

  /// A velocity that would carry it past the destination is cut down to what just reaches it.
  init(from start: Double, velocity: Double, springingTo destination: Double) {
    self.start = start
    self.destination = destination
    springOffset = start - destination
    let most = Self.spring.frequency * abs(springOffset)
    springVelocity = springOffset > 0 ? max(velocity, -most) : min(velocity, most)
    if springOffset == 0 { springVelocity = 0 }
  }

  /// With `rebounds`, the speed that is left at the destination carries it beyond and back.
  init(from start: Double, velocity: Double, decay: Double, to destination: Double, rebounds: Bool) {
    self.start = start
    self.destination = destination
    self.velocity = velocity
    self.decay = decay
    let remaining = velocity - (destination - start) * decay
    decayDuration = velocity * remaining > 0 ? log(velocity / remaining) / decay : 0
    springVelocity = rebounds ? remaining : 0
  }

  func state(after time: Double) -> (offset: Double, velocity: Double, isOver: Bool) {
    if time < decayDuration {
      let left = velocity * exp(-decay * time)
      return (start + (velocity - left) / decay, left, false)
    }
    let rate = Self.spring.frequency
    let (displacement, impulse) = Self.spring.response(at: time - decayDuration)
    let offset = springOffset * displacement + springVelocity * impulse
    let speed = springVelocity * (displacement - 2 * rate * impulse) - springOffset * rate * rate * impulse
    let hasSettled = abs(offset) < Self.restDistance && abs(speed) < Self.restSpeed
    return hasSettled ? (destination, 0, true) : (destination + offset, speed, false)
  }
}
