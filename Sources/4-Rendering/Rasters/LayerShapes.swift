import Content
import Geometry
import Layers

/// The drawings of a layer's paths, which are made anew only when what they depend on changes.
public final class LayerShapes: PreparedShapes {
  public struct Part {
    /// The shape as it is now, unless that is `transient`.
    public private(set) var wanted: RasterSource?
    /// A simple form that an animation is passing through. The frame that shows it draws it without any cache.
    public fileprivate(set) var transient: MeasuredShape?
    /// The number of that frame, once it has come.
    public private(set) var transientFrame: Int?
    /// The last one that was drawn whole. It stands in while a worker makes a newer one.
    public var shown: RasterSource?
    /// The one that a worker is making. A shape that changes in every frame waits for it, and does not queue up.
    public var underway: RasterSource?
    /// In a composition it takes the place of all the above.
    public private(set) var direct: DirectShape?
    private var style: ShapeSpec.Style?

    public var extent: Rect { direct?.shape.extent ?? transient?.extent ?? wanted?.extent ?? .null }

    /// Notes that a frame has drawn `transient`. No older form may stand in after that.
    public mutating func didDrawTransient(inFrame frame: Int) {
      transientFrame = frame
      shown = nil
      underway = nil
    }

    /// Turns `transient` into `wanted`, for a form that stays or that the frame has no time for.
    public mutating func cacheTransient(in rasters: RasterService) {
      if let shape = transient.take() { wanted = rasters.source(for: shape.spec) }
    }

    fileprivate mutating func show(
      _ path: Path?, isNewPath: Bool, _ new: ShapeSpec.Style?, isAnimated: Bool, isDirect: Bool = false,
      _ rasters: RasterService
    ) {
      guard isNewPath || new != style else { return }
      guard let path, let new else {
        self = Part()
        style = new
        return
      }
      style = new
      var spec = ShapeSpec(path: path, style: new)
      spec.isDirect = isDirect
      if isDirect {
        direct?.show(spec)
        direct = direct ?? DirectShape(spec)
      } else if isAnimated, path.segments.count <= MeasuredShape.mostQuickSegments {
        transient = MeasuredShape(spec)
        wanted = nil
      } else {
        if let last = transient.take(), transientFrame != nil { shown = rasters.source(for: last.spec) }
        wanted = rasters.source(for: spec)
      }
      transientFrame = nil
    }
  }

  /// A path property, resolved.
  private struct Outline {
    private var blend: Blend?
    private var morph: PathMorph?
    /// Where the morph is now. It keeps its storage from frame to frame.
    private var mixed = Path()
    private(set) var path: Path?

    /// Whether `new` is another stage of the same morph.
    func isMorphing(to new: Blend) -> Bool {
      morph != nil && new.fraction != blend?.fraction && new.from == blend?.from && new.to == blend?.to
    }

    /// Returns whether the path has changed.
    mutating func follow(_ new: Blend) -> Bool {
      guard new != blend else { return false }
      if new.from != blend?.from || new.to != blend?.to {
        morph = nil
        mixed = Path()
      }
      blend = new
      guard let from = new.from.outline, let to = new.to.outline, from !== to, new.fraction != 0, new.fraction != 1
      else {
        path = new.resolved.outline?.path
        return true
      }
      if morph == nil { morph = PathMorph(from: from.path, to: to.path) }
      path = nil
      morph?.write(at: new.fraction.clamped(-mostOvershoot, mostOvershoot), into: &mixed)
      path = mixed
      return true
    }
  }

  /// Animations can take values out of their ranges. These bounds keep the geometry finite.
  private static let mostOvershoot = 100.0
  private static let mostLineWidth = 1e9
  private static let mostDashPhase = 1e15

  public var fill: Part = Part()
  public var stroke: Part = Part()
  public var shadow: Part = Part()
  private var outline = Outline()
  private var shadowOutline = Outline()
  private var dashes: (blend: Blend?, lengths: [Double]) = (nil, [])

  private let isDirect: Bool

  /// See `DirectShape`.
  public init(isDirect: Bool = false) { self.isDirect = isDirect }

  public var sources: [RasterSource] { [fill.wanted, stroke.wanted, shadow.wanted].compactMap(\.self) }
  public var shadowExtent: Rect { shadow.extent }

  /// `isAnimated` says that the values will probably be different again in the next frame.
  public func update(_ values: LayerValues, isAnimated: Bool = false, rasters: RasterService) {
    // The parts let go of a morph's last form, so that the next one can take its storage.
    if shadowOutline.isMorphing(to: values[blend: .shadowPath]) { shadow.transient = nil }
    let isNewShadow = shadowOutline.follow(values[blend: .shadowPath])
    shadow.show(shadowOutline.path, isNewPath: isNewShadow, .fill(.nonZero), isAnimated: isAnimated, rasters)
    guard values.type == .shape else { return }
    if outline.isMorphing(to: values[blend: .path]) {
      fill.transient = nil
      stroke.transient = nil
    }
    let isNewPath = outline.follow(values[blend: .path])
    let fillStyle: ShapeSpec.Style? =
      values.isVisible(.fillColor) || values.hasGradient(.fill) ? .fill(values.choice(.fillRule)) : nil
    fill.show(outline.path, isNewPath: isNewPath, fillStyle, isAnimated: isAnimated, isDirect: isDirect, rasters)
    stroke.show(
      outline.path, isNewPath: isNewPath, strokeStyle(values), isAnimated: isAnimated, isDirect: isDirect, rasters)
  }

  private func strokeStyle(_ values: LayerValues) -> ShapeSpec.Style? {
    let (start, end) = (values[.strokeStart].clamped(0, 1), values[.strokeEnd].clamped(0, 1))
    guard values[.lineWidth] > 0, end > start, values.isVisible(.strokeColor) || values.hasGradient(.stroke) else {
      return nil
    }
    let pattern = values[blend: .lineDashPattern]
    if pattern != dashes.blend { dashes = (pattern, pattern.resolved.list.map { max($0.x, 0) }) }
    return .stroke(
      ShapeSpec.Stroke(
        width: min(values[.lineWidth], Self.mostLineWidth), cap: values.choice(.lineCap),
        join: values.choice(.lineJoin),
        miterLimit: values[.miterLimit].clamped(1, Self.mostLineWidth), dashes: dashes.lengths,
        phase: dashes.lengths.isEmpty ? 0 : values[.lineDashPhase].clamped(-Self.mostDashPhase, Self.mostDashPhase),
        start: start, end: end, offset: values[.strokeOffset]))
  }
}

extension LayerValues {
  /// Whether a colour is anything but transparent.
  @inlinable @inline(__always) public func isVisible(_ color: Property) -> Bool { vectors[color.slot].w > 0 }
}
