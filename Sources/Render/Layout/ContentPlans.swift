import Geometry
import Scene

/// Where a layer's image goes.
struct ImagePlan {
  let image: PreparedImage
  /// The part that is shown, in the image's pixels.
  let crop: Rect
  /// Where that part goes in the layer.
  let frame: Rect
  /// The part of the crop that stretches and where it goes, for a nine-patch.
  private(set) var center: (source: Rect, target: Rect)?
  private let pixelsPerPoint: Double

  init?(_ image: PreparedImage?, _ values: LayerValues) {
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

  var source: RasterSource { image.source }

  /// The pixels of the image that show within `window`, which is in the layer's coordinates.
  func part(within window: Rect) -> Rect {
    guard frame.intersects(window) else { return .null }
    return center == nil ? Projection(from: frame, to: crop).bounds(of: frame.intersection(window)) : crop
  }

  /// Screen pixels per image pixel, where a point of the layer covers `scale` of them.
  func scale(at scale: Point) -> Point {
    center == nil
      ? Point(scale.x * frame.width / crop.width, scale.y * frame.height / crop.height) : scale / pixelsPerPoint
  }
}

/// Where a layer's text goes. An animated font size zooms the layout, which is that of the model's size.
struct TextPlan {
  let typeset: TypesetText
  let text: PreparedText
  let zoom: Double
  /// From the text's coordinates to the layer's.
  let placement: Projection

  init?(_ typeset: TypesetText?, _ values: LayerValues) {
    guard let typeset, let text = typeset.content as? PreparedText else { return nil }
    self.typeset = typeset
    self.text = text
    zoom = values[.fontSize].clamped(0, 1e6) / max(typeset.spec.fontSize, 0.01)
    guard zoom > 1e-6 else { return nil }
    let bounds = values.bounds
    let room = Rect(size: Size(bounds.width / zoom, bounds.height / zoom))
    let origin = text.layout.origin(in: room, verticalAlignment: values.choice(.verticalAlignment))
    placement = Projection(scaleX: zoom, scaleY: zoom, shift: bounds.origin + origin * zoom)
  }

  var extent: Rect { placement.bounds(of: (text.plain?.extent ?? .null).union(text.colored?.extent ?? .null)) }
}

/// The stops of a gradient layer as shown.
struct GradientStops {
  private let colors: Blend
  private let locations: Blend
  let count: Int

  init(_ values: LayerValues) {
    (colors, locations) = (values[blend: .colors], values[blend: .locations])
    count = colors.stopCount
  }

  var isOpaque: Bool { count > 0 && (0..<count).allSatisfy { color($0).w >= 1 } }

  /// Premultiplied.
  func color(_ index: Int) -> SIMD4<Float> { Color(colors.entry(index, of: count)).clamped.premultiplied }

  func location(_ index: Int) -> Double {
    let even = Double(index) / Double(max(count - 1, 1))
    guard locations.stopCount > 0 else { return even }
    let given = locations.entry(index, of: count).x
    if locations.from.list.isEmpty { return even.mixed(with: given, by: locations.fraction) }
    return locations.to.list.isEmpty ? given.mixed(with: even, by: locations.fraction) : given
  }
}

extension Value {
  /// The picture that the stage shows for it.
  var shownImage: PreparedImage? { image?.shown as? PreparedImage }
}

extension Blend {
  var stopCount: Int { max(fraction == 1 ? 0 : from.list.count, fraction == 0 ? 0 : to.list.count) }
}
