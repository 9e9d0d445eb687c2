import Layers
import Model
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

  private init(path: String, settings: Settings) throws {
    let source = try SourceText(path: path)
    file = try JSONFile(source, limits: settings.limits.client.json)
    stamp = Stamp(scene: file.json["scene"]?.string ?? Commit.mainScene, fingerprint: fingerprint(of: source.bytes))
  }

  /// Applies the files that the settings name, all or nothing, unless they are `known`. Returns the stamps of all.
  static func applyAll(in settings: Settings, unless known: Set<Stamp> = [], to host: SceneHost, animated: Bool) throws
    -> [Stamp]
  {
    let files = try settings.sceneFiles.map { try SceneFile(path: $0, settings: settings) }
    try apply(changed(among: files, known: known), to: host, animated: animated)
    return files.map(\.stamp)
  }

  /// As `applyAll`, but a bad file is reported and left out. What is known of its scene then stays in force.
  static func applyGood(
    in settings: Settings, unless known: Set<Stamp>, to host: SceneHost, report: (any Error) -> Void
  )
    -> [Stamp]
  {
    var hasFailed = false
    func attempt<Value>(_ body: () throws -> Value) -> Value? {
      do {
        return try body()
      } catch {
        hasFailed = true
        report(error)
        return nil
      }
    }
    let files = settings.sceneFiles.compactMap { path in attempt { try SceneFile(path: path, settings: settings) } }
    let applied = changed(among: files, known: known).filter { file in
      attempt { try apply([file], to: host, animated: false) } != nil
    }
    guard hasFailed else { return files.map(\.stamp) }
    let replacedScenes = Set(applied.map(\.stamp.scene))
    return known.filter { !replacedScenes.contains($0.scene) } + applied.map(\.stamp)
  }

  /// The files that are not known, and later files for the same scenes.
  private static func changed(among files: [SceneFile], known: Set<Stamp>) -> [SceneFile] {
    var scenes: Set<String> = []
    return files.filter { file in
      if !known.contains(file.stamp) { scenes.insert(file.stamp.scene) }
      return scenes.contains(file.stamp.scene)
    }
  }

  private static func apply(_ files: [SceneFile], to host: SceneHost, animated: Bool) throws {
    guard !files.isEmpty else { return }
    do {
      var commit = try host.makeReader().commit(sceneFiles: files.map(\.file.json))
      if !animated { commit.action = Action.none }
      try host.commitNow(commit)
    } catch let failure as ImageFailure {
      let user = files.first { $0.file.json.path(toImage: failure.name) != nil } ?? files[0]
      throw user.file.locate(failure.located(in: user.file.json))
    } catch var error as RequestError {
      // The path of an op's error begins with `ops[N].layer`.
      guard case .index(let index) = error.path.dropFirst().first else { throw error }
      error.path = Array(error.path.dropFirst(3))
      throw files[index].file.locate(error)
    }
  }
}
