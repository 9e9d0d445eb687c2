import Geometry
import KernelRecords

/// Finds the exact area that edges enclose in each pixel.
///
/// Each edge adds to the cells that it crosses the change of coverage that it causes there, and a running sum along a
/// row then gives the coverage. Only groups of cells that an edge has touched are summed. All arithmetic is in whole
/// numbers, so a row's sum has no drift.
public final class ScanConverter {
  /// From top to bottom, in subpixels from the top left of the area.
  private struct Edge {
    var top: Int
    var bottom: Int
    /// At the top, and its change for each subpixel down. Both have `slopeBits` more bits.
    var x: Int
    var slope: Int
    var direction: Int
  }

  /// So many cells take some tenths of a second.
  public static let mostWork: Int = 20_000_000

  private static var subpixelBits: Int { 8 }
  private static var subpixels: Int { 1 << subpixelBits }
  private static var slopeBits: Int { 20 }
  /// The sum of the cells of a pixel that is covered whole.
  private static var full: Int32 { 1 << (2 * subpixelBits) }
  /// The cells of so many rows are held at a time, which keeps them in the cache.
  private static var bandHeight: Int { 64 }
  private static var groupBits: Int { 3 }
  private static var groupWidth: Int { 1 << groupBits }

  private var edges: RecordBuffer<Edge> = RecordBuffer()
  /// All zero between calls.
  private var cells: RecordBuffer<Int32> = RecordBuffer()
  /// One bit for each group of cells. All zero between calls.
  private var touched: RecordBuffer<UInt64> = RecordBuffer()
  private var cellsPerRow = 0
  private var wordsPerRow = 0
  private var work = 0

  public init() {}

  /// Rasterises `area` of the outline as the affine `map` places it. Returns about how many cells that took, or nil if
  /// it would take more than `mostWork`.
  public func convert(_ outline: EdgeList, map: Projection, area: PixelRect, mostWork: Int, into coverage: Coverage)
    -> Int?
  {
    collect(outline, map: map * Projection(shift: -area.rect.origin), size: area.rect.size)
    work += area.height + edges.count * (area.height / Self.bandHeight)
    guard work <= mostWork else { return nil }
    // An edge on the right side writes to the two cells past the last pixel.
    cellsPerRow = (area.width >> Self.groupBits + 2) << Self.groupBits
    wordsPerRow = (cellsPerRow >> Self.groupBits) / UInt64.bitWidth + 1
    cells.extendWithZeros(to: cellsPerRow * Self.bandHeight)
    touched.extendWithZeros(to: wordsPerRow * Self.bandHeight)
    coverage.area = area
    coverage.rows.resize(to: 0)
    coverage.runs.resize(to: 0)
    coverage.alphas.resize(to: 0)
    for top in stride(from: 0, to: area.height, by: Self.bandHeight) {
      let height = min(Self.bandHeight, area.height - top)
      accumulate(from: top << Self.subpixelBits, to: (top + height) << Self.subpixelBits)
      for row in 0..<height { resolve(row, width: area.width, isEvenOdd: outline.rule == .evenOdd, into: coverage) }
    }
    coverage.rows.append(coverage.runs.end)
    coverage.alphas.resize(to: coverage.alphas.count + Self.groupWidth)
    return work
  }

  // MARK: Clipping

  private func collect(_ outline: EdgeList, map: Projection, size: Size) {
    edges.resize(to: 0)
    work = outline.count
    let (across, down, shift) = (
      Point(map.row1.x, map.row1.y), Point(map.row2.x, map.row2.y), Point(map.row3.x, map.row3.y)
    )
    for index in 0..<outline.count {
      let edge = outline.edges.start[index]
      let start = across * edge.start.x + down * edge.start.y + shift
      let end = across * edge.end.x + down * edge.end.y + shift
      let (top, bottom) = start.y < end.y ? (start, end) : (end, start)
      guard top.y < bottom.y, bottom.y > 0, top.y < size.height else { continue }
      let direction = start.y < end.y ? 1 : -1
      if top.y >= 0, bottom.y <= size.height, min(top.x, bottom.x) >= 0, max(top.x, bottom.x) <= size.width {
        add(top, bottom, direction: direction)
      } else {
        addClipped(top, bottom, direction: direction, size: size)
      }
    }
  }

