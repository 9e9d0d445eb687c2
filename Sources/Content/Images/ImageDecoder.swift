import Geometry

/// Reads one format of image file.
protocol ImageDecoder: SendableMetatype {
  static var name: String { get }

  static func recognizes(_ bytes: [UInt8]) -> Bool
  /// Cheap, and allocates nothing by the size that the file claims.
  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader
  /// The whole image as it is stored, at 1/2^`shift` of its size.
  static func decode(_ bytes: [UInt8], header: ImageHeader, shift: Int) throws(DecodingFailure) -> Bitmap
}

struct ImageHeader: Sendable {
  /// As stored, before the orientation is applied.
  var width: Int
  var height: Int
  var hasAlpha: Bool
  var orientation: Orientation

  var size: Size { Size(Double(width), Double(height)) }
}

struct DecodingFailure: Error {
  static let truncated: DecodingFailure = DecodingFailure("it is truncated")
  static let outOfMemory: DecodingFailure = DecodingFailure("there is not enough memory to decode it")

  let cause: String

  init(_ cause: String) {
    self.cause = cause
  }
}

extension Int {
  /// Halved `shift` times, rounding up.
  func reduced(by shift: Int) -> Int { (self + (1 << shift) - 1) >> shift }
}

extension RandomAccessCollection<UInt8> where Index == Int {
  /// Whether the bytes of `text` stand `offset` bytes from the start.
  func has(_ text: String, at offset: Int) -> Bool { dropFirst(offset).starts(with: text.utf8) }

  /// The unsigned number in `size` bytes that begin `offset` bytes from the start, or nil if they run past the end.
  func number(at offset: Int, size: Int, isBigEndian: Bool = true) -> Int? {
    guard offset + size <= count else { return nil }
    return (0..<size).reduce(0) { $0 << 8 | Int(self[startIndex + offset + (isBigEndian ? $1 : size - 1 - $1)]) }
  }
}
