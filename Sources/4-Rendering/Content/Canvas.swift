import CPango
import Geometry

/// A cairo surface that shows one window of a scaled drawing. Paths and rectangles are in the drawing's units.
struct Canvas {
  /// How far, in pixels, a curve may be from the lines that stand for it.
  static let fineTolerance: Double = 0.04
  /// How far from the window, in pixels, an edge may end. cairo multiplies its 24.8 fixed-point coordinates in 32 bits.
  static let safeReach: Double = 0x1p16

  let context: OpaquePointer?
  let scale: Point
  let window: PixelRect

  /// White, with the alpha of what `draw` covers.
  static func coverage(scale: Point, window: PixelRect, draw: (Canvas) -> Void) -> Bitmap {
    var buffer = CoverageBuffer()
    return buffer.draw(scale: scale, window: window, draw)
  }

  static func colors(scale: Point, window: PixelRect, draw: (Canvas) -> Void) -> Bitmap {
    var bitmap = Bitmap(width: window.width, height: window.height)
    guard !window.isEmpty else { return bitmap }
    bitmap.pixels.withUnsafeMutableBytes {
      with(
        $0, CAIRO_FORMAT_ARGB32, stride: window.width * Bitmap.bytesPerPixel, scale: scale, window: window, draw: draw)
    }
    return bitmap
  }

  static func with(
    _ memory: UnsafeMutableRawBufferPointer, _ format: cairo_format_t, stride: Int, scale: Point, window: PixelRect,
    draw: (Canvas) -> Void
  ) {
    guard scale.x > 0, scale.y > 0, (scale.x * scale.y).isNormal else { return }
    let surface = cairo_image_surface_create_for_data(
      memory.baseAddress?.assumingMemoryBound(to: UInt8.self), format, Int32(clamping: window.width),
      Int32(clamping: window.height), Int32(clamping: stride))
    let context = cairo_create(surface)
    cairo_translate(context, -Double(window.minX), -Double(window.minY))
    cairo_scale(context, scale.x, scale.y)
    cairo_set_tolerance(context, fineTolerance)
    draw(Canvas(context: context, scale: scale, window: window))
    cairo_destroy(context)
    cairo_surface_finish(surface)
    cairo_surface_destroy(surface)
  }

  /// The window, with a margin in pixels, in the drawing's units.
  func visible(margin: Double = 0) -> Rect { window.rect.outset(by: margin).scaled(x: 1 / scale.x, y: 1 / scale.y) }

  /// Adds a path that lies in `box`, of which only the part within `margin` pixels of the window matters.
  func add(_ path: Path, within box: Rect, margin: Double = 0) {
    let limit = visible(margin: Self.safeReach)
    add(limit.contains(box) ? path : path.confined(to: limit, keeping: visible(margin: margin + 1)))
  }

  func add(_ path: Path) {
    for segment in path.segments {
      switch segment {
      case .move(let point): cairo_move_to(context, point.x, point.y)
      case .line(let point): cairo_line_to(context, point.x, point.y)
      case .curve(let a, let b, let end): cairo_curve_to(context, a.x, a.y, b.x, b.y, end.x, end.y)
      case .close: cairo_close_path(context)
      }
    }
  }

  func setColor(_ color: Color) { cairo_set_source_rgba(context, color.red, color.green, color.blue, color.alpha) }

  func fill(rule: FillRule = .nonZero) {
    cairo_set_fill_rule(context, rule == .nonZero ? CAIRO_FILL_RULE_WINDING : CAIRO_FILL_RULE_EVEN_ODD)
    cairo_fill(context)
  }

  /// Stretches `bitmap` over `frame`.
  func paint(_ bitmap: Bitmap, in frame: Rect) {
    guard !frame.isEmpty, !bitmap.pixels.isEmpty else { return }
    bitmap.pixels.withUnsafeBytes { bytes in
      let image = cairo_image_surface_create_for_data(
        UnsafeMutablePointer(mutating: bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)), CAIRO_FORMAT_ARGB32,
        Int32(bitmap.width), Int32(bitmap.height), Int32(bitmap.width * Bitmap.bytesPerPixel))
      cairo_save(context)
      cairo_translate(context, frame.minX, frame.minY)
      cairo_scale(context, frame.width / Double(bitmap.width), frame.height / Double(bitmap.height))
      cairo_set_source_surface(context, image, 0, 0)
      cairo_paint(context)
      cairo_restore(context)
      cairo_surface_destroy(image)
    }
  }
}
