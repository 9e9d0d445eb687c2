import CTurboJPEG
import Geometry
import Glibc

/// Lets libjpeg do as much of the shrinking as it can, which is an eighth.
enum JPEGDecoder: ImageDecoder {
  static let name: String = "JPEG"

  /// Complaints about files that cameras write and that decode in full.
  private static let harmlessWarnings: [String] = [
    "extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision", "Unknown Adobe color",
  ]

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.starts(with: [0xff, 0xd8, 0xff]) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    guard let layout = layout(of: bytes) else { throw .truncated }
    let frame = try frame(of: bytes)
    return ImageHeader(width: frame.width, height: frame.height, hasAlpha: false, orientation: layout.orientation)
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, shift: Int) throws(DecodingFailure) -> Bitmap {
    // Only libjpeg's first warning is kept, so a harmless one could hide that the end is missing.
    guard let scan = layout(of: bytes)?.scan,
      (scan..<bytes.count - 1).reversed().contains(where: { bytes[$0] == 0xff && bytes[$0 + 1] == 0xd9 })
    else { throw .truncated }

    let isInk = try frame(of: bytes).isInk
    let early = min(shift, 3)
    var bitmap = Bitmap(width: header.width.reduced(by: early), height: header.height.reduced(by: early))
    let (width, height) = (Int32(bitmap.width), Int32(bitmap.height))
    try withDecompressor { handle in
      bitmap.pixels.withUnsafeMutableBytes { pixels in
        tjDecompress2(
          handle, bytes, UInt(bytes.count), pixels.baseAddress?.assumingMemoryBound(to: UInt8.self), width, 0, height,
          (isInk ? TJPF_CMYK : TJPF_BGRA).rawValue, TJFLAG_LIMITSCANS)
      }
    }
    if isInk {
      // Inks are stored inverted, so red is cyan times black, and so on.
      for index in bitmap.pixels.indices {
        bitmap.pixels[index] = bitmap.pixels[index].premultiplied.byteSwapped >> 8 | 0xff00_0000
      }
    }
    let covered = Size(header.size.width / Double(1 << early), header.size.height / Double(1 << early))
    return bitmap.shrunk(
      toWidth: header.width.reduced(by: shift), height: header.height.reduced(by: shift), covered: covered)
  }

  private static func frame(of bytes: [UInt8]) throws(DecodingFailure) -> (width: Int, height: Int, isInk: Bool) {
    var (width, height, subsampling, space): (Int32, Int32, Int32, Int32) = (0, 0, 0, 0)
    try withDecompressor { tjDecompressHeader3($0, bytes, UInt(bytes.count), &width, &height, &subsampling, &space) }
    return (Int(width), Int(height), [TJCS_CMYK, TJCS_YCCK].contains { $0.rawValue == space })
  }

  private static func withDecompressor(_ call: (tjhandle) -> Int32) throws(DecodingFailure) {
    guard let handle = tjInitDecompress() else { throw .outOfMemory }
    defer { tjDestroy(handle) }
    guard call(handle) != 0 else { return }
    let message = String(cString: tjGetErrorStr2(handle))
    if !harmlessWarnings.contains(where: { strstr(message, $0) != nil }) { throw DecodingFailure(message) }
  }

  /// Walks the segments up to the first scan. Nil if the file ends before it.
  private static func layout(of bytes: [UInt8]) -> (orientation: Orientation, scan: Int)? {
    var orientation: Orientation?
    var offset = 2
    while let marker = bytes.number(at: offset, size: 2), let length = bytes.number(at: offset + 2, size: 2) {
      switch marker {
      case 0xffda: return offset + 2 + length < bytes.count ? (orientation ?? .upright, offset) : nil
      case 0xffc0...0xffcf, 0xffdb...0xfffe:
        let contents = bytes.dropFirst(offset + 4).prefix(max(length - 2, 0))
        if marker == 0xffe1, orientation == nil, contents.has("Exif", at: 0) {
          orientation = Orientation(exif: contents)
        }
        offset += 2 + length
      default: offset += 1
      }
    }
    return nil
  }
}
