import CPNG

/// One pass of libpng over a file, which gives rows as BGRA with straight alpha.
final class PNGReader {
  /// For this row and the last at 16 bits a channel, and for the row of output.
  private static let bytesPerColumn: Int = 20
  private static let inflationBytes: Int = 64 << 10
  private static let opaqueAlpha: png_uint_32 = 0xff

  private var unread: ArraySlice<UInt8>
  private var reachedEnd: Bool = false
  private let source: UnsafeMutablePointer<lamina_png_source> = .allocate(capacity: 1)
  private var png: png_structp?
  private var info: png_infop?

  /// Reads the chunks before the pixel data.
  init(_ bytes: [UInt8], readsEXIF: Bool) throws(DecodingFailure) {
    unread = bytes[...]
    source.pointee = lamina_png_source(
      context: Unmanaged.passUnretained(self).toOpaque(),
      fill: { Unmanaged<PNGReader>.fromOpaque($0!).takeUnretainedValue().fill($1, count: $2) },
      fail: { _, _ in })
    png = lamina_png_open(source)
    info = png_create_info_struct(png)
    guard info != nil else { throw .outOfMemory }
    // The caller checks the size. Optional chunks are skipped, since some of them inflate without bound.
    png_set_user_limits(png, .max >> 1, .max >> 1)
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nil, -1)
    if readsEXIF { png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, Array("eXIf\0".utf8), 1) }
    try check(lamina_png_read_info(png, info), else: .damagedHeader)
  }

  deinit {
    png_destroy_read_struct(&png, &info, nil)
    source.deallocate()
  }

  var passCount: Int {
    Int32(png_get_interlace_type(png, info)) == PNG_INTERLACE_NONE ? 1 : Int(PNG_INTERLACE_ADAM7_PASSES)
  }

  var header: ImageHeader {
    var exif: png_bytep?
    var exifSize: png_uint_32 = 0
    png_get_eXIf_1(png, info, &exifSize, &exif)
    let hasAlphaChannel = Int32(png_get_color_type(png, info)) & PNG_COLOR_MASK_ALPHA != 0
    return ImageHeader(
      width: width, height: height, hasAlpha: hasAlphaChannel || png_get_valid(png, info, PNG_INFO_tRNS) != 0,
      orientation: Orientation(exif: UnsafeBufferPointer(start: exif, count: Int(exifSize))),
      workingBytes: passCount * (Self.inflationBytes + width * Self.bytesPerColumn))
  }

  /// Moves to the first row of a pass, counted from 0.
  func start(atPass pass: Int) throws(DecodingFailure) {
    png_set_expand(png)
    png_set_scale_16(png)
    png_set_gray_to_rgb(png)
    png_set_bgr(png)
    png_set_add_alpha(png, Self.opaqueAlpha, PNG_FILLER_AFTER)
    png_set_interlace_handling(png)
    try check(lamina_png_update_info(png, info), else: .damagedHeader)
    try check(png_get_rowbytes(png, info) == width * Bitmap.bytesPerPixel, else: .damagedHeader)
    try skipRows(pass * height)
  }

  func skipRows(_ count: Int) throws(DecodingFailure) {
    for _ in 0..<count { try check(lamina_png_read_row(png, nil), else: .damagedPixels) }
  }

  /// Writes only the pixels that belong to the current pass.
  func readRow(into row: UnsafeMutableBufferPointer<UInt32>) throws(DecodingFailure) {
    try check(lamina_png_read_row(png, row.baseAddress), else: .damagedPixels)
  }

  func readEnd() throws(DecodingFailure) { try check(lamina_png_read_end(png), else: .damagedPixels) }

  private var width: Int { Int(png_get_image_width(png, info)) }
  private var height: Int { Int(png_get_image_height(png, info)) }

  private func check(_ succeeded: Bool, else failure: DecodingFailure) throws(DecodingFailure) {
    if !succeeded { throw reachedEnd ? .truncated : failure }
  }

  private func fill(_ bytes: UnsafeMutablePointer<UInt8>?, count: Int) -> Bool {
    guard count <= unread.count else {
      reachedEnd = true
      return false
    }
    unread.prefix(count).withUnsafeBytes {
      UnsafeMutableRawBufferPointer(start: bytes, count: count).copyMemory(from: $0)
    }
    unread.removeFirst(count)
    return true
  }
}
