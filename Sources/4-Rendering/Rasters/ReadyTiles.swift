import Content
import Geometry
import Memory
import Platform
import Synchronization

/// Bounds the tiles that are rasterised but not uploaded yet, by evicting the oldest. They can always be made again.
final class ReadyTiles: Sendable {
  /// The pixels of one tile, which count toward the limits for as long as it lives.
  final class Tile: Sendable {
    let bitmap: Bitmap
    /// Tells it from a later tile with the same key.
    let madeAt: Double = monotonicTime()
    private let owner: ReadyTiles
    private let reservation: Reservation

    init(_ bitmap: Bitmap, in owner: ReadyTiles) {
      self.bitmap = bitmap
      self.owner = owner
      reservation = owner.budget.charge(PixelRect(width: bitmap.width, height: bitmap.height).byteCount)
      owner.total.add(reservation.bytes, ordering: .relaxed)
    }

    deinit { owner.total.subtract(reservation.bytes, ordering: .relaxed) }
  }

  private struct Entry {
    weak var source: RasterSource?
    let key: TileKey
    let madeAt: Double
  }

  /// Entries are added to `newer` and taken from the end of `older`. That of an uploaded tile stays until its turn.
  private struct Queue {
    var newer: [Entry] = []
    var older: [Entry] = []

    mutating func popOldest(if isDue: (Entry) -> Bool) -> Entry? {
      if older.isEmpty {
        swap(&newer, &older)
        older.reverse()
      }
      return older.last.map(isDue) == true ? older.removeLast() : nil
    }
  }

  static let shared: ReadyTiles = ReadyTiles(budget: .shared)
  /// In seconds. A tile that no frame has taken by then was made for something that did not come into view.
  static let lifetime: Double = 5
  private static let mostBytes = 96 << 20
  /// They take at most one part in this many of the limit `memoryBytes`.
  private static let partsOfMemoryLimit = 4

  let budget: MemoryBudget
  private let total: Atomic<Int> = Atomic(0)
  private let queue: Lock<Queue> = Lock(Queue())

  init(budget: MemoryBudget) {
    self.budget = budget
    budget.addCache { [weak self] in self?.evict { _ in true } }
  }

  var bytes: Int { total.load(ordering: .relaxed) }
  var capacity: Int { min(Self.mostBytes, budget.limit / Self.partsOfMemoryLimit) }

  /// Makes room by evicting older tiles. The new one always stays, or a frame could wait for it for ever.
  func didMake(_ key: TileKey, of source: RasterSource, at time: Double) {
    queue.withLock { $0.newer.append(Entry(source: source, key: key, madeAt: time)) }
    evict { $0.madeAt < time && bytes > capacity }
    evictExpired(at: time)
  }

  /// Called whenever a tile is made or a frame is due, so that an idle daemon needs no timer.
  func evictExpired(at time: Double) { evict { $0.madeAt < time - Self.lifetime } }

  private func evict(while isDue: (Entry) -> Bool) {
    while let entry = queue.withLock({ $0.popOldest(if: isDue) }) {
      entry.source?.discard(entry.key, madeAt: entry.madeAt)
    }
  }
}
