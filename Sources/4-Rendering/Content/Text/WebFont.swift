import CFreeType
import Memory
import Wire

/// Turns WOFF and WOFF2 files into the TrueType or OpenType files that they hold, since HarfBuzz reads only those.
enum WebFont {
  private static let unpackedSizeOffset: Int = 16
  private static let mostUnpackedBytes: Int = 64 << 20
  /// FreeType holds the tables as they were compressed, as they are rebuilt, and in the copy that it hands over.
  private static let copiesWhileUnpacking: Int = 4
  private static let mostSeconds: Double = 10

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.has("wOFF", at: 0) || bytes.has("wOF2", at: 0) }

  /// A file can unpack to far more than its header says, so a decoder process does the work. `name` is for errors.
  static func unpack(_ bytes: [UInt8], name: String, budget: MemoryBudget) throws(RequestError) -> [UInt8] {
    let size = max(bytes.number(at: unpackedSizeOffset, size: 4) ?? 0, bytes.count)
    guard size <= mostUnpackedBytes else {
      throw .badAsset(name, "it unpacks to more than \(mostUnpackedBytes >> 20) MiB")
    }
    let memory = try budget.reserve(copiesWhileUnpacking * size, .request, for: "unpacking the font \(name.quoted)")
    defer { withExtendedLifetime(memory) {} }
    do {
      let request = DecoderRequest(.unpackFont, seconds: mostSeconds, memoryBytes: memory.bytes)
      return try DecoderProcess.run(request, on: bytes, giving: UInt8.self).result
    } catch {
      throw error.refusal(of: name, format: "WOFF")
    }
  }

  /// The part that runs in the decoder process.
  static func unpackHere(_ bytes: [UInt8]) throws(DecodingFailure) -> [UInt8] {
    var library: FT_Library?
    guard FT_Init_FreeType(&library) == 0 else { throw .outOfMemory }
    defer { FT_Done_FreeType(library) }
    return try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in
      // The tag 0 stands for the whole font.
      var face: FT_Face?
      var size: FT_ULong = 0
      guard FT_New_Memory_Face(library, file.baseAddress, file.count, 0, &face) == 0,
        FT_Load_Sfnt_Table(face, 0, 0, nil, &size) == 0
      else { throw .unreadable("it is truncated or damaged") }
      var font = [UInt8](repeating: 0, count: Int(size))
      guard FT_Load_Sfnt_Table(face, 0, 0, &font, &size) == 0 else { throw .unreadable("its tables are damaged") }
      return font
    }
  }
}
