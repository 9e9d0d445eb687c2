import Geometry

/// How stored pixels must be turned to be upright: one of the eight orientations of EXIF.
enum Orientation: Int, Sendable {
  case upright = 1
  case mirrored, rotated180, flipped, transposed, rotatedClockwise, transverse, rotatedCounterclockwise

  /// Copying in strips of so many columns keeps reading down stored columns in the processor's cache.
  private static let stripWidth: Int = 64

  /// Whether stored rows are upright columns.
  var swapsAxes: Bool { rawValue >= Self.transposed.rawValue }
  private var reversesColumns: Bool { [.mirrored, .rotated180, .transverse, .rotatedCounterclockwise].contains(self) }
  private var reversesRows: Bool { [.rotated180, .flipped, .rotatedClockwise, .transverse].contains(self) }

  /// Where a window of the upright image is in the stored one, whose bounds are `stored`.
  func storedWindow(for upright: PixelRect, in stored: PixelRect) -> PixelRect {
    let window = swapsAxes ? upright.transposed : upright
    return PixelRect(
      x: reversesColumns ? stored.width - window.maxX : window.minX,
      y: reversesRows ? stored.height - window.maxY : window.minY, width: window.width, height: window.height)
  }

  func apply(to stored: Bitmap) -> Bitmap {
    guard self != .upright else { return stored }
    let first = (reversesColumns ? stored.width - 1 : 0) + (reversesRows ? stored.pixels.count - stored.width : 0)
    let nextColumn = reversesColumns ? -1 : 1
    let nextRow = reversesRows ? -stored.width : stored.width
    let right = swapsAxes ? nextRow : nextColumn
    let down = swapsAxes ? nextColumn : nextRow
    let width = swapsAxes ? stored.height : stored.width
    let height = swapsAxes ? stored.width : stored.height
    let pixels = [UInt32](unsafeUninitializedCapacity: stored.pixels.count) { pixels, count in
      for left in stride(from: 0, to: width, by: Self.stripWidth) {
        let columns = left..<min(left + Self.stripWidth, width)
        for y in 0..<height {
          for x in columns { pixels[y * width + x] = stored.pixels[first + x * right + y * down] }
        }
      }
      count = stored.pixels.count
    }
    return Bitmap(width: width, height: height, pixels: pixels)
  }
}
