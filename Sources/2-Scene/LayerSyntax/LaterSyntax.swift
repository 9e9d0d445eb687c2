import Dates
import Layers
import Wire

extension CommitReader {
  /// Reads the op `later`. `makeCommit` decodes the params of the commit that it holds.
  static func later(_ fields: Fields, scene: String, isRestoring: Bool, makeCommit: (JSON) throws -> Commit) throws
    -> Op
  {
    let key = try fields.required("key", ValueReader.name)
    guard let ops = fields.object["ops"] else {
      throw RequestError(.missingField, "\"ops\" is missing; null cancels a pending commit", path: [.key("ops")])
    }
    guard !ops.isNull else { return .later(scene: scene, key: key, nil) }
    if !isRestoring { try fields.atMostOne(of: "after", "at") }
    let after = try fields.optional("after") { try $0.asDuration() }
    let date = try fields.optional("at") { try $0.asDate() }
    guard after != nil || date != nil else {
      throw RequestError(
        .missingField, "give the seconds \"after\" which it is due, or a date \"at\"", path: [.key("after")])
    }
    var params: JSONObject = ["scene": .string(scene), "ops": ops]
    params["animation"] = fields.object["animation"]
    let commit = isRestoring ? Commit() : try makeCommit(.object(params))
    for (index, op) in commit.ops.enumerated() {
      if case .invalid(let error) = op { throw error.within(.key("ops"), .index(index)) }
    }
    return .later(scene: scene, key: key, Later(after: after, date: date, params: .object(params), commit: commit))
  }
}
