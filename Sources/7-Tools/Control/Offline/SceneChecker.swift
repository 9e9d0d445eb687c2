import LaminaClient
import Wire

/// Finds all the errors of a scene file. The daemon reports one at a time, so the part at fault is left out and the
/// file is applied again, until it is accepted.
struct SceneChecker {
  private static let mostErrors: Int = 100
  /// The members of a description that hold further descriptions, and those whose entries stand each for itself.
  private static let layerMembers: Set<PathStep> = [.key("mask"), .key("template")]
  private static let collections: Set<PathStep> = Set(
    ["animations", "actions", "behaviors", "items", "variables"].map(PathStep.key))

  private let file: SceneFile
  /// Paths in the file as it is written.
  private var omitted: Set<[PathStep]> = []

  /// Returns them in the order of the file.
  static func errors(in file: SceneFile, over connection: Connection, scene: String?) throws -> [Failure] {
    var assets = LocalAssets()
    var failures: [Failure] = []
    try assets.upload(for: file.file.json, from: file.path.folder, over: connection)
    var checker = SceneChecker(file: file)
    while failures.count < mostErrors {
      guard var error = try checker.firstError(over: connection, scene: scene) else { break }
      error.path = checker.originalPath(of: error.path)
      failures.append(Failure(file.file.locate(error), reason: error.reason))
      // What is left of a file that is too large would be no guide to its other errors.
      guard error.reason != .limitExceeded, checker.omit(at: error.path) else { break }
    }
    return failures.sorted {
      ($0.source?.line ?? 0, $0.source?.column ?? 0) < ($1.source?.line ?? 0, $1.source?.column ?? 0)
    }
  }

  private func firstError(over connection: Connection, scene: String?) throws -> RequestError? {
    let op = JSONObject(given: ["op": "apply", "scene": scene?.json, "layer": pruned(file.file.json, at: [])])
    do {
      try connection.call("commit", ["animation": false, "ops": [.object(op)]])
      return nil
    } catch var error as RequestError
      where error.path.starts(with: SceneFile.pathInCommit) || SceneFile.pathInCommit.starts(with: error.path)
    {
      error.path = Array(error.path.dropFirst(SceneFile.pathInCommit.count))
      return error
    }
  }

  private func pruned(_ json: JSON, at path: [PathStep]) -> JSON {
    guard omitted.contains(where: { $0.starts(with: path) }) else { return json }
    func part(_ step: PathStep, _ value: JSON) -> JSON? {
      omitted.contains(path + [step]) ? nil : pruned(value, at: path + [step])
    }
    if let list = json.array { return .array(list.indices.compactMap { part(.index($0), list[$0]) }) }
    guard let members = json.object?.members else { return json }
    return .object(JSONObject(members.compactMap { key, value in part(.key(key), value).map { (key, $0) } }))
  }

  /// Leaving an entry out of a list changes the indices of those after it.
  private func originalPath(of prunedPath: [PathStep]) -> [PathStep] {
    prunedPath.reduce(into: []) { path, step in
      guard case .index(var index) = step else { return path.append(step) }
      let gaps = omitted.filter { $0.dropLast() == path[...] }.compactMap { gap -> Int? in
        if case .index(let index) = gap.last { index } else { nil }
      }
      for gap in gaps.sorted() where gap <= index { index += 1 }
      path.append(.index(index))
    }
  }

  /// Leaves out the smallest part around `path` that the rest can do without. Returns false if there is none.
  private mutating func omit(at path: [PathStep]) -> Bool {
    var layer = file.file.json
    var start = 0
    // Descends to the description that holds the error.
    while start + 1 < path.count {
      if case .key(let key) = path[start], Self.layerMembers.contains(path[start]), let inner = layer[key] {
        layer = inner
        start += 1
      } else if path[start] == .key("sublayers"), start + 2 < path.count, case .index(let index) = path[start + 1],
        let list = layer["sublayers"]?.array, list.indices.contains(index)
      {
        layer = list[index]
        start += 2
      } else {
        break
      }
    }
    guard start < path.count else { return false }
    let count = omitted.count
    let isEntry = Self.collections.contains(path[start]) || path[start] == .key("sublayers")
    omitted.insert(Array(path.prefix(start + (isEntry ? 2 : 1))))
    // Without its type, a layer would be refused for each property that only that type has.
    if path[start] == .key("type") {
      for (key, _) in layer.object?.members ?? [] where !["id", "sublayers", "mask", "variables"].contains(key) {
        omitted.insert(path.prefix(start) + [.key(key)])
      }
    }
    return omitted.count > count
  }
}
