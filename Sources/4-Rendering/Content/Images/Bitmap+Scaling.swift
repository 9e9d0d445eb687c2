import Geometry

extension Bitmap {
  /// The most values of 8 bits whose sum fits in 16.
  private static let largestBlock: Int = 256

  /// A copy of the size of `target`, in which each pixel is the mean of the area that it covers.
  func shrunk(to target: PixelRect) -> Bitmap {
    if target == bounds { return self }
    let across = width / target.width
    let down = height / target.height
    let hasWholeBlocks = across * target.width == width && down * target.height == height
    if hasWholeBlocks, (across * down).nonzeroBitCount == 1, across * down <= Self.largestBlock {
      return averaged(across: across, down: down)
    }
    var filter = BoxFilter(from: Size(Double(width), Double(height)), to: target, window: target)
    filter.add(filter.source, of: self)
    return filter.bitmap
  }

  /// A window of a copy of the size of `target`, by bilinear interpolation. Outside the copy it repeats the edges.
  func interpolated(to target: PixelRect, window: PixelRect) -> Bitmap {
    let columns = (window.minX..<window.maxX).map { Neighbors(of: $0, among: target.width, sourceCount: width) }
    var result: [UInt32] = []
    result.reserveCapacity(window.area)
    for y in window.minY..<window.maxY {
      let row = Neighbors(of: y, among: target.height, sourceCount: height)
      for column in columns {
        let above = column.mix(self[column.first, row.first], self[column.second, row.first])
        let below = column.mix(self[column.first, row.second], self[column.second, row.second])
        result.append(row.mix(above, below))
      }
    }
    return Bitmap(width: window.width, height: window.height, pixels: result)
  }

  /// Several times quicker than `BoxFilter`, for blocks of whole pixels whose count is a power of two.
  private func averaged(across: Int, down: Int) -> Bitmap {
    let newWidth = width / across
    let newHeight = height / down
    let shift = (across * down).trailingZeroBitCount
    let half = UInt64(across * down / 2) * UInt64.oneInEachLane
    let source = pixels.span
    var result = Bitmap(width: newWidth, height: newHeight)
    var target = result.pixels.mutableSpan
    for y in 0..<newHeight {
      for x in 0..<newWidth {
        var sum = half
        for row in y * down..<(y + 1) * down {
          let start = row * width + x * across
          for index in start..<start + across { sum &+= UInt64(lanesOf: source[index]) }
        }
        target[y * newWidth + x] = (sum &>> shift).pixelFromLanes
      }
    }
    return result
  }
}

/// The two source pixels, along one axis, between which the centre of a new pixel lies.
private struct Neighbors {
  private static let weightBits: UInt64 = 8
  private static let fullWeight: UInt64 = 1 << weightBits

  let first: Int
  let second: Int
  private let secondWeight: UInt64

  init(of index: Int, among count: Int, sourceCount: Int) {
    let center = (Double(index) + 0.5) * Double(sourceCount) / Double(count)
    let position = (center - 0.5).clamped(0, Double(sourceCount - 1))
    first = Int(position)
    second = min(first + 1, sourceCount - 1)
    secondWeight = UInt64((position - Double(first)) * Double(Self.fullWeight))
  }

  func mix(_ firstPixel: UInt32, _ secondPixel: UInt32) -> UInt32 {
    let firstShare = UInt64(lanesOf: firstPixel) * (Self.fullWeight - secondWeight)
    let secondShare = UInt64(lanesOf: secondPixel) * secondWeight
    return ((firstShare + secondShare) >> Self.weightBits).pixelFromLanes
  }
}

/// A pixel with each channel in a lane of 16 bits, so that one operation adds or multiplies all four.
extension UInt64 {
  fileprivate static var oneInEachLane: UInt64 { 0x0001_0001_0001_0001 }
  private static var lowByteOfEachLane: UInt64 { 0x00ff_00ff_00ff_00ff }

  fileprivate init(lanesOf pixel: UInt32) {
    self = (UInt64(pixel) | UInt64(pixel) << 24) & Self.lowByteOfEachLane
  }

  fileprivate var pixelFromLanes: UInt32 {
    let channels = self & Self.lowByteOfEachLane
    return UInt32(truncatingIfNeeded: channels | channels >> 24)
  }
}
