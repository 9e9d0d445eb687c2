/// How much the backend can really hold, as learned from allocations that failed. It lies below the limit
/// `textureBytes`, and is forgotten after a while, since the shortage may have passed.
struct TextureCeiling {
  /// A quarter of what was in use is left to the driver, which needs memory of its own to draw.
  private static let usableShare = 0.75
  /// One failure while little was in use says little. Further failures take the ceiling lower than this.
  private static let leastFirstEstimate = 8 << 20
  /// Anything less counts as nothing, which bounds the number of steps down.
  private static let leastBytes = 64 << 10
  private static let firstLifetime = 30.0
  private static let longestLifetime = 86400.0

  /// Nil while no shortage is known.
  private(set) var bytes: Int?
  private var expiry = 0.0
  /// In seconds. It doubles each time, so that a shortage that lasts costs fewer and fewer slow frames.
  private var lifetime = firstLifetime

  /// `demand` is the number of bytes that proved too much, under the budget `budget`.
  mutating func lower(demand: Int, budget: Int, at time: Double) {
    let estimate = Int(Double(min(budget, max(demand, Self.leastFirstEstimate))) * Self.usableShare)
    bytes = estimate < Self.leastBytes ? 0 : estimate
    expiry = time + lifetime
  }

  /// Returns whether the ceiling has just been forgotten.
  mutating func expire(at time: Double) -> Bool {
    guard bytes != nil, time >= expiry else { return false }
    bytes = nil
    lifetime = min(2 * lifetime, Self.longestLifetime)
    return true
  }
}
