import Geometry

extension PixelRect {
  /// The area, but no more than is beyond every budget. Products and sums of the area of a huge shape would overflow.
  @inlinable public var boundedArea: Int { min(area, 1 << 40) }
  /// The memory of so many pixels.
  @inlinable public var byteCount: Int { boundedArea * MemoryLayout<UInt32>.size }

  @inlinable @inline(__always) public func forEachCell(_ visit: (_ column: Int, _ row: Int) -> Void) {
    guard !isEmpty else { return }
    for row in minY..<maxY { for column in minX..<maxX { visit(column, row) } }
  }

  /// Stops at the first cell that fails.
  @inlinable @inline(__always) public func allCells(_ test: (_ column: Int, _ row: Int) -> Bool) -> Bool {
    guard !isEmpty else { return true }
    for row in minY..<maxY { for column in minX..<maxX where !test(column, row) { return false } }
    return true
  }
}

extension Rect {
  /// One of the nine parts into which `center` cuts this rectangle.
  @inlinable @inline(__always) public func cell(_ column: Int, _ row: Int, around center: Rect) -> Rect {
    let x = column == 0 ? (minX, center.minX) : column == 1 ? (center.minX, center.maxX) : (center.maxX, maxX)
    let y = row == 0 ? (minY, center.minY) : row == 1 ? (center.minY, center.maxY) : (center.maxY, maxY)
    return Rect(minX: x.0, minY: y.0, maxX: x.1, maxY: y.1)
  }
}
