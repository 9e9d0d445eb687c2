import Memory
import Wire

/// A file in one of the usual video containers. Only the player looks further into it.
public final class UploadedVideo: Hashable, Sendable {
  /// The first box of an MP4 or a QuickTime file.
  private static let firstBoxes: [String] = ["ftyp", "moov", "mdat", "wide", "free"]
  /// Matroska and WebM, an MPEG program stream, and Windows Media.
  private static let signatures: [[UInt8]] = [[0x1A, 0x45, 0xDF, 0xA3], [0, 0, 1, 0xBA], [0x30, 0x26, 0xB2, 0x75]]
  private static let transportPacketSize: Int = 188
  private static let transportSyncByte: UInt8 = 0x47

  public let bytes: [UInt8]
  private let memory: Reservation

  /// Ask this after the image formats, some of which use MP4's boxes too.
  static func recognizes(_ bytes: [UInt8]) -> Bool {
    let packetStarts = (0..<4).map { $0 * transportPacketSize }
    return (bytes.first == 0 && firstBoxes.contains { bytes.has($0, at: 4) }) || bytes.has("mdat", at: 4)
      || signatures.contains { bytes.starts(with: $0) } || bytes.has("OggS", at: 0) || bytes.has("FLV\u{1}", at: 0)
      || (bytes.has("RIFF", at: 0) && bytes.has("AVI ", at: 8))
      || packetStarts.allSatisfy { $0 < bytes.count && bytes[$0] == transportSyncByte }
  }

  init(name: String, bytes: [UInt8]) throws(RequestError) {
    memory = try MemoryBudget.shared.reserve(bytes.count, .lasting, for: "the video \(name.quoted)")
    self.bytes = bytes
  }

  public static func == (a: UploadedVideo, b: UploadedVideo) -> Bool { a === b }
  public func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
