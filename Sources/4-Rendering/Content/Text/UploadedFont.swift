import CLinux
import CPango
import Glibc
import Memory
import Platform
import Synchronization
import Wire

/// A TrueType, OpenType or WOFF file in memory, with a path through which fontconfig and FreeType can open it.
public final class UploadedFont: Sendable {
  private static let lastSerial: Atomic<Int> = Atomic(0)
  /// `MFD_CLOEXEC`, which Swift's Glibc lacks.
  private static let closeOnExec: UInt32 = 1

  /// Offsets and sizes in an OpenType file.
  private enum Layout {
    static let firstDirectoryInCollection: Int = 12
    static let tableCountInDirectory: Int = 4
    static let firstEntryInDirectory: Int = 12
    static let entrySize: Int = 16
    static let startInEntry: Int = 8
    static let sizeInEntry: Int = 12
  }

  public let bytes: [UInt8]
  public let family: String
  /// Unique in the process.
  let serial: Int = lastSerial.add(1, ordering: .relaxed).newValue
  let path: String
  /// Holds the font unpacked, if it came as WOFF.
  private let file: FileDescriptor
  private let fileSize: Int
  private let reservation: Reservation

  /// A family name that no other font has.
  var alias: String { "uploaded font \(serial)" }

  /// `name` is for errors.
  public init(name: String, bytes: [UInt8], budget: MemoryBudget = .shared) throws(RequestError) {
    let tables = WebFont.recognizes(bytes) ? try WebFont.unpack(bytes, name: name, budget: budget) : bytes
    fileSize = tables.count
    guard Self.hasAllTables(tables) else { throw .badAsset(name, "it is not a readable font file: it is truncated") }
    reservation = try budget.reserve(bytes.count + tables.count, .lasting, for: "the font \(name.quoted)")
    do {
      file = FileDescriptor(owning: try systemCall("hold it in memory") { memfd_create("font", Self.closeOnExec) })
      try file.writeAll(tables, name: "it to memory")
    } catch {
      if SpareDescriptors.areShort { throw Self.tooManyOpenFiles(name) }
      throw .badAsset(name, error.description)
    }
    // cairo and pango remember fonts by path, and descriptors are reused, so the serial is encoded in "./" and ".//".
    path = "/proc/self/fd/" + String(serial, radix: 2).map { $0 == "1" ? ".//" : "./" }.joined() + String(file.raw)
    var faces: Int32 = 0
    guard let pattern = FcFreeTypeQuery(path, 0, nil, &faces) else {
      if SpareDescriptors.areShort { throw Self.tooManyOpenFiles(name) }
      throw .badAsset(name, "it is not a readable font file: its tables are damaged")
    }
    defer { FcPatternDestroy(pattern) }
    guard let family = strings(FC_FAMILY, of: pattern).first else {
      throw .badAsset(name, "the font has no family name")
    }
    self.family = family
    self.bytes = bytes
  }

  /// cairo keeps the faces that it used last mapped, which would keep the file's pages. Emptying the file frees them,
  /// and restoring its length keeps the mappings valid.
  deinit {
    if ftruncate(file.raw, 0) == 0 { ftruncate(file.raw, off_t(fileSize)) }
  }

  public static func recognizes(_ bytes: [UInt8]) -> Bool {
    WebFont.recognizes(bytes) || ["\0\u{1}\0\0", "OTTO", "true", "ttcf"].contains { bytes.has($0, at: 0) }
  }

  private static func tooManyOpenFiles(_ name: String) -> RequestError {
    RequestError(.limitExceeded, "the font \(name.quoted) cannot be opened, because the daemon has too many open files")
  }

  /// FreeType opens a file that lacks its last tables, and then draws it wrongly.
  private static func hasAllTables(_ bytes: [UInt8]) -> Bool {
    guard let directory = bytes.has("ttcf", at: 0) ? bytes.number(at: Layout.firstDirectoryInCollection, size: 4) : 0,
      let count = bytes.number(at: directory + Layout.tableCountInDirectory, size: 2)
    else { return false }
    return (0..<count).allSatisfy { index in
      let entry = directory + Layout.firstEntryInDirectory + Layout.entrySize * index
      guard let start = bytes.number(at: entry + Layout.startInEntry, size: 4),
        let size = bytes.number(at: entry + Layout.sizeInEntry, size: 4)
      else { return false }
      return start + size <= bytes.count
    }
  }
}
