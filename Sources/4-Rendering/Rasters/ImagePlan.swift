import Geometry
import Layers

/// Where a layer's image goes.
public struct ImagePlan {
  public let image: PreparedImage
  /// The part that is shown, in the image's pixels.
  public let crop: Rect
  /// Where that part goes in the layer.
  public let frame: Rect
  /// The part of the crop that stretches and where it goes, for a nine-patch.
  public private(set) var center: (source: Rect, target: Rect)?
  private let pixelsPerPoint: Double

  public init?(_ image: PreparedImage?, _ values: LayerValues) {
    guard let image else { return nil }
    self.image = image
    crop = values.rect(.contentsRect).scaled(x: image.size.width, y: image.size.height)
    pixelsPerPoint = values.imagePixelsPerPoint
    let natural = Size(crop.width / pixelsPerPoint, crop.height / pixelsPerPoint)
    frame = (values.choice(.contentsGravity) as ContentsGravity).place(natural, in: values.bounds)
    guard !crop.isEmpty, !frame.isEmpty else { return nil }

    let unit = values.rect(.contentsCenter)
    guard unit != Rect(size: Size(1, 1)) else { return }
    /// The ends of the middle in the crop and in the frame. Borders that do not fit shrink together.
    func axis(_ low: Double, _ high: Double, _ length: Double, _ room: Double) -> SIMD4<Double> {
      let start = (low * length).clamped(0, max(length - 1, 0))
      let end = (high * length).clamped(min(start + 1, length), length)
      let shrink = min(1 / pixelsPerPoint, room / (start + length - end))
      return SIMD4(start, end, start * shrink, room - (length - end) * shrink)
    }
    let (x, y) = (
      axis(unit.minX, unit.maxX, crop.width, frame.width), axis(unit.minY, unit.maxY, crop.height, frame.height)
    )
    center = (
      Rect(minX: x.x, minY: y.x, maxX: x.y, maxY: y.y).offset(by: crop.origin),
      Rect(minX: x.z, minY: y.z, maxX: x.w, maxY: y.w).offset(by: frame.origin)
    )
  }

  @inlinable public var source: RasterSource { image.source }

  /// The pixels of the image that show within `window`, which is in the layer's coordinates.
  public func part(within window: Rect) -> Rect {
    guard frame.intersects(window) else { return .null }
    return center == nil ? Projection(from: frame, to: crop).bounds(of: frame.intersection(window)) : crop
  }

  /// Screen pixels per image pixel, where a point of the layer covers `scale` of them.
  public func scale(at scale: Point) -> Point {
    center == nil
      ? Point(scale.x * frame.width / crop.width, scale.y * frame.height / crop.height) : scale / pixelsPerPoint
  }
}

extension Value {
  /// The picture that the stage shows for it.
  public var shownImage: PreparedImage? { image?.shown as? PreparedImage }
}
