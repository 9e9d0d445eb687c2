import Layers

/// The combinations of properties that layers have had. Those that match are mostly drawn with the same shaders.
struct PropertyCombinations {
  /// With this many on record, it starts afresh.
  private static let most = 4096
  private var fingerprints: Set<UInt64> = []

  /// What a layer was before counts too, since it may cross-fade from that.
  mutating func note(_ values: LayerValues, after old: LayerValues? = nil, animating property: Property? = nil) {
    guard fingerprints.count < Self.most else { return }
    let motion = old?.keyFingerprint.scrambled ?? property.map { UInt64($0.rawValue) + 1 } ?? 0
    fingerprints.insert(values.keyFingerprint &+ motion)
  }

  /// Returns whether any of them is new.
  mutating func take(_ other: PropertyCombinations) -> Bool {
    guard !other.fingerprints.isSubset(of: fingerprints) else { return false }
    fingerprints = fingerprints.count < Self.most ? fingerprints.union(other.fingerprints) : other.fingerprints
    return true
  }
}
