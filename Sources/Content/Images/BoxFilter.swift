import Geometry

/// Shrinks an image that arrives row by row. Each new pixel is the mean of the area that it covers.
struct BoxFilter {
  private let sourceWidth: Int
  private let sourceHeight: Int
  /// The size of a new pixel, in source pixels.
  private let cell: Size
  private var result: Bitmap
  /// For each channel of each source column, the weighted sum of the rows in the new row so far.
  private var sums: [Float]
  private var rowsRead: Int = 0
  private var rowsWritten: Int = 0

  /// `source` may end in a part of a pixel.
  init(from source: Size, toWidth width: Int, height: Int) {
    (sourceWidth, sourceHeight) = (Int(ceilingOf: source.width), Int(ceilingOf: source.height))
    cell = Size(source.width / Double(width), source.height / Double(height))
    result = Bitmap(width: width, height: height)
    sums = [Float](repeating: 0, count: sourceWidth * 4)
  }

  /// Complete once every row has been added.
  var bitmap: Bitmap { result }

  mutating func add(_ row: UnsafeBufferPointer<UInt32>) {
    let (top, bottom) = (Double(rowsRead), Double(rowsRead + 1))
    rowsRead += 1
    while rowsWritten < result.height {
      let (cellTop, cellBottom) = (Double(rowsWritten) * cell.height, Double(rowsWritten + 1) * cell.height)
      accumulate(UnsafeRawBufferPointer(row), weight: Float(min(bottom, cellBottom) - max(top, cellTop)))
      guard cellBottom <= bottom || rowsRead == sourceHeight else { return }
      finishRow()
    }
  }

  private mutating func accumulate(_ channels: UnsafeRawBufferPointer, weight: Float) {
    guard weight > 0 else { return }
    sums.withUnsafeMutableBufferPointer { sums in
      for index in 0..<sums.count { sums[index] += Float(channels[index]) * weight }
    }
  }

  private mutating func finishRow() {
    let (width, lastColumn, step) = (result.width, sourceWidth - 1, cell.width)
    let (start, share) = (rowsWritten * width, Float(1 / (cell.width * cell.height)))
    sums.withUnsafeMutableBytes { sums in
      result.pixels.withUnsafeMutableBufferPointer { pixels in
        for x in 0..<width {
          let (left, right) = (Double(x) * step, Double(x + 1) * step)
          var total = SIMD4<Float>.zero
          for column in Int(left)...min(Int(right), lastColumn) {
            let weight = Float(min(right, Double(column + 1)) - max(left, Double(column)))
            total += sums.loadUnaligned(fromByteOffset: column * 16, as: SIMD4<Float>.self) * weight
          }
          // Adding 2²³ leaves the rounded value in the low bits, which is far quicker than a checked conversion.
          let rounded = unsafeBitCast(total * share + 0x1p23, to: SIMD4<UInt32>.self)
          pixels[start + x] = unsafeBitCast(SIMD4<UInt8>(truncatingIfNeeded: rounded), to: UInt32.self)
        }
      }
      _ = sums.initializeMemory(as: UInt8.self, repeating: 0)
    }
    rowsWritten += 1
  }
}

extension Bitmap {
  /// `covered` is the part of this bitmap that holds the image, if its last row or column is only partly used.
  func shrunk(toWidth newWidth: Int, height newHeight: Int, covered: Size? = nil) -> Bitmap {
    let source = covered ?? Size(Double(width), Double(height))
    if source == Size(Double(newWidth), Double(newHeight)) { return self }
    let (across, down) = (width / newWidth, height / newHeight)
    if source == Size(Double(across * newWidth), Double(down * newHeight)), (across * down).nonzeroBitCount == 1,
      across * down <= 256
    {
      return averaged(across: across, down: down, toWidth: newWidth, height: newHeight)
    }
    var filter = BoxFilter(from: source, toWidth: newWidth, height: newHeight)
    pixels.withUnsafeBufferPointer { pixels in
      for y in 0..<height { filter.add(UnsafeBufferPointer(rebasing: pixels[y * width..<(y + 1) * width])) }
    }
    return filter.bitmap
  }

  /// Several times quicker, for blocks of whole pixels whose count is a power of two, and at most 256.
  private func averaged(across: Int, down: Int, toWidth newWidth: Int, height newHeight: Int) -> Bitmap {
    var result = Bitmap(width: newWidth, height: newHeight)
    let (shift, channels): (Int, UInt64) = ((across * down).trailingZeroBitCount, 0x00FF_00FF_00FF_00FF)
    let (source, half) = (pixels.span, UInt64(across * down / 2) * 0x0001_0001_0001_0001)
    var target = result.pixels.mutableSpan
    for y in 0..<newHeight {
      for x in 0..<newWidth {
        // Each channel is summed in 16 bits of its own.
        var sum = half
        for row in y * down..<(y + 1) * down {
          let start = row * width + x * across
          for index in start..<start + across {
            sum &+= (UInt64(source[index]) | UInt64(source[index]) << 24) & channels
          }
        }
        let mean = sum &>> shift & channels
        target[y * newWidth + x] = UInt32(truncatingIfNeeded: mean | mean >> 24)
      }
    }
    return result
  }
}
