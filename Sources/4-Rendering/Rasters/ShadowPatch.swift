import Content
import Geometry
import Glibc

/// The top left corner of a blurred rounded rectangle. Lengths are in standard deviations, so that one patch serves
/// every shadow of the same proportions. The rectangle's corner is at the origin.
public final class ShadowPatch: Drawing {
  public struct Key: Hashable, Sendable {
    /// Lengths are rounded to so many steps per standard deviation.
    private static let stepsPerUnit = 8.0

    /// The radius, half the width and half the height.
    private let steps: SIMD3<Int>

    /// `radius` and `half` are in standard deviations.
    public init(radius: Double, half: Size) {
      let reach = radius + ShadowPatch.reach
      func side(_ length: Double) -> Int { max(Int(nearest: min(length, reach) * Self.stepsPerUnit), 1) }
      steps = SIMD3(Int(nearest: radius * Self.stepsPerUnit), side(half.width), side(half.height))
    }

    /// From the corner to where the shadow stops changing, or to the middle of a small rectangle.
    public var half: Size { Size(Double(steps.y) / Self.stepsPerUnit, Double(steps.z) / Self.stepsPerUnit) }
    var radius: Double { min(Double(steps.x) / Self.stepsPerUnit, half.width, half.height) }
  }

  /// In standard deviations: beyond this a blur leaves nothing that eight bits can show.
  @inlinable public static var reach: Double { 3 }
  /// Texels per standard deviation. Bilinear filtering then errs by under one level in 255.
  public static let density: Double = 3
  /// A sharper shadow is softened to this share of its corner radius, which bounds the patch.
  public static let mostRadius: Double = 160
  /// From this radius on, a corner is all but straight across the blur.
  private static let gentleRadius = 10.0
  /// A round corner is summed over so many slices, which span this far to either side.
  private static let sliceCount = 14
  private static let sliceReach = 3.5
  /// Repeats a byte in all four channels, which gives premultiplied white.
  private static let everyChannel: UInt32 = 0x0101_0101

  private let key: Key

  public init(_ key: Key) {
    self.key = key
  }

  public var extent: Rect {
    Rect(minX: -ShadowPatch.reach, minY: -ShadowPatch.reach, maxX: key.half.width, maxY: key.half.height)
  }
  public var isOpaque: Bool { false }
  public var workload: Workload { .light }

  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    var bitmap = Bitmap(width: pixels.width, height: pixels.height)
    for row in 0..<pixels.height {
      for column in 0..<pixels.width {
        let x = (Double(pixels.minX + column) + 0.5) / scale.x
        let y = (Double(pixels.minY + row) + 0.5) / scale.y
        let alpha = Int(nearest: 255 * coverage(Point(x - key.half.width, y - key.half.height)).clamped(0, 1))
        bitmap.pixels[row * pixels.width + column] = UInt32(alpha) * Self.everyChannel
      }
    }
    return bitmap
  }

  /// The blur along x has a closed form for each row of the rectangle, and a few rows are summed along y.
  private func coverage(_ point: Point) -> Double {
    func below(_ x: Double) -> Double { erfc(-x / 2.0.squareRoot()) / 2 }
    let half = key.half
    let radius = key.radius
    guard radius < Self.gentleRadius else {
      // The blur pulls so wide a corner in by half its curvature, which eases off toward the straight sides.
      let past = Point(abs(point.x) - half.width + radius, abs(point.y) - half.height + radius)
      let bend = past.x > 0 && past.y > 0 ? min(past.x, past.y, 2) / (4 * radius) : 0
      return below(radius - Point(max(past.x, 0), max(past.y, 0)).length - bend)
    }
    let (low, high) = (max(point.y - Self.sliceReach, -half.height), min(point.y + Self.sliceReach, half.height))
    let slices = radius > 0 ? Self.sliceCount : 1
    guard high > low else { return 0 }
    var sum = 0.0
    var previous = below(low - point.y)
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
