import Wire

/// An uploaded file, recognised by its contents.
public enum Asset: Sendable {
  case picture(Picture)
  case font(UploadedFont)

  /// Reads the whole file, so it belongs on a worker. `name` is for errors.
  public init(name: String, bytes: [UInt8], pixelLimit: Int) throws(RequestError) {
    if Picture.recognizes(bytes) {
      self = .picture(try Picture(name: name, bytes: bytes, pixelLimit: pixelLimit))
    } else if UploadedFont.recognizes(bytes) {
      self = .font(try UploadedFont(name: name, bytes: bytes))
    } else if bytes.has("wOF", at: 0) {
      throw .badAsset(name, "it is a WOFF font; convert it to TrueType or OpenType")
    } else {
      throw .badAsset(
        name, bytes.isEmpty ? "it is empty" : "it is neither a PNG, JPEG or WebP image nor a TrueType or OpenType font")
    }
  }

  /// What `init` will cost for these bytes.
  public static func workload(of bytes: [UInt8]) -> Workload {
    bytes.count > 4 << 20 ? .heavy : Picture.workload(of: bytes)
  }

  /// The file as it was uploaded.
  public var bytes: [UInt8] {
    switch self {
    case .picture(let picture): picture.bytes
    case .font(let font): font.bytes
    }
  }

  /// The result of the `asset` method.
  public var json: JSON {
    switch self {
    case .picture(let picture): ["size": JSON(numbers: [picture.size.width, picture.size.height])]
    case .font(let font): ["family": .string(font.family)]
    }
  }
}
