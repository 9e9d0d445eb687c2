import Content
import Layers
import Lottie
import Memory
import Rasters
import Wire

/// A Lottie file, as JSON or as a `.lottie` archive, and the composition that it describes.
final class LottieFile: LottieUpload {
  /// A worker's stack holds a parser that is this deep. Groups nested as deep as they may be take half of it.
  private static let jsonLimits: JSONLimits = JSONLimits(jsonDepth: 256)
  /// Reading a larger file is a heavy job.
  private static let mostQuickBytes: Int = 256 << 10
  /// So far into a file its first brace is looked for.
  private static let bytesExamined: Int = 256
  /// Those of the format's second version come first.
  private static let animationFolders: [String] = ["a/", "animations/"]
  private static let imageFolders: [String] = ["i/", "images/"]

  let bytes: [UInt8]
  let composition: Composition
  private let memory: Reservation

  /// It belongs on a worker. `name` is for errors.
  init(name: String, bytes: [UInt8], pixelLimit: Int) throws {
    memory = try MemoryBudget.shared.reserve(bytes.count, .lasting, for: "the animation \(name.quoted)")
    self.bytes = bytes
    composition = try Self.composition(name: name, bytes: bytes, pixelLimit: pixelLimit)
  }

  static func recognizes(_ bytes: [UInt8]) -> Bool {
    let start = SourceText(name: "", bytes: Array(bytes.prefix(bytesExamined))).bytes
    return ZipArchive.recognizes(bytes) || start.first { $0 > UInt8(ascii: " ") } == UInt8(ascii: "{")
  }

  static func workload(ofSize size: Int) -> Workload { size > mostQuickBytes ? .heavy : .upload }

  var json: JSON {
    [
      "size": JSON(numbers: [composition.size.width, composition.size.height]),
      "duration": .number(composition.duration),
      "frameRate": .number(composition.frameRate), "markers": JSON(strings: composition.markers.keys.sorted()),
      "warnings": JSON(strings: composition.warnings),
    ]
  }

  static func composition(name: String, bytes: [UInt8], pixelLimit: Int) throws -> Composition {
    do {
      guard recognizes(bytes) else {
        throw LottieError(bytes.isEmpty ? "it is empty" : "it is neither Lottie JSON nor a .lottie archive")
      }
      let archive = ZipArchive.recognizes(bytes) ? try ZipArchive(name: name, bytes: bytes) : nil
      let resources = LottieResources(
        image: { try image(named: $0, $1, pixelLimit: pixelLimit) },
        archivedImage: { file in imageFolders.lazy.compactMap { archive?.files[$0 + file] }.first },
        text: { PreparedText(try TextLayout.withinBudget($0)) })
      return try withJSON(archive.map { try animation(in: $0, name: name) } ?? bytes, name: name) {
        try Composition.read(lottie: $0, name: name, resources: resources)
      }
    } catch let error as LottieError {
      throw RequestError.badAsset(name, error.cause)
    }
  }

  private static func withJSON<Value>(_ bytes: [UInt8], name: String, _ body: (JSON) throws -> Value) throws -> Value {
    let cost = bytes.count + bytes.withUnsafeBytes(JSON.readingCost)
    let memory = try MemoryBudget.shared.reserve(cost, .request, for: "reading the animation \(name.quoted)")
    defer { withExtendedLifetime(memory) {} }
    do {
      return try body(JSONFile(SourceText(name: name, bytes: bytes), limits: jsonLimits).json)
    } catch let error as SourceError {
      throw LottieError(
        "its JSON has a fault in line \(error.line ?? 1), column \(error.column ?? 1): \(error.message)")
    }
  }

  /// The one that the manifest starts with.
  private static func animation(in archive: ZipArchive, name: String) throws -> [UInt8] {
    guard let manifest = archive.files["manifest.json"] else {
      throw LottieError("it is a ZIP archive, but no .lottie file: it has no manifest.json")
    }
    let ids = try withJSON(manifest, name: name) { json in
      ([json["initial"]?["animation"], json["activeAnimationId"]] + (json["animations"]?.array ?? []).map { $0["id"] })
        .compactMap { $0?.string }
    }
    for id in ids {
      for folder in animationFolders { if let animation = archive.files["\(folder)\(id).json"] { return animation } }
    }
    throw LottieError("it holds none of the animations that its manifest.json lists")
  }

  private static func image(named id: String, _ bytes: [UInt8], pixelLimit: Int) throws -> PreparedImage {
    do {
      let image = PreparedImage(try Picture(name: id, bytes: bytes, pixelLimit: pixelLimit))
      image.thumbnailJob?.run()
      return image
    } catch {
      throw LottieError("one of its images is refused: \(error.message)")
    }
  }
}

extension Asset {
  /// Recognises and reads an upload of any kind.
  static func read(name: String, bytes: [UInt8], pixelLimit: Int) throws -> Asset {
    try LottieFile.recognizes(bytes)
      ? .lottie(LottieFile(name: name, bytes: bytes, pixelLimit: pixelLimit))
      : Asset(name: name, bytes: bytes, pixelLimit: pixelLimit)
  }

  /// The queue for `read`.
  static func readingWorkload(of bytes: [UInt8]) -> Workload {
    LottieFile.recognizes(bytes) ? LottieFile.workload(ofSize: bytes.count) : workload(of: bytes)
  }
}
