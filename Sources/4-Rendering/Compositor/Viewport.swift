import Content
import Geometry

/// How an output's points become its panel's pixels.
public struct Viewport: Equatable, Sendable {
  /// Of the panel, before rotation.
  public let width: Int
  public let height: Int
  public let scale: Double
  /// Clockwise, from 0 to 3.
  public let quarterTurns: Int

  public init(width: Int, height: Int, scale: Double = 1, quarterTurns: Int = 0) {
    self.width = width
    self.height = height
    self.scale = scale
    self.quarterTurns = quarterTurns & 3
  }

  var pixels: PixelRect { PixelRect(width: width, height: height) }

  /// From the pixels of the picture as it is seen to the panel's.
  var rotation: Projection {
    let (width, height) = (Double(width), Double(height))
    return switch quarterTurns {
    case 1: Projection(SIMD3(0, 1, 0), SIMD3(-1, 0, 0), SIMD3(width, 0, 1))
    case 2: Projection(scaleX: -1, scaleY: -1, shift: Point(width, height))
    case 3: Projection(SIMD3(0, -1, 0), SIMD3(1, 0, 0), SIMD3(0, height, 1))
    default: .identity
    }
  }

  var projection: Projection { Projection(scaleX: scale, scaleY: scale) * rotation }
}

// Snapshots, which show an output as it is seen and not as its panel is mounted.
extension Viewport {
  func makePicture() -> Bitmap {
    quarterTurns.isMultiple(of: 2) ? Bitmap(width: width, height: height) : Bitmap(width: height, height: width)
  }

  /// `part` holds the panel's pixels in `area`.
  func copy(_ part: Bitmap, showing area: PixelRect, into picture: inout Bitmap) {
    guard let toPicture = rotation.inverse else { return }
    let opaque: UInt32 = 0xFF00_0000
    let step = Int(toPicture.row1.x) + Int(toPicture.row1.y) * picture.width
    for row in 0..<area.height {
      let start = toPicture.lift(Point(Double(area.minX) + 0.5, Double(area.minY + row) + 0.5))
      let target = Int(start.x) + Int(start.y) * picture.width
      let source = row * area.width
      for column in 0..<area.width { picture.pixels[target + column * step] = part.pixels[source + column] | opaque }
    }
  }
}
