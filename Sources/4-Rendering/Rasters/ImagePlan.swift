import Geometry
import Layers

/// Where a layer's image goes.
public struct ImagePlan {
  public struct Patch {
    /// In the image's pixels.
    public let part: Rect
    /// In the layer.
    public let place: Rect
    /// Whether it is stretched or repeated along each axis.
    public let resizesX: Bool
    public let resizesY: Bool
  }

  /// What is stretched further is a thin strip, which has no detail along it.
  private static let mostPatchZoom: Double = 16
  /// Rounds up to a power of two, but tolerates a ninth of enlargement.
  private static let patchZoomBias: Double = 1.8

  /// It may be replaced by another frame of the same animation.
  public var image: PreparedImage
  /// The part that is shown, in the image's pixels.
  public let crop: Rect
  /// Where that part goes in the layer.
  public let frame: Rect
  /// The part of the crop that stretches and where it goes, for a nine-patch.
  public private(set) var center: (source: Rect, target: Rect)?
  /// Whether what would stretch is repeated instead.
  public let isTiled: Bool
  public let pixelsPerPoint: Double

  public init?(_ image: PreparedImage?, _ values: LayerValues) {
    guard let image else { return nil }
    self.image = image
    crop = values.rect(.contentsRect).scaled(x: image.size.width, y: image.size.height)
    pixelsPerPoint = values.imagePixelsPerPoint
    isTiled = values.mayDiffer(.contentsResizing) && values.choice(.contentsResizing) == ContentsResizing.tile
    let natural = Size(crop.width / pixelsPerPoint, crop.height / pixelsPerPoint)
    frame = (values.choice(.contentsGravity) as ContentsGravity).place(natural, in: values.bounds)
    guard !crop.isEmpty, !frame.isEmpty else { return nil }

    let unit = values.rect(.contentsCenter)
    guard unit != .unit else { return }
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

  /// False for a nine-patch and for a tiled image, which are shown at their natural size.
  @inlinable public var stretchesWhole: Bool { center == nil && !isTiled }

  /// Visits the image, or each of the nine parts of a nine-patch.
  @inline(__always) public func forEachPatch(_ visit: (Patch) -> Void) {
    guard let (source, target) = center else {
      return visit(Patch(part: crop, place: frame, resizesX: true, resizesY: true))
    }
    PixelRect(width: 3, height: 3).forEachCell { column, row in
      let patch = Patch(
        part: crop.cell(column, row, around: source), place: frame.cell(column, row, around: target),
        resizesX: column == 1, resizesY: row == 1)
      if !patch.part.isEmpty, !patch.place.isEmpty { visit(patch) }
    }
  }

  /// Where the first copy of a tiled patch goes.
  public func firstCopy(of patch: Patch) -> Rect {
    let width = patch.resizesX ? patch.part.width / pixelsPerPoint : patch.place.width
    let height = patch.resizesY ? patch.part.height / pixelsPerPoint : patch.place.height
    return Rect(origin: patch.place.origin, size: Size(width, height))
  }

  /// Many copies of a tiled patch as one drawing. Nil if they are better drawn one by one.
  public func pattern(for patch: Patch, at scale: Point) -> RasterSource? {
    guard isTiled, patch.resizesX || patch.resizesY, !firstCopy(of: patch).contains(patch.place),
      source.extent.contains(patch.part)
    else { return nil }
    // A large frame of an animation would be gone before a worker had made its pattern.
    guard image.picture.animation == nil || source.isQuick(at: scale) else { return nil }
    let unit = Pattern.Unit(part: patch.part, repeatsX: patch.resizesX, repeatsY: patch.resizesY)
    return image.patterns.source(for: unit, of: source).flatMap { $0.level(for: scale).hasSeveralTiles ? nil : $0 }
  }

  /// A finer level for a part of a vector nine-patch that is stretched. It goes by powers of two, so that resizing the
  /// layer needs few. Nil if `level`, which suits the corners, will do.
  public func finerLevel(for patch: Patch, than level: Level) -> Level? {
    guard source.kind == .vectorImage, center != nil, !isTiled else { return nil }
    func zoom(_ part: Double, over place: Double, pixels: Int) -> Double {
      let most = min(Self.mostPatchZoom, Double(level.tileSize / pixels))
      return min(Self.patchZoomBias * place * pixelsPerPoint / part, most).clamped(1, .infinity).binade
    }
    let x = zoom(patch.part.width, over: patch.place.width, pixels: level.pixels.width)
    let y = zoom(patch.part.height, over: patch.place.height, pixels: level.pixels.height)
    return x > 1 || y > 1 ? source.level(for: Point(level.scale.x * x, level.scale.y * y)) : nil
  }

  /// The pixels of the image that show within `window`, which is in the layer's coordinates.
  public func part(within window: Rect) -> Rect {
    guard frame.intersects(window) else { return .null }
    return stretchesWhole ? Projection(from: frame, to: crop).bounds(of: frame.intersection(window)) : crop
  }

  /// Screen pixels per image pixel, where a point of the layer covers `scale` of them.
  public func scale(at scale: Point) -> Point {
    stretchesWhole
      ? Point(scale.x * frame.width / crop.width, scale.y * frame.height / crop.height) : scale / pixelsPerPoint
  }
}

extension Value {
  /// The picture that the stage shows for it.
  public var shownImage: PreparedImage? { image?.shown as? PreparedImage }
}
