import Geometry

/// The fill or the stroke of a path, without its colour.
public struct ShapeSpec: Hashable, Sendable {
  public struct Stroke: Hashable, Sendable {
    public var width: Double
    public var cap: LineCap
    public var join: LineJoin
    public var miterLimit: Double
    /// Lengths that are drawn and skipped in turn, from the start of what is stroked.
    public var dashes: [Double]
    public var phase: Double
    /// The part that is stroked.
    public var range: StrokeRange

    public init(
      width: Double = 1, cap: LineCap = .butt, join: LineJoin = .miter, miterLimit: Double = 10, dashes: [Double] = [],
      phase: Double = 0, start: Double = 0, end: Double = 1, offset: Double = 0
    ) {
      self.width = width
      self.cap = cap
      self.join = join
      self.miterLimit = miterLimit
      self.dashes = dashes
      self.phase = phase
      range = StrokeRange(start: start, end: end, offset: offset)
    }
  }

  public enum Style: Hashable, Sendable {
    case fill(FillRule)
    case stroke(Stroke)
  }

  public var path: Path
  public var style: Style
  /// Has `ScanConverter` rasterise it in place of cairo, so that it looks the same in motion and at rest.
  public var isDirect: Bool = false

  public init(path: Path, style: Style) {
    self.path = path
    self.style = style
  }
}
