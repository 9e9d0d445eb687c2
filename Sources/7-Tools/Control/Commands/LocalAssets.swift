import Glibc
import LaminaClient
import Platform
import Wire

/// Enough of a file's status to tell that it has been saved again.
struct FileStamp: Equatable {
  /// In base64, a larger file would not fit the default of the limit `messageBytes`.
  static let mostUploadedBytes: Int = 47 << 20

  private let identity: [Int]
  let isTooLargeToUpload: Bool

  /// Nil if there is no regular file.
  init?(_ path: String) {
    var status = stat()
    guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG else { return nil }
    identity = [Int(truncatingIfNeeded: status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec]
    isTooLargeToUpload = status.st_size > Self.mostUploadedBytes
  }
}

/// Uploads the images and fonts that a description needs from the local disk, which the daemon may not be able to read.
struct LocalAssets {
  /// Every file that was looked for, found or not.
  private(set) var paths: Set<String> = []
  private var uploaded: [String: FileStamp] = [:]

  /// An image that is not in `folder` is left to the daemon's own assets. A file is sent again only if it changes.
  mutating func upload(for description: JSON, from folder: String, over connection: Connection) throws {
    let sources = Self.sources(in: description)
    let fonts = Self.fontFiles(for: description, in: folder)
    for name in Self.images(in: description).union(sources).union(fonts).sorted() {
      let path = name.hasPrefix("/") ? name : folder + name
      paths.insert(path)
      guard let stamp = FileStamp(path), stamp != uploaded[path] else { continue }
      if stamp.isTooLargeToUpload, sources.contains(name) { continue }
      try Self.upload(path, as: name, over: connection)
      uploaded[path] = stamp
    }
  }

  @discardableResult
  static func upload(_ path: String, as name: String, over connection: Connection) throws -> JSON {
    do {
      let saved = try File.read(path)
      let bytes = path.fileExtension == "json" ? LottieImages.embedding(in: saved, from: path.folder) : saved
      return try connection.call("asset", ["name": name.json, "data": Base64.encode(bytes).json])
    } catch let error as RequestError {
      throw Failure(SourceError(file: path, message: error.message), reason: error.reason)
    }
  }

  /// Each `contents`, wherever it is, the values of each animation of `contents`, and those of the variables and
  /// items' fields that a `contents` uses.
  static func images(in json: JSON) -> Set<String> { names(of: contents(in: json), in: json) }

  /// The same for each `source` of a Lottie or a video layer.
  static func sources(in json: JSON) -> Set<String> {
    func values(in json: JSON) -> [JSON] { [json["source"]].compactMap(\.self) + json.parts.flatMap(values) }
    return names(of: values(in: json), in: json)
  }

  private static func names(of given: [JSON], in json: JSON) -> Set<String> {
    var values = given
    var names: Set<String> = []
    // A variable may stand for another.
    while case let new = Set(values.compactMap { $0["var"]?.string }).subtracting(names), !new.isEmpty {
      names.formUnion(new)
      values += definitions(of: new, in: json)
    }
    // A video's source may be a list.
    return Set(values.map { $0["default"] ?? $0 }.flatMap { $0.array ?? [$0] }.compactMap(\.string))
  }

  private static func contents(in json: JSON) -> [JSON] {
    var values = [json["contents"]] + (json["contents"]?["output"]?.array ?? [])
    if json["type"] == "transition" { values.append(json["image"]) }
    if json["keyPath"] == "contents" { values += [json["from"], json["to"]] + (json["values"]?.array ?? []) }
    return values.compactMap(\.self) + json.parts.flatMap(contents)
  }

  /// Items can be anywhere, such as in a variable, so any member with one of the names counts.
  private static func definitions(of names: Set<String>, in json: JSON) -> [JSON] {
    names.flatMap { [json[$0], json["variables.\($0)"]] }.compactMap(\.self)
      + json.parts.flatMap { definitions(of: names, in: $0) }
  }

  /// Those that a `font` names. A layer can also name a family, so all the fonts nearby are sent too.
  private static func fontFiles(for description: JSON, in folder: String) -> [String] {
    let fonts = fonts(in: description)
    guard !fonts.isEmpty else { return [] }
    let named = fonts.compactMap(\.string).flatMap { $0.split(separator: ",") }
      .map { $0.split(whereSeparator: " \"'".contains).joined(separator: " ") }
    let nearby = ["", "fonts/"].flatMap { inner in
      ((try? File.names(in: folder + inner + ".")) ?? []).filter { !$0.hasPrefix(".") }.map { inner + $0 }
    }
    return (named + nearby).filter { ["ttf", "otf", "ttc", "woff", "woff2"].contains($0.fileExtension) }
  }

  private static func fonts(in json: JSON) -> [JSON] { [json["font"]].compactMap(\.self) + json.parts.flatMap(fonts) }
}

extension JSON {
  fileprivate var parts: [JSON] { array ?? object?.members.map(\.value) ?? [] }
}
