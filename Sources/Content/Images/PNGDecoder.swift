import CPNG
import Glibc

/// Decodes row by row, so that only an interlaced file is ever held at full size.
enum PNGDecoder: ImageDecoder {
  static let name: String = "PNG"

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.first == 0x89 && bytes.has("PNG", at: 1) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    try PNGReader(bytes).readHeader()
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, shift: Int) throws(DecodingFailure) -> Bitmap {
    let (width, height) = (header.width.reduced(by: shift), header.height.reduced(by: shift))
    if shift == 0 {
      var pixels: [UInt32] = []
      pixels.reserveCapacity(width * height)
      try PNGReader(bytes).readRows { pixels += $0 }
      return Bitmap(width: width, height: height, pixels: pixels)
    }
    var filter = BoxFilter(from: header.size, toWidth: width, height: height)
    try PNGReader(bytes).readRows { filter.add($0) }
    return filter.bitmap
  }
}

private final class PNGReader {
  private var unread: ArraySlice<UInt8>
  private var failure: DecodingFailure = .outOfMemory
  private let source: UnsafeMutablePointer<lamina_png_source> = .allocate(capacity: 1)
  private var png: png_structp?
  private var info: png_infop?

  init(_ bytes: [UInt8]) {
    unread = bytes[...]
    source.pointee = lamina_png_source(
      context: Unmanaged.passUnretained(self).toOpaque(),
      fill: { Unmanaged<PNGReader>.fromOpaque($0!).takeUnretainedValue().fill($1, count: $2) },
      fail: { Unmanaged<PNGReader>.fromOpaque($0!).takeUnretainedValue().failure = .init(String(cString: $1!)) })
    png = lamina_png_open(source)
    info = png_create_info_struct(png)
  }

  deinit {
    png_destroy_read_struct(&png, &info, nil)
    source.deallocate()
  }

  func readHeader() throws(DecodingFailure) -> ImageHeader {
    try check(info != nil)
    // The caller checks the size. Of the optional chunks, some of which inflate without bound, only EXIF is read.
    png_set_user_limits(png, .max >> 1, .max >> 1)
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nil, -1)
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, Array("eXIf\0".utf8), 1)
    try check(lamina_png_read_info(png, info))
    var (exif, exifSize): (png_bytep?, png_uint_32) = (nil, 0)
    png_get_eXIf_1(png, info, &exifSize, &exif)
    let hasAlphaChannel = Int32(png_get_color_type(png, info)) & PNG_COLOR_MASK_ALPHA != 0
    return ImageHeader(
      width: Int(png_get_image_width(png, info)), height: Int(png_get_image_height(png, info)),
      hasAlpha: hasAlphaChannel || png_get_valid(png, info, PNG_INFO_tRNS) != 0,
      orientation: Orientation(exif: UnsafeBufferPointer(start: exif, count: Int(exifSize))))
  }

  func readRows(_ take: (UnsafeBufferPointer<UInt32>) -> Void) throws(DecodingFailure) {
    let header = try readHeader()
    png_set_expand(png)
    png_set_scale_16(png)
    png_set_gray_to_rgb(png)
    png_set_bgr(png)
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER)
    let passes = png_set_interlace_handling(png)
    try check(lamina_png_update_info(png, info) && png_get_rowbytes(png, info) == header.width * 4)

    let rowsHeld = passes > 1 ? header.height : 1
    guard let memory = calloc(rowsHeld * header.width, 4)?.assumingMemoryBound(to: UInt32.self) else {
      throw .outOfMemory
    }
    defer { free(memory) }
    for pass in 1...passes {
      for y in 0..<header.height {
        let row = memory + y % rowsHeld * header.width
        try check(lamina_png_read_row(png, row))
        guard pass == passes else { continue }
        if header.hasAlpha {
          for x in 0..<header.width { row[x] = row[x].premultiplied }
        }
        take(UnsafeBufferPointer(start: row, count: header.width))
      }
    }
    try check(lamina_png_read_end(png))
  }

  private func check(_ succeeded: Bool) throws(DecodingFailure) {
    if !succeeded { throw failure }
  }

  private func fill(_ bytes: UnsafeMutablePointer<UInt8>?, count: Int) -> Bool {
    guard count <= unread.count else { return false }
    UnsafeMutableRawBufferPointer(start: bytes, count: count).copyBytes(from: unread.prefix(count))
    unread.removeFirst(count)
    return true
  }
}