  /// What lies to the left or the right of the area is moved onto its side, where it winds the same.
  private func addClipped(_ top: Point, _ bottom: Point, direction: Int, size: Size) {
    let slope = (bottom.x - top.x) / (bottom.y - top.y)
    let (first, last) = (max(top.y, 0), min(bottom.y, size.height))
    func point(at y: Double) -> Point { Point((top.x + (y - top.y) * slope).clamped(0, size.width), y) }
    func crossing(of x: Double) -> Double { (top.y + (x - top.x) / slope).clamped(first, last) }
    let (left, right) = (crossing(of: 0), crossing(of: size.width))
    let (entry, exit) = (point(at: min(left, right)), point(at: max(left, right)))
    add(point(at: first), entry, direction: direction)
    add(entry, exit, direction: direction)
    add(exit, point(at: last), direction: direction)
  }

  @inline(__always) private func add(_ top: Point, _ bottom: Point, direction: Int) {
    func subpixel(_ value: Double) -> Int { Int(nearest: value * Double(Self.subpixels)) }
    let (first, last) = (subpixel(top.y), subpixel(bottom.y))
    guard first < last else { return }
    let (x, endX) = (subpixel(top.x), subpixel(bottom.x))
    let slope = ((endX &- x) &<< Self.slopeBits) / (last &- first)
    edges.append(Edge(top: first, bottom: last, x: x &<< Self.slopeBits, slope: slope, direction: direction))
    work &+= (last &- first &+ abs(endX &- x)) &>> Self.subpixelBits
  }

  // MARK: Cells

  private func accumulate(from bandTop: Int, to bandBottom: Int) {
    let (cells, touched, cellsPerRow, wordsPerRow) = (cells.start, touched.start, cellsPerRow, wordsPerRow)
    for edge in UnsafeBufferPointer(start: edges.start, count: edges.count)
    where edge.top < bandBottom && edge.bottom > bandTop {
      func x(at y: Int) -> Int { (edge.x &+ edge.slope &* (y &- edge.top)) &>> Self.slopeBits }
      let end = min(edge.bottom, bandBottom)
      var y = max(edge.top, bandTop)
      var startX = x(at: y)
      while y < end {
        let row = (y &- bandTop) &>> Self.subpixelBits
        let next = min((y | (Self.subpixels - 1)) &+ 1, end)
        let endX = x(at: next)
        Self.deposit(
          (next &- y) &* edge.direction, from: min(startX, endX), to: max(startX, endX),
          cells: cells + row &* cellsPerRow,
          touched: touched + row &* wordsPerRow)
        y = next
        startX = endX
      }
    }
  }

  /// Adds the part of an edge that lies in one row. It goes `height` subpixels down between two columns.
  @inline(__always) private static func deposit(
    _ height: Int, from left: Int, to right: Int, cells: UnsafeMutablePointer<Int32>,
    touched: UnsafeMutablePointer<UInt64>
  ) {
    /// The part of the pixel to the left of the edge's middle is not covered yet, so it is left to the next cell.
    func add(_ height: Int, toCell cell: Int, middle: Int) {
      let later = height &* middle
      cells[cell] &+= Int32(truncatingIfNeeded: height &<< subpixelBits &- later)
      cells[cell &+ 1] &+= Int32(truncatingIfNeeded: later)
    }
    let (first, last) = (left &>> subpixelBits, right &>> subpixelBits)
    var x = left
    var given = 0
    if first < last {
      let rise = (height &<< slopeBits) / (right &- left)
      for cell in first..<last {
        let next = (cell &+ 1) &<< subpixelBits
        let reached = (rise &* (next &- left)) &>> slopeBits
        add(reached &- given, toCell: cell, middle: (x & (subpixels - 1) &+ subpixels) &>> 1)
        given = reached
        x = next
      }
    }
    add(height &- given, toCell: last, middle: ((x &+ right) &>> 1) & (subpixels - 1))
    var group = first &>> groupBits
    repeat {
      touched[group &>> 6] |= 1 &<< UInt64(truncatingIfNeeded: group)
      group &+= 1
    } while group <= (last &+ 1) &>> groupBits
  }

