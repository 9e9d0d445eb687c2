import LaminaClient
import Platform
import Wire

/// Nobody looks at the picture, so a small one saves time.
let sizeForChecking: (width: Int, height: Int) = (64, 64)

extension Command {
  static let apply: Command = Command(
    "apply", "FILE", "show a scene file, with the images and fonts beside it",
    options: [.watch] + Option.animation + Option.transaction, example: "menu.json --watch --spring"
  ) { invocation in
    if invocation.has(.watch) { return try Watcher(invocation).run() }
    let file = try SceneFile(path: invocation.operands[0])
    var assets = LocalAssets()
    let params = try invocation.commitParams()
    let result = try file.apply(over: invocation.connect(), scene: invocation[.scene], params: params, assets: &assets)
    try invocation.show(commitResult: result)
    if file.file.json["transient"] == true, !invocation.has(.wait) {
      Console.note("laminactl: the scene is transient, so it ends with this command; --watch keeps it")
    }
  }

  static let check: Command = Command(
    "check", "FILE...", "list the errors of scene files; needs no running daemon", options: [.assets]
  ) { invocation in
    var isValid = true
    for path in invocation.operands {
      do {
        let file = try SceneFile(path: path)
        let daemon = try PrivateDaemon(showing: [], checking: file, size: sizeForChecking, invocation)
        let errors = try SceneChecker.errors(in: file, over: daemon.connection, scene: invocation[.scene])
        guard errors.isEmpty else {
          errors.forEach(invocation.complain)
          isValid = false
          continue
        }
        daemon.finish()
        try invocation.show(["file": path.json, "valid": true]) { "\(path.printable): valid" }
      } catch {
        invocation.complain(about: error)
        isValid = false
      }
    }
    if !isValid { throw AlreadyReported(status: .failure) }
  }

  static let dump: Command = Command("dump", "[ID]", "print a scene, or part of one, as a file for `apply`") {
    let layer = try $0.call("dump", JSONObject(given: ["id": $0.operand(0)?.json]))["layer"] ?? .null
    try $0.show(layer) { layer.prettyText }
  }

  static let schema: Command = Command("schema", "", "print the JSON Schema of scene files, for editors") {
    let schema = try $0.call("schema")
    try $0.show(schema) { schema.prettyText }
  }

  static let commit: Command = Command(
    "commit", "FILE", "make the changes in a list of ops, all in one frame",
    options: Option.animation + Option.transaction, example: "- < ops.json"
  ) { invocation in
    let path = invocation.operands[0]
    let file = try Console.readJSON(path)
    var params = try invocation.commitParams()
    params["ops"] = file.json
    let connection = try invocation.connect()
    var assets = LocalAssets()
    try assets.upload(for: file.json, from: path.folder, over: connection)
    let result = try file.locating(under: [.key("ops")]) { try invocation.call("commit", params, over: connection) }
    try invocation.show(commitResult: result)
  }

  static let asset: Command = Command(
    "asset", "NAME [FILE]", "upload an image, a font or another file under a name", options: [.release],
    example: "logo logo@2x.png"
  ) { invocation in
    let name = invocation.operands[0]
    guard invocation.has(.release) == (invocation.operand(1) == nil) else {
      throw Failure.usage("give either a FILE to upload or --release")
    }
    guard let path = invocation.operand(1) else {
      return try invocation.show(invocation.call("asset", ["name": name.json, "data": .null]))
    }
    let result = try LocalAssets.upload(path, as: name, over: invocation.connect())
    invocation.passOnWarnings(of: result)
    try invocation.show(result) { result["size"]?.dimensions ?? result.brief("family") }
  }
}

extension Option {
  fileprivate static let watch: Option = Option("watch", "apply it again whenever it, or an image or font, is saved")
  fileprivate static let release: Option = Option("release", "release the asset, so that its memory can be freed")
}
