import Wire

/// The contents of `state.json`. What is small is in it, and what is large is in files that it names, so that a change
/// rewrites little. `Inline` is a part of it: parsed, or as text.
struct StateIndex<Inline: Sendable>: Sendable {
  enum Part: Sendable {
    case inline(Inline)
    case file(String)
  }

  /// Oldest first. Each is the params of a commit that brings the scene back.
  var scenes: [(name: String, part: Part)] = []
  /// An `AssetList`.
  var assets: Part
  /// The scene files that the scenes already take into account.
  var sceneFiles: [SceneFile.Stamp] = []

  private static var version: Int { 1 }
}

/// The uploads in the saved state.
struct AssetList: Sendable {
  /// By asset name, the file that has its bytes.
  var files: [String: String] = [:]
  /// The assets that are only kept while they are in use.
  var released: [String] = []
}

extension StateIndex<JSON> {
  init(_ json: JSON) throws {
    guard json["version"]?.integer == Self.version else {
      throw Failure("its version is \(json["version"]?.text ?? "missing"), and only \(Self.version) is known")
    }
    let fields = try Fields(json, known: ["version", "scenes", "assets", "released", "assetsFile", "sceneFiles"])
    scenes = try fields.required("scenes") { list in
      try list.asList { ($0["scene"]?.string ?? "", $0["file"]?.string.map(Part.file) ?? .inline($0)) }
    }
    assets = try fields.optional("assetsFile") { .file(try $0.asString()) } ?? .inline(json)
    sceneFiles = try fields.required("sceneFiles") { try $0.asList(SceneFile.Stamp.init) }
  }
}

extension StateIndex<[UInt8]> {
  var text: [UInt8] {
    let stamps: [JSON] = sceneFiles.map { ["scene": .string($0.scene), "fingerprint": .string($0.fingerprint)] }
    var text = Array(#"{"version":\#(Self.version),"sceneFiles":\#(JSON.array(stamps).text),"#.utf8)
    switch assets {
    // Without its braces, since its members are those of the index.
    case .inline(let list): text += list.dropFirst().dropLast()
    case .file(let file): text += #""assetsFile":\#(JSON.string(file).text)"#.utf8
    }
    text += #","scenes":["#.utf8
    for (index, scene) in scenes.enumerated() {
      text += (index == 0 ? "\n" : ",\n").utf8
      switch scene.part {
      case .inline(let params): text += params
      case .file(let file): JSON.object(["scene": .string(scene.name), "file": .string(file)]).write(to: &text)
      }
    }
    return text + "]}\n".utf8
  }
}

extension StateIndex.Part {
  var file: String? { if case .file(let name) = self { name } else { nil } }
}

extension AssetList {
  /// Reads its members from an object that may have others.
  init(_ json: JSON) throws {
    let fields = try Fields(json, known: json.asObject().members.map(\.key))
    let pairs = try fields.required("assets") { try $0.asObject().members.map { ($0.key, try $0.value.asString()) } }
    files = Dictionary(uniqueKeysWithValues: pairs)
    released = try fields.required("released") { try $0.asList { try $0.asString() } }
  }

  /// Sorted, so that an equal list has an equal text.
  var text: [UInt8] {
    let members = files.sorted { $0.key < $1.key }.map { ($0.key, JSON.string($0.value)) }
    var text: [UInt8] = []
    JSON.object(["assets": .object(JSONObject(members)), "released": JSON(strings: released.sorted())]).write(to: &text)
    return text
  }
}

extension SceneFile.Stamp {
  fileprivate init(_ json: JSON) throws {
    let fields = try Fields(json, known: ["scene", "fingerprint"])
    scene = try fields.required("scene") { try $0.asString() }
    fingerprint = try fields.required("fingerprint") { try $0.asString() }
  }
}