  // MARK: Runs

  /// Turns one row of cells into runs, and clears it.
  @inline(__always) private func resolve(_ row: Int, width: Int, isEvenOdd: Bool, into coverage: Coverage) {
    let (cells, touched) = (cells.start + row &* cellsPerRow, touched.start + row &* wordsPerRow)
    coverage.rows.append(coverage.runs.end)
    var sum: Int32 = 0
    var column = 0
    for word in 0..<wordsPerRow {
      var bits = exchange(&touched[word], with: 0)
      while bits != 0 {
        let skipped = bits.trailingZeroBitCount
        let groups = (~(bits &>> UInt64(truncatingIfNeeded: skipped))).trailingZeroBitCount
        // Adding the lowest bit clears the lowest run of ones.
        bits &= bits &+ (bits & (0 &- bits))
        let start = (word &* UInt64.bitWidth &+ skipped) &<< Self.groupBits
        let count = groups &<< Self.groupBits
        addEvenRun(Self.alpha(of: sum, isEvenOdd: isEvenOdd), from: column, to: min(start, width), to: coverage)
        let alphas = coverage.addRun(from: start, to: min(start &+ count, width), reserving: count)
        for index in 0..<count {
          sum &+= cells[start &+ index]
          cells[start &+ index] = sum
        }
        for index in 0..<count {
          alphas[index] = Self.alpha(of: exchange(&cells[start &+ index], with: 0), isEvenOdd: isEvenOdd)
        }
        column = start &+ count
      }
    }
  }

  /// Between edges a row is mostly empty or full. It is neither where a horizontal edge runs through it.
  @inline(__always) private func addEvenRun(_ alpha: UInt8, from start: Int, to end: Int, to coverage: Coverage) {
    guard alpha != 0, start < end else { return }
    guard alpha == .max else {
      return coverage.addRun(from: start, to: end, reserving: end &- start).update(
        repeating: alpha, count: end &- start)
    }
    coverage.runs.append(
      CoverageRuns.Run(
        start: Int32(truncatingIfNeeded: start), end: Int32(truncatingIfNeeded: end), alphas: CoverageRuns.Run.solid))
  }

  @inline(__always) private static func alpha(of sum: Int32, isEvenOdd: Bool) -> UInt8 {
    let folded = isEvenOdd ? (sum &+ full) & (2 * full - 1) &- full : sum
    return UInt8(truncatingIfNeeded: min(folded.magnitude, UInt32(full - 1)) &>> UInt32(subpixelBits))
  }
}

extension Coverage {
  /// Returns where the run's alphas go.
  @inline(__always) fileprivate func addRun(from start: Int, to end: Int, reserving count: Int) -> UnsafeMutablePointer<
    UInt8
  > {
    let first = alphas.end
    alphas.resize(to: alphas.count &+ count)
    if start < end {
      runs.append(
        CoverageRuns.Run(start: Int32(truncatingIfNeeded: start), end: Int32(truncatingIfNeeded: end), alphas: first))
    }
    return alphas.start + Int(first)
  }
}

extension RecordBuffer where Element: BinaryInteger {
  fileprivate mutating func extendWithZeros(to newCount: Int) {
    let old = count
    guard newCount > old else { return }
    resize(to: newCount)
    (start + old).initialize(repeating: 0, count: newCount - old)
  }
}
