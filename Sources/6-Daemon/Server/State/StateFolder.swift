import Glibc
import Layers
import Platform
import Wire

/// What survives a restart. `Scene` is the params of a commit that brings one back: parsed, or as text.
struct SavedState<Scene: Sendable>: Sendable {
  /// Oldest first.
  var scenes: [Scene] = []
  /// By asset name, the file in the folder that has its bytes.
  var assets: [String: String] = [:]
  /// The assets that are only kept while they are in use.
  var released: [String] = []
  /// The scene files that the scenes already take into account.
  var sceneFiles: [SceneFile.Stamp] = []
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
  func read() throws -> SavedState<JSON>? {
    guard access(index, F_OK) == 0 else { return nil }
    // The scenes were within the limits one commit at a time, which says nothing of their sum.
    let json = try JSON(parsing: File.read(index), limits: JSONLimits(jsonDepth: 8192, jsonValues: .max))
    guard json["version"]?.integer == Self.version else {
      throw Failure("its version is \(json["version"]?.text ?? "missing"), and only \(Self.version) is known")
    }
    let fields = try Fields(json, known: ["version", "scenes", "assets", "released", "sceneFiles"])
    let assets = try fields.required("assets") { try $0.asObject().members.map { ($0.key, try $0.value.asString()) } }
    return SavedState(
      scenes: try fields.required("scenes") { try $0.asList { $0 } }, assets: Dictionary(uniqueKeysWithValues: assets),
      released: try fields.required("released") { try $0.asList { try $0.asString() } },
      sceneFiles: try fields.required("sceneFiles") { try $0.asList(SceneFile.Stamp.init) })
  }

  /// Also deletes the assets that the state no longer names.
  func write(_ state: SavedState<[UInt8]>) throws {
    let head: JSON = [
      "version": JSON(Self.version),
      "sceneFiles": .array(
        state.sceneFiles.map { ["scene": .string($0.scene), "fingerprint": .string($0.fingerprint)] }),
      "assets": .object(JSONObject(state.assets.map { ($0.key, .string($0.value)) })),
      "released": JSON(strings: state.released),
    ]
    var bytes = Array(head.text.utf8.dropLast()) + #","scenes":["#.utf8
    for (index, scene) in state.scenes.enumerated() {
      bytes += (index == 0 ? "\n" : ",\n").utf8
      bytes += scene
    }
    bytes += "]}\n".utf8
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
    try? File.writeAtomically(File.read(index), to: aside, mode: 0o600)
    return aside
  }
}

extension SceneFile.Stamp {
  fileprivate init(_ json: JSON) throws {
    let fields = try Fields(json, known: ["scene", "fingerprint"])
    scene = try fields.required("scene") { try $0.asString() }
    fingerprint = try fields.required("fingerprint") { try $0.asString() }
  }
}

/// The length and a hash. It detects accidents, not forgery.
func fingerprint(of bytes: [UInt8]) -> String {
  var hash: UInt64 = 0
  bytes.withUnsafeBytes { bytes in
    for word in 0..<bytes.count / 8 {
      hash = (hash ^ bytes.loadUnaligned(fromByteOffset: 8 * word, as: UInt64.self).littleEndian).scrambled
    }
    for byte in bytes.suffix(bytes.count % 8) { hash = (hash ^ UInt64(byte)).scrambled }
  }
  return "\(bytes.count)-\(String(hash, radix: 16))"
}
