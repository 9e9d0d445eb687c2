import Glibc
import LaminaClient
import Platform
import Wire

extension Command {
  static let importLottie: Command = Command(
    "import", "FILE", "print a Lottie file as a scene file; needs no running daemon", options: [.images],
    example: "logo.json > logo-scene.json"
  ) { invocation in
    let path = invocation.operands[0]
    let daemon = try PrivateDaemon(showing: [], size: sizeForChecking, invocation)
    try LocalAssets.upload(path, as: path, over: daemon.connection)
    let result = try daemon.connection.call("import", ["name": path.json])
    let stem = path.dropFirst(path.folder.count).prefix { $0 != "." }
    var files: [String: String] = [:]
    for (number, (name, data)) in (result["images"]?.object?.members ?? []).enumerated() {
      let folder = invocation[.images] ?? "images"
      files[name] = try save(image: Base64.decode(data.asString()), in: folder, stem: "\(stem)-\(number + 1)")
    }
    daemon.finish()
    let scene = (result["layer"] ?? .null).renamingImages(files)
    try invocation.show(scene) { scene.prettyText }
  }

  /// Returns its path. It replaces no other file.
  private static func save(image bytes: [UInt8], in folder: String, stem: String) throws -> String {
    let endings: [(start: [UInt8], ending: String)] = [
      ([0x89], "png"), ([0xff], "jpg"), (Array("RIFF".utf8), "webp"), (Array("GIF".utf8), "gif"),
      (Array("<".utf8), "svg"),
    ]
    let path = "\(folder)/\(stem).\(endings.first { bytes.starts(with: $0.start) }?.ending ?? "image")"
    guard (try? File.read(path)) ?? bytes == bytes else {
      throw Failure(message: "\(path.printable) exists and holds another image; name another folder with --images")
    }
    mkdir(folder, S_IRWXU | S_IRWXG | S_IRWXO)
    try Console.save(bytes, to: path)
    Console.note("saved \(path.printable)")
    return path
  }
}

extension Option {
  fileprivate static let images: Option = Option("images", "DIR", "where to save the file's images; by default images")
}

extension JSON {
  fileprivate func renamingImages(_ names: [String: String]) -> JSON {
    if let array { return .array(array.map { $0.renamingImages(names) }) }
    guard let object, !names.isEmpty else { return self }
    return .object(
      JSONObject(
        object.members.map { key, value in
          (
            key,
            key == "contents"
              ? value.string.flatMap { names[$0] }.map(JSON.string) ?? value : value.renamingImages(names)
          )
        }))
  }
}
