import Content
import Geometry
import Glibc

/// The top left corner of a blurred rounded rectangle. Lengths are in standard deviations, so that one patch serves
/// every shadow of the same proportions. The rectangle's corner is at the origin.
final class ShadowPatch: Drawing {
  struct Key: Hashable {
    /// In eighths.
    private let eighths: SIMD3<Int>

    /// `radius` and `half` are in standard deviations.
    init(radius: Double, half: Size) {
      let reach = radius + Blur.reach
      eighths = SIMD3(
        Int(nearest: radius * 8), max(Int(nearest: min(half.width, reach) * 8), 1),
        max(Int(nearest: min(half.height, reach) * 8), 1))
    }

    /// From the corner to where the shadow stops changing, or to the middle of a small rectangle.
    var half: Size { Size(Double(eighths.y) / 8, Double(eighths.z) / 8) }
    var radius: Double { min(Double(eighths.x) / 8, half.width, half.height) }
  }

  /// Texels per standard deviation. Bilinear filtering then errs by under one level in 255.
  static let density: Double = 3
  /// A sharper shadow is softened to this share of its corner radius, which bounds the patch.
  static let mostRadius: Double = 160

  let key: Key

  init(_ key: Key) {
    self.key = key
  }

  var extent: Rect { Rect(minX: -Blur.reach, minY: -Blur.reach, maxX: key.half.width, maxY: key.half.height) }
  var isOpaque: Bool { false }
  var workload: Workload { .light }

  func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    var bitmap = Bitmap(width: pixels.width, height: pixels.height)
    for row in 0..<pixels.height {
      for column in 0..<pixels.width {
        let x = (Double(pixels.minX + column) + 0.5) / scale.x
        let y = (Double(pixels.minY + row) + 0.5) / scale.y
        let alpha = Int(nearest: 255 * coverage(Point(x - key.half.width, y - key.half.height)).clamped(0, 1))
        bitmap.pixels[row * pixels.width + column] = UInt32(alpha) * 0x0101_0101
      }
    }
    return bitmap
  }

  /// The blur along x has a closed form for each row of the rectangle, and a few rows are summed along y.
  private func coverage(_ point: Point) -> Double {
    func below(_ x: Double) -> Double { erfc(-x / 2.0.squareRoot()) / 2 }
    let (half, radius) = (key.half, key.radius)
    guard radius < 10 else {
      // So wide a corner is all but straight across the blur, which only pulls it in a little.
      let past = Point(abs(point.x) - half.width + radius, abs(point.y) - half.height + radius)
      let bend = past.x > 0 && past.y > 0 ? min(past.x, past.y, 2) / (4 * radius) : 0
      return below(radius - Point(max(past.x, 0), max(past.y, 0)).length - bend)
    }
    let (low, high) = (max(point.y - 3.5, -half.height), min(point.y + 3.5, half.height))
    let slices = radius > 0 ? 14 : 1
    guard high > low else { return 0 }
    var (sum, previous) = (0.0, below(low - point.y))
    for slice in 0..<slices {
      let next = below(low.mixed(with: high, by: Double(slice + 1) / Double(slices)) - point.y)
      let past = max(abs(low.mixed(with: high, by: (Double(slice) + 0.5) / Double(slices))) - half.height + radius, 0)
      let reach = half.width - radius + max(radius * radius - past * past, 0).squareRoot()
      sum += (next - previous) * (below(point.x + reach) - below(point.x - reach))
      previous = next
    }
    return sum
  }
}
