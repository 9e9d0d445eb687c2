import CLinux
import CPango
import Platform
import Synchronization
import Wire

/// A TrueType or OpenType file in memory, with a path through which fontconfig and FreeType can open it.
public final class UploadedFont: Sendable {
  private static let lastSerial: Atomic<Int> = Atomic(0)

  public let bytes: [UInt8]
  public let family: String
  /// Unique in the process.
  let serial: Int = lastSerial.add(1, ordering: .relaxed).newValue
  let path: String
  private let file: FileDescriptor

  /// A family name that no other font has.
  var alias: String { "uploaded font \(serial)" }

  /// `name` is for errors.
  public init(name: String, bytes: [UInt8]) throws(RequestError) {
    guard Self.hasAllTables(bytes) else { throw .badAsset(name, "it is not a readable font file: it is truncated") }
    do {
      let closeOnExec: UInt32 = 1
      file = FileDescriptor(owning: try systemCall("hold it in memory") { memfd_create("font", closeOnExec) })
      try file.writeAll(bytes, name: "it to memory")
    } catch {
      throw .badAsset(name, error.description)
    }
    // cairo and pango remember fonts by path, and descriptors are reused, so the serial is spelt in steps that go nowhere.
    path = "/proc/self/fd/" + String(serial, radix: 2).map { $0 == "1" ? ".//" : "./" }.joined() + String(file.raw)
    var faces: Int32 = 0
    guard let pattern = FcFreeTypeQuery(path, 0, nil, &faces) else {
      throw .badAsset(name, "it is not a readable font file: its tables are damaged")
    }
    defer { FcPatternDestroy(pattern) }
    guard let family = strings(FC_FAMILY, of: pattern).first else {
      throw .badAsset(name, "the font has no family name")
    }
    self.family = family
    self.bytes = bytes
  }

  public static func recognizes(_ bytes: [UInt8]) -> Bool {
    ["\0\u{1}\0\0", "OTTO", "true", "ttcf"].contains { bytes.has($0, at: 0) }
  }

  /// FreeType opens a file that lacks its last tables, and then draws it wrongly.
  private static func hasAllTables(_ bytes: [UInt8]) -> Bool {
    guard let directory = bytes.has("ttcf", at: 0) ? bytes.number(at: 12, size: 4) : 0,
      let count = bytes.number(at: directory + 4, size: 2)
    else { return false }
    return (0..<count).allSatisfy { index in
      let entry = directory + 12 + 16 * index
      guard let start = bytes.number(at: entry + 8, size: 4), let size = bytes.number(at: entry + 12, size: 4) else {
        return false
      }
      return start + size <= bytes.count
    }
  }
}

/// Every value of a string property of a fontconfig pattern.
func strings(_ property: String, of pattern: OpaquePointer?) -> [String] {
  var found: [String] = []
  var value: UnsafeMutablePointer<FcChar8>?
  while FcPatternGetString(pattern, property, Int32(found.count), &value) == FcResultMatch, let value {
    found.append(String(cString: value))
  }
  return found
}
