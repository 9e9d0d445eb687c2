import Geometry

/// Where a scene lies on its output: the part that the output shows is scaled to fit, and centred.
public struct SceneFit {
  /// The output's points for each of the scene's.
  public let scale: Double
  /// The corner of the root, in the output's points.
  public let origin: Point
  /// The part that the output shows, in the scene's points.
  public let part: Rect

  /// `viewport` is in the unit square of the root's `designSize`, and means nothing to a root without one.
  public init(root: LayerValues, room: Size, viewport: Rect) {
    let size = root.bounds.size
    let share = root.size(.designSize).isEmpty ? Rect.unit : viewport
    part = share.scaled(x: size.width, y: size.height)
    scale = part.size.scale(toFit: room)
    let shown = Rect(size: room).placing(Size(part.width * scale, part.height * scale), at: Point(0.5, 0.5))
    origin = shown.origin - part.origin * scale
  }

  public init(root: LayerValues, on output: OutputArea) {
    self.init(root: root, room: output.size, viewport: output.viewport)
  }
}
