import Geometry

/// Makes a window of a smaller copy of an image that arrives row by row. Each new pixel is the mean of the area that it
/// covers, and does not depend on the window.
struct BoxFilter {
  private typealias Channels = SIMD4<Float>

  /// The memory that the filter takes for each column of `source`.
  static let bytesPerColumn: Int = MemoryLayout<Channels>.stride
  /// Adding this leaves the rounded value in a float's low bits, which is far quicker than a checked conversion.
  private static let roundingBias: Float = 0x1p23

  /// The pixels of the image that the window covers. `add` takes each row of them, from the top.
  let source: PixelRect
  /// Complete once every row has been added.
  private(set) var bitmap: Bitmap
  private let window: PixelRect
  /// The size of a new pixel, in source pixels.
  private let cell: Size
  /// For each channel of each source column, the weighted sum of the rows in the new row so far.
  private var sums: [Float]
  private var sourceRow: Int
  private var targetRow: Int

  /// `size` is that of the image, and may end in a part of a pixel. `window` lies inside `target`, the whole copy.
  init(from size: Size, to target: PixelRect, window: PixelRect) {
    self.window = window
    cell = Size(size.width / Double(target.width), size.height / Double(target.height))
    source = PixelRect(covering: window.rect.scaled(x: cell.width, y: cell.height))
      .intersection(PixelRect(covering: Rect(size: size)))
    bitmap = Bitmap(width: window.width, height: window.height)
    sums = [Float](repeating: 0, count: source.width * Channels.scalarCount)
    sourceRow = source.minY
    targetRow = window.minY
  }

  mutating func add(_ row: UnsafeBufferPointer<UInt32>) {
    precondition(row.count == source.width)
    let top = Double(sourceRow)
    let bottom = top + 1
    sourceRow += 1
    guard cell != Size(1, 1) else { return copy(row) }
    while targetRow < window.maxY {
      let cellTop = Double(targetRow) * cell.height
      let cellBottom = Double(targetRow + 1) * cell.height
      accumulate(UnsafeRawBufferPointer(row), weight: Float(min(bottom, cellBottom) - max(top, cellTop)))
      guard cellBottom <= bottom || sourceRow == source.maxY else { return }
      finishRow()
    }
  }

  /// Adds the rows of `part`, a rectangle in `bitmap` that is as wide as `source`.
  mutating func add(_ part: PixelRect, of bitmap: Bitmap) {
    bitmap.pixels.withUnsafeBufferPointer { pixels in
      for y in part.minY..<part.maxY {
        let start = y * bitmap.width + part.minX
        add(UnsafeBufferPointer(rebasing: pixels[start..<start + part.width]))
      }
    }
  }

  private mutating func copy(_ row: UnsafeBufferPointer<UInt32>) {
    let start = (targetRow - window.minY) * window.width
    bitmap.pixels.replaceSubrange(start..<start + window.width, with: row)
    targetRow += 1
  }

  private mutating func accumulate(_ channels: UnsafeRawBufferPointer, weight: Float) {
    guard weight > 0 else { return }
    sums.withUnsafeMutableBufferPointer { sums in
      for index in 0..<sums.count { sums[index] += Float(channels[index]) * weight }
    }
  }

  private mutating func finishRow() {
    let start = (targetRow - window.minY) * window.width - window.minX
    let share = Float(1 / (cell.width * cell.height))
    sums.withUnsafeMutableBytes { [window, source, cell] sums in
      bitmap.pixels.withUnsafeMutableBufferPointer { pixels in
        for x in window.minX..<window.maxX {
          let left = Double(x) * cell.width
          let right = Double(x + 1) * cell.width
          var total = Channels.zero
          for column in Int(left)...min(Int(right), source.maxX - 1) {
            let weight = Float(min(right, Double(column + 1)) - max(left, Double(column)))
            let offset = (column - source.minX) * MemoryLayout<Channels>.stride
            total += sums.loadUnaligned(fromByteOffset: offset, as: Channels.self) * weight
          }
          let rounded = unsafeBitCast(total * share + Self.roundingBias, to: SIMD4<UInt32>.self)
          pixels[start + x] = unsafeBitCast(SIMD4<UInt8>(truncatingIfNeeded: rounded), to: UInt32.self)
        }
      }
      _ = sums.initializeMemory(as: UInt8.self, repeating: 0)
    }
    targetRow += 1
  }
}
