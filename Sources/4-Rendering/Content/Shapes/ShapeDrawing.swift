import CPango
import Geometry

/// The coverage of a shape, in white.
public final class ShapeDrawing: Drawing {
  public let shape: MeasuredShape

  public init(_ spec: ShapeSpec) { shape = MeasuredShape(spec) }
  public init(_ shape: MeasuredShape) { self.shape = shape }

  public var extent: Rect { shape.extent }
  public var complexity: Int { shape.complexity }
  public var isOpaque: Bool { false }
  public var workload: Workload { shape.workload }

  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    guard !shape.spec.isDirect else { return Bitmap(scanConverting: shape.spec, scale: scale, pixels: pixels) }
    var rasterizer = ShapeRasterizer()
    return rasterizer.rasterize(shape, scale: scale, pixels: pixels)
  }
}

/// Rasterises one shape after another in the same memory. It allocates only if it has to grow, or if its last bitmap is
/// still held.
public struct ShapeRasterizer {
  private var coverage = CoverageBuffer()
  private var trimmed = Path()

  public init() {}

  public mutating func rasterize(_ shape: MeasuredShape, scale: Point, pixels: PixelRect) -> Bitmap {
    var path = shape.spec.path
    if case .stroke(let stroke) = shape.spec.style, !stroke.range.isWhole {
      path.trim(to: stroke.range, into: &trimmed)
      path = trimmed
    }
    return coverage.draw(scale: scale, window: pixels) { shape.draw(path, on: $0) }
  }
}

/// A shape with its extent, and with what drawing it costs.
public struct MeasuredShape: Sendable {
  /// With more dashes than this, a stroke is drawn solid, as faint as its dashes would look from afar.
  private static let mostDashes: Double = 50_000
  /// Curves are flattened more coarsely where they would need more points than this.
  private static let mostPoints: Double = 1e6
  /// Antialiasing is coarser where the edges are longer than this in all, in pixels.
  private static let longestFineEdges: Double = 1e7
  private static let mostLightComplexity: Int = 5000
  /// Searching the dash pattern for this many subpaths costs about as much as drawing it once.
  private static let subpathsPerPass: Double = 100
  /// How far from the window, in pixels, a path with short dashes may reach. cairo's coordinates end at 2²³.
  private static let shortDashReach: Double = 0x1p21
  /// A stroke whose caps are this many dash periods wide looks solid.
  private static let periodsHiddenByCaps: Double = 20
  /// A path is taken to cross itself often if it has this complexity, and is this many times longer than its extent.
  private static let crossingComplexity: Int = 1000
  private static let crossingLengthRatio: Double = 100
  private static let segmentsPerPart: Int = 64

  public private(set) var spec: ShapeSpec
  /// That of the whole path, so it holds still while a stroke's start and end move.
  public let extent: Rect
  /// Segments and dashes.
  public let complexity: Int
  private let length: Double
  private let dashCount: Double

  var workload: Workload { complexity > Self.mostLightComplexity ? .heavy : .light }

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
      let passes = length / stroke.period + Double(spec.path.segments.count) / Self.subpathsPerPass
      dashCount = stroke.period > 0 ? passes * Double(stroke.dashes.count) / 2 : 0
    }
    complexity = spec.path.segments.count + (dashCount <= Self.mostDashes ? Int(ceilingOf: dashCount) : 0)
  }

  /// Only the part that is stroked changes in many animations, and no measure depends on that.
  public func replacing(_ new: ShapeSpec) -> MeasuredShape {
    guard case .stroke(var stroke) = spec.style, case .stroke(let newStroke) = new.style else {
      return MeasuredShape(new)
    }
    stroke.range = newStroke.range
    guard stroke == newStroke, spec.path == new.path else { return MeasuredShape(new) }
    var shape = self
    shape.spec = new
    return shape
  }

  /// `path` is the shape's own, trimmed to the part that is stroked.
  fileprivate func draw(_ path: Path, on canvas: Canvas) {
    guard !extent.isEmpty, extent.intersects(canvas.visible()) else { return }
    switch spec.style {
    case .fill(let rule):
      limitDetail(on: canvas, radius: 0)
      canvas.add(path, within: extent)
      canvas.fill(rule: rule)
    case .stroke(let stroke):
      draw(stroke, along: path, on: canvas)
    }
  }

  private func draw(_ stroke: ShapeSpec.Stroke, along path: Path, on canvas: Canvas) {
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
    let dashedReach = stroke.period * zoom < mostReach ? Self.shortDashReach : Canvas.safeReach
    let hasManyCrossings =
      complexity > Self.crossingComplexity && length > Self.crossingLengthRatio * (extent.width + extent.height)
    let capsHideDashes = stroke.cap != .butt && stroke.width > Self.periodsHiddenByCaps * stroke.period
    if stroke.period > 0, dashCount <= Self.mostDashes, !hasManyCrossings, !capsHideDashes,
      canvas.visible(margin: dashedReach).contains(extent)
    {
      let cycle = 2 * stroke.period
      let phase = stroke.phase.truncatingRemainder(dividingBy: cycle).clamped(-cycle, cycle)
      cairo_set_dash(context, stroke.dashes, Int32(stroke.dashes.count), phase < 0 ? phase + cycle : phase)
      canvas.add(path)
      return cairo_stroke(context)
    }
    if stroke.period > 0 { canvas.setColor(Color(1, 1, 1, stroke.dashCoverage)) }
    func draw(part: Path) {
      canvas.add(part, within: extent, margin: radius * max(miterLimit, 2))
      cairo_stroke(context)
    }
    guard hasManyCrossings else { return draw(part: path) }
    // cairo's time grows with the crossings in one stroke, so a path with many is drawn in parts.
    for part in path.parts(ofAtMost: Self.segmentsPerPart) { draw(part: part) }
  }

  /// A circle of radius r takes π·√(r / 2·tolerance) points, and each segment or dash is taken for one.
  private func limitDetail(on canvas: Canvas, radius: Double) {
    let count = Double(complexity)
    let size = max(radius, min(length / count * max(canvas.scale.x, canvas.scale.y), Canvas.safeReach))
    let angle = .pi * count / Self.mostPoints
    cairo_set_tolerance(canvas.context, max(Canvas.fineTolerance, size * angle * angle / 2))
    if count * size > Self.longestFineEdges { cairo_set_antialias(canvas.context, CAIRO_ANTIALIAS_FAST) }
  }
}

extension ShapeSpec.Stroke {
  /// Keeps arithmetic with the period finite.
  private static var longestPeriod: Double { 1e30 }

  /// Zero for a solid line.
  var period: Double {
    dashes.allSatisfy { $0 >= 0 } ? dashes.reduce(0, +).clamped(0, Self.longestPeriod) : 0
  }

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
