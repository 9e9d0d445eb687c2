import Geometry

extension PixelRect {
  /// The memory of so many pixels.
  @inlinable public var byteCount: Int { area * MemoryLayout<UInt32>.size }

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
