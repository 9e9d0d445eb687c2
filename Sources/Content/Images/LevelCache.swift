import Dispatch
import Platform

/// The decoded pixels of all pictures. They are needed only until they are in a texture, so few are kept.
final class LevelCache: Sendable {
  struct Key: Hashable {
    var picture: Int
    var shiftX: Int
    var shiftY: Int
  }

  static let shared: LevelCache = LevelCache()
  private static let budget: Int = 32 << 20
  /// How long a level that is over the budget is kept after its last use, so that all its tiles come from one decoding.
  private static let oversizeLifetime: DispatchTimeInterval = .seconds(3)

  private let recent: Lock<RecentCache<Key, Bitmap>> = Lock(RecentCache(mostEntries: 128, budget: budget))
  private let oversize: Lock<(key: Key, bitmap: Bitmap, expiry: DispatchTime)?> = Lock(nil)

  func level(for key: Key) -> Bitmap? {
    recent.withLock { $0.value(for: key) }
      ?? oversize.withLock { held in
        guard held?.key == key else { return nil }
        held?.expiry = .now() + Self.oversizeLifetime
        return held?.bitmap
      }
  }

  func insert(_ bitmap: Bitmap, for key: Key) {
    guard bitmap.byteCount > Self.budget else {
      return recent.withLock { $0.insert(bitmap, for: key, cost: bitmap.byteCount) }
    }
    oversize.withLock { $0 = (key, bitmap, .now() + Self.oversizeLifetime) }
    dropOversizeWhenExpired()
  }

  func remove(_ keys: Set<Key>) {
    recent.withLock { recent in
      for key in keys { recent.remove(key) }
    }
  }

  private func dropOversizeWhenExpired() {
    let expiry = oversize.withLock { held in
      if let expiry = held?.expiry, expiry <= .now() { held = nil }
      return held?.expiry
    }
    guard let expiry else { return }
    DispatchQueue.global(qos: .utility).asyncAfter(deadline: expiry) { self.dropOversizeWhenExpired() }
  }
}
