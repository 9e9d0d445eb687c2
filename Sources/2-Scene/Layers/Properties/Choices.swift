import Geometry

public enum CornerCurve: String, CaseIterable, Sendable { case circular, continuous }
public enum MagnificationFilter: String, CaseIterable, Sendable { case linear, nearest }
public enum ContentsResizing: String, CaseIterable, Sendable { case stretch, tile }
public enum MaskMode: String, CaseIterable, Sendable {
  case alpha, invertedAlpha, luminance, invertedLuminance

  /// Whether the layer shows where the mask draws nothing.
  public var isInverted: Bool { self == .invertedAlpha || self == .invertedLuminance }
}
public enum ColorRange: String, CaseIterable, Sendable { case auto, limited, full }
public enum BlendMode: String, CaseIterable, Sendable { case normal, add, multiply, screen }
public enum GradientType: String, CaseIterable, Sendable { case axial, radial, conic }
public enum ScrollMode: String, CaseIterable, Sendable { case both, vertically, horizontally, none }
public enum EmitterShape: String, CaseIterable, Sendable { case point, line, rectangle, cuboid, circle, sphere }
public enum EmitterMode: String, CaseIterable, Sendable { case volume, points, outline, surface }

public enum RenderMode: String, CaseIterable, Sendable {
  case unordered, oldestFirst, oldestLast, backToFront, additive
}

public enum ContentsGravity: String, CaseIterable, Sendable {
  case resize, resizeAspect, resizeAspectFill, center, top, bottom, left, right
  case topLeft, topRight, bottomLeft, bottomRight

  /// Where contents of `size` go in `bounds`.
  public func place(_ size: Size, in bounds: Rect) -> Rect {
    let (across, down) = (bounds.width / size.width, bounds.height / size.height)
    var scale = 1.0
    var side = Point(0.5, 0.5)
    switch self {
    case .resize: return bounds
    case .resizeAspect: scale = min(across, down)
    case .resizeAspectFill: scale = max(across, down)
    case .center: break
    case .top: side.y = 0
    case .bottom: side.y = 1
    case .left: side.x = 0
    case .right: side.x = 1
    case .topLeft: side = Point(0, 0)
    case .topRight: side = Point(1, 0)
    case .bottomLeft: side = Point(0, 1)
    case .bottomRight: side = Point(1, 1)
    }
    return bounds.placing(Size(size.width * scale, size.height * scale), at: side)
  }
}

extension Rect {
  /// A rectangle of `size` whose unit point `side` lies on the same unit point of this one.
  public func placing(_ size: Size, at side: Point) -> Rect {
    Rect(origin: origin + Point((width - size.width) * side.x, (height - size.height) * side.y), size: size)
  }
}

/// The names of each bit of a set of flags. The first is the one that is read back; the others are Apple's.
enum FlagNames {
  static let corners: [[String]] = [
    ["topLeft", "layerMinXMinYCorner", "minXMinY"], ["topRight", "layerMaxXMinYCorner", "maxXMinY"],
    ["bottomLeft", "layerMinXMaxYCorner", "minXMaxY"], ["bottomRight", "layerMaxXMaxYCorner", "maxXMaxY"],
  ]

  static let autoresizing: [[String]] = [
    ["minXMargin", "layerMinXMargin", "flexibleLeftMargin"], ["widthSizable", "layerWidthSizable", "flexibleWidth"],
    ["maxXMargin", "layerMaxXMargin", "flexibleRightMargin"], ["minYMargin", "layerMinYMargin", "flexibleTopMargin"],
    ["heightSizable", "layerHeightSizable", "flexibleHeight"],
    ["maxYMargin", "layerMaxYMargin", "flexibleBottomMargin"],
  ]
}
