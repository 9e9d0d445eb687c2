import LaminaClient
import Wire

/// A scene file, and the way to put it on a daemon's screen.
struct SceneFile {
  /// Where the commit that applies a file has its contents.
  static let pathInCommit: [PathStep] = [.key("ops"), .index(0), .key("layer")]

  let path: String
  let file: JSONFile

  init(path: String) throws {
    self.path = path
    file = try Console.readJSON(path)
    guard file.json.object != nil else { throw file.locate(file.json.mismatch("a layer: an object in braces")) }
  }

  /// Uploads what the file needs and applies it. `params` are the commit's. The daemon's refusal gets the line and
  /// column that it is about.
  @discardableResult
  func apply(over connection: Connection, scene: String?, params: JSONObject = [:], assets: inout LocalAssets) throws
    -> JSON
  {
    try assets.upload(for: file.json, from: path.folder, over: connection)
    var params = params
    params["ops"] = [.object(JSONObject(given: ["op": "apply", "scene": scene?.json, "layer": file.json]))]
    return try file.locating(under: Self.pathInCommit) {
      do {
        return try connection.call("commit", params)
      } catch var error as RequestError where error.reason == .noSuchAsset {
        guard largeFiles.contains(where: { error.message.contains($0.quoted) }) else { throw error }
        error.message += "; the file is too large to upload, so copy it into an assets folder of the daemon"
        throw error
      }
    }
  }

  /// The names of the files beside it that the daemon has to read by itself.
  var largeFiles: [String] {
    LocalAssets.sources(in: file.json).filter { FileStamp(path.folder + $0)?.isTooLargeToUpload == true }
  }
}

extension JSONFile {
  /// Runs a request that holds this file's value at `prefix`, and adds the line and column to its refusal. A refusal
  /// whose path leads elsewhere is not about the file, and is passed on unchanged.
  func locating<Result>(under prefix: [PathStep], _ request: () throws -> Result) throws -> Result {
    do {
      return try request()
    } catch var error as RequestError where error.path.starts(with: prefix) || prefix.starts(with: error.path) {
      error.path = Array(error.path.dropFirst(prefix.count))
      throw Failure(locate(error), reason: error.reason)
    }
  }
}

extension String {
  /// The part of a path up to and including the last slash.
  var folder: String { lastIndex(of: "/").map { String(self[...$0]) } ?? "" }

  /// The extension of a path, in lower case and without the dot.
  var fileExtension: String { lastIndex(of: ".").map { self[$0...].dropFirst().lowercased() } ?? "" }
}
