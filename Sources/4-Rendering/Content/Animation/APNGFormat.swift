import CZlib
import Geometry

/// Debian's libpng need not know animations, so each frame is rewritten as a PNG file of its own.
enum APNGFormat: AnimatedFormat {
  static let name: String = PNGDecoder.name

  /// In an `fcTL` chunk.
  private enum Offset {
    static let width: Int = 4
    static let height: Int = 8
    static let left: Int = 12
    static let top: Int = 16
    static let delayNumerator: Int = 20
    static let delayDenominator: Int = 22
    static let disposal: Int = 24
    static let blending: Int = 25
  }

  private static let disposals: [StoredFrame.Disposal] = [.keep, .clear, .restore]
  /// What a denominator of 0 stands for.
  private static let usualDenominator: Int = 100

  static func recognizes(_ bytes: [UInt8]) -> Bool {
    guard PNGDecoder.recognizes(bytes), case let chunks = PNGChunks(bytes) else { return false }
    return chunks.leading("acTL") != nil && chunks.contains { $0.isNamed("fcTL") }
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { PNGDecoder.colorSpace(of: bytes) }

  /// An `IDAT` that no `fcTL` precedes is for programs that know no animations, and is left out.
  static func frames(of bytes: [UInt8], limit: Int) throws(DecodingFailure) -> FrameList {
    let header = try PNGDecoder.header(of: bytes)
    let plays = PNGChunks(bytes).leading("acTL")?.number(at: PNGChunks.fieldSize, size: PNGChunks.fieldSize)
    var list = FrameList(canvas: header.bounds, orientation: header.orientation, plays: plays == 0 ? nil : plays)
    for chunk in PNGChunks(bytes) {
      if chunk.isNamed("IEND") || (chunk.isNamed("fcTL") && list.frames.count == limit) {
        guard !list.frames.isEmpty else { throw .damagedHeader }
        return list
      } else if chunk.isNamed("fcTL") {
        list.frames.append(try frame(describedBy: chunk, in: header))
      } else if let last = list.frames.indices.last {
        list.frames[last].data = list.frames[last].data.lowerBound..<chunk.whole.endIndex
      }
    }
    throw .truncated
  }

  static func decode(_ frame: StoredFrame, of bytes: [UInt8]) throws(DecodingFailure) -> Bitmap {
    let chunks = PNGChunks(bytes)
    let size = field(frame.rect.width) + field(frame.rect.height)
    var file = Array(bytes.prefix(PNGChunks.signatureSize))
    append("IHDR", (size + (chunks.leading("IHDR") ?? []).dropFirst(size.count))[...], to: &file)
    for type in ["PLTE", "tRNS"] {
      if let contents = chunks.leading(type) { append(type, contents, to: &file) }
    }
    for chunk in PNGChunks(in: bytes[frame.data]) where chunk.isNamed("IDAT") || chunk.isNamed("fdAT") {
      // An `fdAT` starts with a sequence number.
      append("IDAT", chunk.contents.dropFirst(chunk.isNamed("fdAT") ? PNGChunks.fieldSize : 0), to: &file)
    }
    append("IEND", [], to: &file)
    return try PNGDecoder.decode(file, header: PNGDecoder.header(of: file), shift: 0)
  }

  private static func frame(describedBy chunk: PNGChunks.Chunk, in header: ImageHeader) throws(DecodingFailure)
    -> StoredFrame
  {
    func number(_ offset: Int, size: Int = 4) -> Int { chunk.contents.number(at: offset, size: size) ?? 0 }
    let rect = PixelRect(
      x: number(Offset.left), y: number(Offset.top), width: number(Offset.width), height: number(Offset.height))
    let disposal = number(Offset.disposal, size: 1)
    guard !rect.isEmpty, header.bounds.contains(rect), disposals.indices.contains(disposal) else {
      throw .unreadable("the header of a frame is damaged")
    }
    let denominator = number(Offset.delayDenominator, size: 2)
    let seconds =
      Double(number(Offset.delayNumerator, size: 2)) / Double(denominator > 0 ? denominator : usualDenominator)
    return StoredFrame(
      rect: rect, seconds: seconds, hasAlpha: header.hasAlpha, blends: number(Offset.blending, size: 1) != 0,
      disposal: disposals[disposal], data: chunk.whole.endIndex..<chunk.whole.endIndex)
  }

  private static func append(_ type: String, _ contents: ArraySlice<UInt8>, to file: inout [UInt8]) {
    file += field(contents.count)
    let start = file.count
    file += type.utf8
    file += contents
    file += field(Int(file[start...].withUnsafeBufferPointer { crc32(0, $0.baseAddress, uInt($0.count)) }))
  }

  private static func field(_ number: Int) -> [UInt8] {
    withUnsafeBytes(of: UInt32(truncatingIfNeeded: number).bigEndian, Array.init)
  }
}
