import Glibc
import Platform
import Wire

/// What survives a restart.
struct SavedState: Sendable {
  /// Oldest first. Each description names its `scene`.
  var scenes: [JSON] = []
  /// By asset name, the file in the folder that has its bytes.
  var assets: [String: String] = [:]
  /// Fingerprints of the scene files that the scenes already take into account.
  var sceneFiles: [String] = []
}

/// The files of `--state`. `state.json` is replaced in one step, and only after the assets that it names are written.
struct StateFolder: Sendable {
  private static let version = 1
  private static let assetSuffix = ".asset"

  let path: String
  private var index: String { path + "/state.json" }

  init(path: String) throws {
    self.path = path
    for end in path.indices where path[end] == "/" { mkdir(String(path[..<end]), 0o755) }
    if mkdir(path, 0o700) != 0, errno != EEXIST { throw SystemError("create the state folder \(path)") }
    try systemCall("write to the state folder \(path)") { access(path + "/.", W_OK) }
  }

  /// Nil if nothing has been saved yet.
  func read() throws -> SavedState? {
    guard access(index, F_OK) == 0 else { return nil }
    // The scenes were within the limits one commit at a time, which says nothing of their sum.
    let json = try JSON(parsing: File.read(index), limits: JSONLimits(jsonDepth: 8192, jsonValues: .max))
    guard json["version"]?.integer == Self.version else {
      throw Failure("its version is \(json["version"]?.text ?? "missing"), and only \(Self.version) is known")
    }
    let fields = try Fields(json, known: ["version", "scenes", "assets", "sceneFiles"])
    let assets = try fields.required("assets") { try $0.asObject().members.map { ($0.key, try $0.value.asString()) } }
    return SavedState(
      scenes: try fields.required("scenes") { try $0.asList { $0 } }, assets: Dictionary(uniqueKeysWithValues: assets),
      sceneFiles: try fields.required("sceneFiles") { try $0.asList { try $0.asString() } })
  }

  /// Also deletes the assets that the state no longer names.
  func write(_ state: SavedState) throws {
    let json: JSON = [
      "version": JSON(Self.version), "sceneFiles": JSON(strings: state.sceneFiles),
      "assets": .object(JSONObject(state.assets.map { ($0.key, .string($0.value)) })), "scenes": .array(state.scenes),
    ]
    var bytes: [UInt8] = []
    json.write(to: &bytes)
    try File.writeAtomically(bytes, to: index, mode: 0o600)
    let kept = Set(state.assets.values)
    for name in try File.names(in: path) where name.hasSuffix(Self.assetSuffix) && !kept.contains(name) {
      unlink("\(path)/\(name)")
    }
  }

  /// Returns the name of the file, which follows from its contents.
  func write(asset bytes: [UInt8]) throws -> String {
    let name = fingerprint(of: bytes) + Self.assetSuffix
    try File.writeAtomically(bytes, to: "\(path)/\(name)", mode: 0o600)
    return name
  }

  func read(asset name: String) throws -> [UInt8] {
    guard !name.contains("/") else { throw Failure("\(name.quoted) is not a file of the state folder") }
    let bytes = try File.read("\(path)/\(name)")
    guard fingerprint(of: bytes) + Self.assetSuffix == name else { throw Failure("\(path)/\(name) is damaged") }
    return bytes
  }

  /// Keeps a copy of `state.json` for a person to look at, and returns its path.
  func setAside() -> String {
    let aside = index + ".damaged"
    unlink(aside)
    if link(index, aside) != 0 { rename(index, aside) }
    return aside
  }
}

/// The length and the FNV-1a hash. It detects accidents, not forgery.
func fingerprint(of bytes: [UInt8]) -> String {
  var hash: UInt64 = 0xCBF2_9CE4_8422_2325
  for byte in bytes { hash = (hash ^ UInt64(byte)) &* 0x100_0000_01B3 }
  return "\(bytes.count)-\(String(hash, radix: 16))"
}
