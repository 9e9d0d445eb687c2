import Content
import Geometry
import Layers

/// The drawings of a layer's paths, which are made anew only when what they depend on changes.
public final class LayerShapes: PreparedShapes {
  public struct Part {
    /// The shape as it is now.
    public fileprivate(set) var wanted: RasterSource?
    /// The last one that was drawn whole. It stands in while a worker makes a newer one.
    public var shown: RasterSource?
    /// The one that a worker is making. A shape that changes in every frame waits for it, and does not queue up.
    public var underway: RasterSource?
    fileprivate var style: ShapeSpec.Style?

    public var extent: Rect { wanted?.extent ?? .null }

    fileprivate mutating func show(_ path: Path?, isNewPath: Bool, _ new: ShapeSpec.Style?, _ rasters: RasterService) {
      guard isNewPath || new != style else { return }
      style = new
      wanted = path.flatMap { path in new.map { rasters.source(for: ShapeSpec(path: path, style: $0)) } }
      if wanted == nil {
        shown = nil
        underway = nil
      }
    }
  }

  /// A path property, resolved.
  private struct Outline {
    var blend: Blend?
    var morph: PathMorph?
    var path: Path?

    /// Returns whether the path has changed.
    mutating func follow(_ new: Blend) -> Bool {
      guard new != blend else { return false }
      if new.from != blend?.from || new.to != blend?.to { morph = nil }
      blend = new
      guard let from = new.from.outline, let to = new.to.outline, from !== to, new.fraction != 0, new.fraction != 1
      else {
        path = new.resolved.outline?.path
        return true
      }
      morph = morph ?? PathMorph(from: from.path, to: to.path)
      path = morph?.path(at: new.fraction.clamped(-mostOvershoot, mostOvershoot))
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

  public init() {}

  public var sources: [RasterSource] { [fill.wanted, stroke.wanted, shadow.wanted].compactMap(\.self) }
  public var shadowExtent: Rect { shadow.extent }

  public func update(_ values: LayerValues, rasters: RasterService) {
    let isNewShadow = shadowOutline.follow(values[blend: .shadowPath])
    shadow.show(shadowOutline.path, isNewPath: isNewShadow, .fill(.nonZero), rasters)
    guard values.type == .shape else { return }
    let isNewPath = outline.follow(values[blend: .path])
    fill.show(
      outline.path, isNewPath: isNewPath, values.isVisible(.fillColor) ? .fill(values.choice(.fillRule)) : nil, rasters)
    stroke.show(outline.path, isNewPath: isNewPath, strokeStyle(values), rasters)
  }

  private func strokeStyle(_ values: LayerValues) -> ShapeSpec.Style? {
    let (start, end) = (values[.strokeStart].clamped(0, 1), values[.strokeEnd].clamped(0, 1))
    guard values.isVisible(.strokeColor), values[.lineWidth] > 0, end > start else { return nil }
    let pattern = values[blend: .lineDashPattern]
    if pattern != dashes.blend { dashes = (pattern, pattern.resolved.list.map { max($0.x, 0) }) }
    return .stroke(
      ShapeSpec.Stroke(
        width: min(values[.lineWidth], Self.mostLineWidth), cap: values.choice(.lineCap),
        join: values.choice(.lineJoin),
        miterLimit: values[.miterLimit].clamped(1, Self.mostLineWidth), dashes: dashes.lengths,
        phase: dashes.lengths.isEmpty ? 0 : values[.lineDashPhase].clamped(-Self.mostDashPhase, Self.mostDashPhase),
        start: start, end: end))
  }
}

extension LayerValues {
  /// Whether a colour is anything but transparent.
  @inlinable @inline(__always) public func isVisible(_ color: Property) -> Bool { vectors[color.slot].w > 0 }
}
