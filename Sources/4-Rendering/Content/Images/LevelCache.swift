import Dispatch
import Geometry
import Memory
import Platform

/// The decoded pixels of all pictures. They are needed only until they are in a texture, so few are kept: the most
/// recent whole levels, and one band of a level that is too large to keep whole.
final class LevelCache: Sendable {
  struct Key: Hashable {
    var picture: Int
    var level: MipLevel
  }

  private struct Band {
    let key: Key
    let region: DecodedRegion
    var expiry: DispatchTime
  }

  static let shared: LevelCache = LevelCache(budget: .shared)
  private static let mostLevels: Int = 128
  private static let mostBytes: Int = 32 << 20
  /// How long the band is kept after its last use, so that neighbouring tiles come from one decoding.
  private static let bandLifetime: DispatchTimeInterval = .seconds(3)

  let budget: MemoryBudget
  private let levels: Lock<RecentCache<Key, DecodedRegion>> = Lock(
    RecentCache(mostEntries: mostLevels, budget: mostBytes))
  private let band: Lock<Band?> = Lock(nil)

  init(budget: MemoryBudget) {
    self.budget = budget
    budget.addCache { [weak self] in self?.removeAll() }
  }

  func level(for key: Key) -> DecodedRegion? { levels.withLock { $0.value(for: key) } }

  func insert(level: DecodedRegion, for key: Key) {
    levels.withLock { $0.insert(level, for: key, cost: level.bitmap.byteCount) }
  }

  func band(for key: Key, containing window: PixelRect) -> DecodedRegion? {
    band.withLock { band in
      guard band?.key == key, band?.region.rect.contains(window) == true else { return nil }
      band?.expiry = .now() + Self.bandLifetime
      return band?.region
    }
  }

  func insert(band region: DecodedRegion, for key: Key) {
    band.withLock { $0 = Band(key: key, region: region, expiry: .now() + Self.bandLifetime) }
    removeBandWhenExpired()
  }

  func removeBand() { band.withLock { $0 = nil } }

  /// Removes the picture's band, and those of its levels that are listed.
  func remove(picture: Int, levels listed: Set<MipLevel>) {
    levels.withLock { levels in
      for level in listed { levels.remove(Key(picture: picture, level: level)) }
    }
    band.withLock { band in
      if band?.key.picture == picture { band = nil }
    }
  }

  private func removeAll() {
    levels.withLock { $0.removeAll() }
    removeBand()
  }

  private func removeBandWhenExpired() {
    let expiry = band.withLock { band in
      if let expiry = band?.expiry, expiry <= .now() { band = nil }
      return band?.expiry
    }
    guard let expiry else { return }
    DispatchQueue.global(qos: .utility).asyncAfter(deadline: expiry) { [weak self] in self?.removeBandWhenExpired() }
  }
}
