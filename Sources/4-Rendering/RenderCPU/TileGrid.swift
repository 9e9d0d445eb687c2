import Geometry
import KernelRecords

/// Roughly how long a pixel takes, where writing it out takes 1. It decides how many threads are worth waking.
enum PixelCost: Int {
  case plain = 1
  case measured = 3
  case sampled = 6
}

/// Collects the pieces of a pass, and sorts them by the tiles that they touch.
final class TileGrid {
  /// A pass with more is drawn in parts, which bounds the memory of its records.
  private static let mostPieces = 1 << 16
  private static let mostEntries = 1 << 18

  /// The sum of each pixel's `PixelCost`.
  private(set) var cost: Int = 0
  private var area = PixelRect.empty
  private var columns = 0
  private var pieces = RecordBuffer<Piece>()
  /// Each piece once for each tile that it touches.
  private var entries = RecordBuffer<Piece>()
  private var entryCount = 0
  /// For each tile the number of its pieces, and after sorting the end of its entries.
  private var ends = RecordBuffer<Int>()

  var isFull: Bool { pieces.count >= Self.mostPieces || entryCount >= Self.mostEntries }

  /// `area` is in the target's pixels.
  func begin(_ area: PixelRect) {
    self.area = area
    columns = (area.width + Tiling.width - 1) / Tiling.width
    ends.resize(to: columns * ((area.height + Tiling.height - 1) / Tiling.height))
    ends.start.update(repeating: 0, count: ends.count)
    pieces.resize(to: 0)
    entryCount = 0
    cost = area.area
  }

  /// The piece must not be empty, and must lie within the area.
  @inline(__always) func add(_ piece: Piece, cost pixelCost: PixelCost) {
    pieces.append(piece)
    let block = piece.block
    cost &+= Int(block.maxX &- block.minX) &* Int(block.maxY &- block.minY) &* pixelCost.rawValue
    let counts = ends.start
    var touched = 0
    forEachTile(touching: block) {
      counts[$0] &+= 1
      touched &+= 1
    }
    entryCount &+= touched
  }

  /// A counting sort, which keeps the order within each tile. The result is valid until `begin`.
  func sort() -> SortedTiles {
    entries.resize(to: entryCount)
    let next = ends.start
    var total = 0
    for tile in 0..<ends.count { total += exchange(&next[tile], with: total) }
    let sorted = entries.start
    for piece in UnsafeBufferPointer(start: pieces.start, count: pieces.count) {
      forEachTile(touching: piece.block) {
        (sorted + next[$0]).initialize(to: piece)
        next[$0] &+= 1
      }
    }
    return SortedTiles(count: ends.count, area: area, columns: columns, ends: next, entries: sorted)
  }

  @inline(__always) private func forEachTile(touching block: Block, _ visit: (Int) -> Void) {
    let columnShift = Tiling.width.trailingZeroBitCount
    let rowShift = Tiling.height.trailingZeroBitCount
    let firstColumn = (Int(block.minX) &- area.minX) &>> columnShift
    let lastColumn = (Int(block.maxX) &- 1 &- area.minX) &>> columnShift
    let lastRow = (Int(block.maxY) &- 1 &- area.minY) &>> rowShift
    let columns = columns
    var row = (Int(block.minY) &- area.minY) &>> rowShift
    repeat {
      var column = firstColumn
      repeat {
        visit(row &* columns &+ column)
        column &+= 1
      } while column <= lastColumn
      row &+= 1
    } while row <= lastRow
  }
}

/// The tiles of an area, row by row, with the pieces of each.
struct SortedTiles {
  let count: Int
  fileprivate let area: PixelRect
  fileprivate let columns: Int
  fileprivate let ends: UnsafePointer<Int>
  fileprivate let entries: UnsafePointer<Piece>

  func block(_ tile: Int) -> Block {
    let (row, column) = tile.quotientAndRemainder(dividingBy: columns)
    let whole = PixelRect(
      x: area.minX + column * Tiling.width, y: area.minY + row * Tiling.height, width: Tiling.width,
      height: Tiling.height)
    return Block(whole.intersection(area))
  }

  func pieces(_ tile: Int) -> UnsafeBufferPointer<Piece> {
    let start = tile == 0 ? 0 : ends[tile - 1]
    return UnsafeBufferPointer(start: entries + start, count: ends[tile] - start)
  }
}

extension Block {
  /// The rectangle must lie within a target.
  @inline(__always) init(_ rect: PixelRect) {
    self.init(
      minX: Int16(truncatingIfNeeded: rect.minX), minY: Int16(truncatingIfNeeded: rect.minY),
      maxX: Int16(truncatingIfNeeded: rect.maxX), maxY: Int16(truncatingIfNeeded: rect.maxY))
  }
}
