import CPango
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
    /// The part that is stroked, in fractions of the length.
    public var start: Double
    public var end: Double

    public init(
      width: Double = 1, cap: LineCap = .butt, join: LineJoin = .miter, miterLimit: Double = 10, dashes: [Double] = [],
      phase: Double = 0, start: Double = 0, end: Double = 1
    ) {
      (self.width, self.cap, self.join, self.miterLimit) = (width, cap, join, miterLimit)
      (self.dashes, self.phase, self.start, self.end) = (dashes, phase, start, end)
    }
  }

  public enum Style: Hashable, Sendable {
    case fill(FillRule)
    case stroke(Stroke)
  }

  public var path: Path
  public var style: Style

  public init(path: Path, style: Style) {
    self.path = path
    self.style = style
  }
}

/// The coverage of a shape, in white.
public final class ShapeDrawing: Drawing {
  /// With more dashes than this, a stroke is drawn solid, as faint as its dashes would look from afar.
  private static let mostDashes: Double = 50_000
  /// Curves are flattened more coarsely where they would need more points than this.
  private static let mostPoints: Double = 1e6

  public let spec: ShapeSpec
  /// That of the whole path, so it holds still while a stroke's start and end move.
  public let extent: Rect
  /// Segments and dashes.
  public let complexity: Int
  private let length: Double
  private let dashCount: Double

  public var isOpaque: Bool { false }
  public var workload: Workload { complexity > 5000 ? .heavy : .light }

  public init(_ spec: ShapeSpec) {
    self.spec = spec
    length = spec.path.hullLength
    switch spec.style {
    case .fill:
      extent = spec.path.bounds
      dashCount = 0
    case .stroke(let stroke):
      let miterLimit = stroke.join == .miter ? stroke.miterLimit : nil
      extent =
        stroke.width > 0
        ? spec.path.strokeBounds(radius: stroke.width / 2, cap: stroke.cap, miterLimit: miterLimit) : .null
      // The pattern starts again in each subpath, and cairo searches it for the phase each time.
      let passes = length / stroke.period + Double(spec.path.segments.count) / 100
      dashCount = stroke.period > 0 ? passes * Double(stroke.dashes.count) / 2 : 0
    }
    complexity = spec.path.segments.count + (dashCount <= Self.mostDashes ? Int(ceilingOf: dashCount) : 0)
  }

  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    Canvas.coverage(scale: scale, window: pixels) { canvas in
      guard !extent.isEmpty, extent.intersects(canvas.visible()) else { return }
      switch spec.style {
      case .fill(let rule):
        limitDetail(on: canvas, radius: 0)
        canvas.add(spec.path, within: extent)
        canvas.fill(rule: rule)
      case .stroke(let stroke):
        draw(stroke, on: canvas)
      }
    }
  }

  private func draw(_ stroke: ShapeSpec.Stroke, on canvas: Canvas) {
    let zoom = max(canvas.scale.x, canvas.scale.y)
    let mostReach = Canvas.safeReach / 2
    let radius = min(stroke.width / 2 * zoom, mostReach / 2)
    let miterLimit = stroke.miterLimit.clamped(1, mostReach / radius)
    limitDetail(on: canvas, radius: radius)
    let context = canvas.context
    cairo_set_line_width(context, 2 * radius / zoom)
    cairo_set_miter_limit(context, miterLimit)
    cairo_set_line_cap(context, stroke.cap.cairo)
    cairo_set_line_join(context, stroke.join.cairo)

    // Confining a path would move its dashes. Short dashes need none: cairo drops those outside the window.
    let path = spec.path.trimmed(from: stroke.start, to: stroke.end)
    let dashedReach = stroke.period * zoom < mostReach ? 0x1p21 : Canvas.safeReach
    let isTangled = complexity > 1000 && length > 100 * (extent.width + extent.height)
    let capsHideDashes = stroke.cap != .butt && stroke.width > 20 * stroke.period
    if stroke.period > 0, dashCount <= Self.mostDashes, !isTangled, !capsHideDashes,
      canvas.visible(margin: dashedReach).contains(extent)
    {
      let cycle = 2 * stroke.period
      let phase = stroke.phase.truncatingRemainder(dividingBy: cycle).clamped(-cycle, cycle)
      cairo_set_dash(context, stroke.dashes, Int32(stroke.dashes.count), phase < 0 ? phase + cycle : phase)
      canvas.add(path)
      return cairo_stroke(context)
    }
    if stroke.period > 0 { canvas.setColor(Color(1, 1, 1, stroke.dashCoverage)) }
    // cairo's time grows with the crossings in one stroke, so a scribble is drawn in parts.
    for part in isTangled ? path.parts(ofAtMost: 64) : [path] {
      canvas.add(part, within: extent, margin: radius * max(miterLimit, 2))
      cairo_stroke(context)
    }
  }

  /// A circle of radius r takes π·√(r / 2·tolerance) points, and each segment or dash is taken for one.
  private func limitDetail(on canvas: Canvas, radius: Double) {
    let count = Double(complexity)
    let size = max(radius, min(length / count * max(canvas.scale.x, canvas.scale.y), Canvas.safeReach))
    let angle = .pi * count / Self.mostPoints
    cairo_set_tolerance(canvas.context, max(Canvas.fineTolerance, size * angle * angle / 2))
    if count * size > 1e7 { cairo_set_antialias(canvas.context, CAIRO_ANTIALIAS_FAST) }
  }
}

extension ShapeSpec.Stroke {
  /// Zero for a solid line.
  fileprivate var period: Double { dashes.allSatisfy { $0 >= 0 } ? dashes.reduce(0, +).clamped(0, 1e30) : 0 }

  /// The share of the line that dashes and their caps cover. An odd pattern swaps its roles on every other pass.
  fileprivate var dashCoverage: Double {
    let pattern = dashes + dashes
    let gaps = stride(from: 1, to: pattern.count, by: 2).map { max(pattern[$0] - (cap == .butt ? 0 : width), 0) }
    return 1 - gaps.reduce(0, +) / (2 * period)
  }
}

extension LineCap {
  fileprivate var cairo: cairo_line_cap_t {
    switch self {
    case .butt: CAIRO_LINE_CAP_BUTT
    case .round: CAIRO_LINE_CAP_ROUND
    case .square: CAIRO_LINE_CAP_SQUARE
    }
  }
}

extension LineJoin {
  fileprivate var cairo: cairo_line_join_t {
    switch self {
    case .miter: CAIRO_LINE_JOIN_MITER
    case .round: CAIRO_LINE_JOIN_ROUND
    case .bevel: CAIRO_LINE_JOIN_BEVEL
    }
  }
}
