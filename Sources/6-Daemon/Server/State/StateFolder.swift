import Glibc
import Platform
import Wire

/// The files of `--state`: the index `state.json`, and data files that are named after their contents.
struct StateFolder: Sendable {
  enum Kind: String, CaseIterable {
    case asset = ".asset"
    case scene = ".scene"
    case assetList = ".list"
  }

  static let indexName: String = "state.json"
  private static let draftSuffix: String = ".new"
  private static let damagedSuffix: String = ".damaged"
  /// The scenes were within the limits one commit at a time, which says nothing of their sum.
  private static let jsonLimits: JSONLimits = JSONLimits(jsonDepth: 8192, jsonValues: .max)

  let path: String

  var hasIndex: Bool { access(path(of: Self.indexName), F_OK) == 0 }

  /// How many more bytes fit.
  var freeBytes: Int {
    var status = statvfs()
    // A file system that reports no size has no limit.
    guard statvfs(path, &status) == 0, status.f_blocks > 0 else { return .max }
    return Int(clamping: UInt64(status.f_bavail) * UInt64(status.f_frsize))
  }

  static func name(of bytes: [UInt8], _ kind: Kind) -> String { fingerprint(of: bytes) + kind.rawValue }

  static func isDataFile(_ name: String) -> Bool { Kind.allCases.contains { name.hasSuffix($0.rawValue) } }

  /// Whether it is a file that was being written when a daemon was killed.
  static func isDraft(_ name: String) -> Bool {
    guard name.hasSuffix(draftSuffix), case let target = String(name.dropLast(draftSuffix.count)) else { return false }
    return isDataFile(target) || target.hasPrefix(indexName)
  }

  /// Creates the folder if it is not there, and throws if it cannot be written to.
  func prepare() throws {
    guard access(path + "/.", W_OK) != 0 else { return }
    for end in path.indices where path[end] == "/" { mkdir(String(path[..<end]), 0o755) }
    if mkdir(path, 0o700) != 0, errno != EEXIST { throw SystemError("create the state folder \(path)") }
    try systemCall("write to the state folder \(path)") { access(path + "/.", W_OK) }
  }

  func readIndex() throws -> StateIndex<JSON> {
    try StateIndex(JSON(parsing: File.read(path(of: Self.indexName)), limits: Self.jsonLimits))
  }

  func read(_ part: StateIndex<JSON>.Part) throws -> JSON {
    switch part {
    case .inline(let json): json
    case .file(let name): try JSON(parsing: read(dataFile: name), limits: Self.jsonLimits)
    }
  }

  func read(dataFile name: String) throws -> [UInt8] {
    guard !name.contains("/") else { throw Failure("\(name.quoted) is not a file of the state folder") }
    let bytes = try File.read(path(of: name))
    guard name.hasPrefix(fingerprint(of: bytes) + ".") else { throw Failure("\(path(of: name)) is damaged") }
    return bytes
  }

  func write(_ bytes: [UInt8], to name: String) throws(SystemError) {
    try File.writeAtomically(bytes, to: path(of: name), mode: 0o600)
  }

  func remove(_ name: String) { unlink(path(of: name)) }

  /// Keeps the index and the scenes as they were found, for a person to look at. Returns the path of the index's copy.
  func setAside() -> String {
    let names = (try? File.names(in: path)) ?? []
    for name in names where name.hasSuffix(Kind.scene.rawValue + Self.damagedSuffix) { remove(name) }
    for name in names where name.hasSuffix(Kind.scene.rawValue) {
      link(path(of: name), path(of: name) + Self.damagedSuffix)
    }
    let copy = Self.indexName + Self.damagedSuffix
    try? write(File.read(path(of: Self.indexName)), to: copy)
    return path(of: copy)
  }

  private func path(of name: String) -> String { "\(path)/\(name)" }
}
