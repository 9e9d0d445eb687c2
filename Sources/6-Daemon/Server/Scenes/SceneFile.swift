import Wire

/// A file of `--scene`.
struct SceneFile {
  /// What is remembered of a file once it is applied.
  struct Stamp: Hashable, Sendable {
    let scene: String
    let fingerprint: String
  }

  private let file: JSONFile
  let stamp: Stamp

  /// Reads all the files that the settings name.
  static func all(in settings: Settings) throws -> [SceneFile] {
    try settings.sceneFiles.map { path in
      let source = try SourceText(path: path)
      let file = try JSONFile(source, limits: settings.limits.client.json)
      let stamp = Stamp(scene: file.json["scene"]?.string ?? "main", fingerprint: fingerprint(of: source.bytes))
      return SceneFile(file: file, stamp: stamp)
    }
  }

  /// Applies, all or nothing, the files that are not among the `known` ones, and later files for the same scenes.
  static func apply(_ files: [SceneFile], unless known: Set<Stamp> = [], to host: SceneHost, animated: Bool) throws {
    var scenes: Set<String> = []
    let chosen = files.filter { file in
      if !known.contains(file.stamp) { scenes.insert(file.stamp.scene) }
      return scenes.contains(file.stamp.scene)
    }
    guard !chosen.isEmpty else { return }
    let ops: [JSON] = chosen.map { ["op": "apply", "layer": $0.file.json] }
    do {
      try host.commitNow(["ops": .array(ops), "animation": animated ? .null : false])
    } catch var error as RequestError {
      guard case .index(let index) = error.path.dropFirst().first else { throw error }
      error.path = Array(error.path.dropFirst(3))
      throw chosen[index].file.locate(error)
    }
  }
}
