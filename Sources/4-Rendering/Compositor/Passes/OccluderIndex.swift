import Geometry

/// Tells which occluders may touch a rectangle, so that not all of them need to be compared with it.
///
/// Each band of columns and each band of rows has a bit for every occluder that reaches into it. Bands repeat beyond
/// `bandCount`, which can only add candidates.
struct OccluderIndex {
  private typealias Bits = SIMD4<UInt64>

  static let capacity: Int = Bits.scalarCount * UInt64.bitWidth
  private static let bandCount = 32
  /// A band is two to this power of pixels wide.
  private static let bandShift = 6

  /// The bands of columns, then those of rows.
  private var bands = [Bits](repeating: .zero, count: 2 * bandCount)

  mutating func removeAll() {
    for index in bands.indices { bands[index] = .zero }
  }

  /// `number` must be below `capacity`, and `rect` not empty.
  mutating func insert(_ number: Int, at rect: PixelRect) {
    var bit = Bits.zero
    bit[number / UInt64.bitWidth] = 1 << UInt64(number % UInt64.bitWidth)
    var target = bands.mutableSpan
    Self.forEachBand(from: rect.minX, to: rect.maxX) { target[$0] |= bit }
    Self.forEachBand(from: rect.minY, to: rect.maxY) { target[Self.bandCount + $0] |= bit }
  }

  /// Visits the numbers in rising order, until `visit` returns false. `rect` must not be empty.
  @inline(__always) func forEachCandidate(touching rect: PixelRect, while visit: (Int) -> Bool) {
    var inColumns = Bits.zero
    var inRows = Bits.zero
    Self.forEachBand(from: rect.minX, to: rect.maxX) { inColumns |= bands[$0] }
    Self.forEachBand(from: rect.minY, to: rect.maxY) { inRows |= bands[Self.bandCount + $0] }
    let candidates = inColumns & inRows
    for word in candidates.indices {
      var bits = candidates[word]
      while bits != 0 {
        guard visit(word * UInt64.bitWidth + bits.trailingZeroBitCount) else { return }
        bits &= bits - 1
      }
    }
  }

  @inline(__always) private static func forEachBand(from start: Int, to end: Int, _ visit: (Int) -> Void) {
    let first = start >> bandShift
    let count = min((end - 1) >> bandShift - first + 1, bandCount)
    for offset in 0..<count { visit((first + offset) & (bandCount - 1)) }
  }
}
