import Platform
import Wire

/// Exporters often save the images of a Lottie file beside it. The daemon reads no other file, so they are put inside.
enum LottieImages {
  /// The bytes as they are, unless they are Lottie JSON that names images in its folder or below.
  static func embedding(in bytes: [UInt8], from folder: String) -> [UInt8] {
    guard let json = try? JSONFile(SourceText(name: "", bytes: bytes)).json, var file = json.object,
      let assets = json["assets"]?.array
    else { return bytes }
    let embedded = assets.map { embedding(asset: $0, from: folder) }
    guard embedded != assets else { return bytes }
    file["assets"] = .array(embedded)
    return Array(JSON.object(file).text.utf8)
  }

  private static func embedding(asset: JSON, from folder: String) -> JSON {
    guard var members = asset.object, let name = asset["p"]?.string, !name.hasPrefix("data:") else { return asset }
    // A path such as /images/ counts from the file's folder too.
    let steps = "\(asset["u"]?.string ?? "")/\(name)".split(separator: "/")
    let path = folder + steps.joined(separator: "/")
    guard !steps.contains(".."), FileStamp(path) != nil, let image = try? File.read(path) else { return asset }
    members["p"] = .string("data:;base64," + Base64.encode(image))
    return .object(members)
  }
}
