import CPango
import CRSVG
import Geometry
import Wire

/// An SVG file that librsvg has parsed, in a decoder process. It has no base URL, so librsvg loads nothing but `data:`
/// URLs for it.
final class SVGDocument {
  /// As in CSS.
  private static let pixelsPerInch: Double = 96
  /// What a browser gives an image that has no size.
  private static let defaultSize: Size = Size(300, 150)
  private static let sides: ClosedRange<Double> = 1e-3...1e6
  /// libxml2 refuses an attribute of 10 MB, such as an embedded photo, unless its limits are lifted.
  private static let mostOrdinaryBytes: Int = 9_000_000
  /// librsvg gives each filter and translucent group a surface as large as the whole drawing. Above this size, which is
  /// that of a 4K screen, it is shown only the window.
  private static let mostPixelsDrawnWhole: Int = 9_000_000
  /// A blur reads so many pixels around a window.
  private static let filterMargin: Int = 192

  let text: [UInt8]
  private(set) var size: Size = defaultSize
  private let library: LibRSVG
  private let handle: LibRSVG.Handle

  init(_ text: [UInt8]) throws(DecodingFailure) {
    self.text = text
    library = try LibRSVG()
    handle = library.newHandle(
      text.count > Self.mostOrdinaryBytes ? RSVG_HANDLE_FLAG_UNLIMITED : RSVG_HANDLE_FLAGS_NONE)
    library.setDPI(handle, Self.pixelsPerInch)
    try Self.check { library.write(handle, text, gsize(text.count), $0) }
    try Self.check { library.close(handle, $0) }
    size = naturalSize
    guard Self.sides.contains(size.width), Self.sides.contains(size.height) else {
      throw .unreadable("it is \(size.width.shortText)x\(size.height.shortText), and a side must be 0.001 to 1,000,000")
    }
  }

  deinit { g_object_unref(handle) }

  /// A window of the drawing, which is stretched over `level`.
  func draw(_ window: PixelRect, of level: PixelRect) throws(DecodingFailure) -> Bitmap {
    let scale = Point(Double(level.width) / size.width, Double(level.height) / size.height)
    guard level.area > Self.mostPixelsDrawnWhole else { return try render(window, scale: scale) }
    let view = window.outset(by: Self.filterMargin).intersection(level)
    let excerpt = try SVGDocument(wrapped(showing: view, scale: scale))
    return try excerpt.render(window.relative(to: view), scale: Point(1, 1))
  }

  private func render(_ window: PixelRect, scale: Point) throws(DecodingFailure) -> Bitmap {
    var viewport = RsvgRectangle(x: 0, y: 0, width: size.width, height: size.height)
    var outcome: Result<Void, DecodingFailure> = .success(())
    let bitmap = Canvas.colors(scale: scale, window: window) { canvas in
      outcome = Result { () throws(DecodingFailure) in
        try Self.check { library.render(handle, canvas.context, &viewport, $0) }
      }
    }
    try outcome.get()
    return bitmap
  }

  /// A document of the size of `view` that includes this one.
  private func wrapped(showing view: PixelRect, scale: Point) -> [UInt8] {
    let document = """
      <svg xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude" \
      width="\(view.width)" height="\(view.height)">\
      <g transform="matrix(\(scale.x) 0 0 \(scale.y) \(-view.minX) \(-view.minY))">\
      <svg width="\(size.width)" height="\(size.height)">\
      <xi:include href="data:application/xml;base64,\(Base64.encode(text))"/></svg></g></svg>
      """
    return Array(document.utf8)
  }

  /// Its `width` and `height`. What those leave open comes from its `viewBox`, or else from what it draws.
  private var naturalSize: Size {
    var (pixelWidth, pixelHeight) = (0.0, 0.0)
    if library.getSizeInPixels(handle, &pixelWidth, &pixelHeight) != 0 { return Size(pixelWidth, pixelHeight) }
    var (width, height, box) = (RsvgLength(), RsvgLength(), RsvgRectangle())
    var hasViewBox: gboolean = 0
    library.getDimensions(handle, nil, &width, nil, &height, &hasViewBox, &box)
    if hasViewBox != 0 {
      let zoom =
        width.unit == RSVG_UNIT_PX
        ? width.length / box.width : height.unit == RSVG_UNIT_PX ? height.length / box.height : 1
      return Size(box.width * zoom, box.height * zoom)
    }
    var viewport = RsvgRectangle(x: 0, y: 0, width: Self.defaultSize.width, height: Self.defaultSize.height)
    guard library.getGeometry(handle, nil, &viewport, &box, nil, nil) != 0 else { return Self.defaultSize }
    let reach = Size(box.x + box.width, box.y + box.height)
    return reach.isEmpty ? Self.defaultSize : reach
  }

  private static func check(_ call: (LibRSVG.ErrorSlot) -> gboolean) throws(DecodingFailure) {
    var error: UnsafeMutablePointer<GError>?
    guard call(&error) == 0 else { return }
    defer { g_clear_error(&error) }
    throw .unreadable(cause(in: error.map { String(cString: $0.pointee.message) } ?? "it is damaged"))
  }

  /// Drops libxml2's codes from "XML parse error: Error domain 1 code 76 on line 3 column 9 of data: Tag mismatch".
  private static func cause(in message: String) -> String {
    if message.hasSuffix("NoMemory") { return "drawing it needs too much memory" }
    let longest = 200
    let words = message.split(whereSeparator: \.isWhitespace)
    guard let line = words.firstIndex(of: "line"), let data = words.firstIndex(of: "data:"), line + 1 < data else {
      return String(words.joined(separator: " ").prefix(longest))
    }
    // Its advice to "use XML_PARSE_HUGE option" is for programmers.
    let cause = words[(data + 1)...].dropLast(words.contains("XML_PARSE_HUGE") ? 3 : 0)
    return "line \(words[line + 1]): \(cause.joined(separator: " ").prefix(longest))"
  }
}
