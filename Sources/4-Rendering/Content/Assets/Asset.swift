import Wire

/// An uploaded file, recognised by its contents.
public enum Asset: Sendable {
  case picture(Picture)
  case lottie(any LottieUpload)
  case font(UploadedFont)
  case video(UploadedVideo)

  /// Reading a larger file is a heavy job, whatever is in it.
  private static let mostQuickBytes: Int = 4 << 20
  /// Such a file holds about as many pixels as make another image heavy.
  private static let mostQuickHEIFBytes: Int = 200 << 10

  /// Reads the whole file, so it belongs on a worker. `name` is for errors.
  public init(name: String, bytes: [UInt8], pixelLimit: Int) throws(RequestError) {
    if Picture.recognizes(bytes) {
      self = .picture(try Picture(name: name, bytes: bytes, pixelLimit: pixelLimit))
    } else if UploadedFont.recognizes(bytes) {
      self = .font(try UploadedFont(name: name, bytes: bytes))
    } else if UploadedVideo.recognizes(bytes) {
      self = .video(try UploadedVideo(name: name, bytes: bytes))
    } else if bytes.isEmpty {
      throw .badAsset(name, "it is empty")
    } else {
      let found = UnsupportedFormat.contrast(for: bytes)
      throw .badAsset(name, "it is neither \(UnsupportedFormat.supportedImages) nor a font\(found)")
    }
  }

  /// The queue for `init` with these bytes, going by their header.
  public static func workload(of bytes: [UInt8]) -> Workload {
    guard bytes.count <= mostQuickBytes else { return .heavy }
    guard !ImageFile.needsDecoderProcess(bytes) else { return bytes.count > mostQuickHEIFBytes ? .heavy : .upload }
    let image = try? ImageFile(name: "", bytes: bytes)
    return image.map(Workload.init(decoding:)) == .heavy ? .heavy : .upload
  }

  /// The file as it was uploaded.
  public var bytes: [UInt8] {
    switch self {
    case .picture(let picture): picture.bytes
    case .lottie(let file): file.bytes
    case .font(let font): font.bytes
    case .video(let video): video.bytes
    }
  }

  /// The result of the `asset` method.
  public var json: JSON {
    switch self {
    case .picture(let picture) where !picture.warnings.isEmpty:
      ["size": JSON(numbers: [picture.size.width, picture.size.height]), "warnings": JSON(strings: picture.warnings)]
    case .picture(let picture): ["size": JSON(numbers: [picture.size.width, picture.size.height])]
    case .lottie(let file): file.json
    case .font(let font): ["family": .string(font.family)]
    case .video: [:]
    }
  }
}

/// A Lottie file. It is read by a module that knows about layers.
public protocol LottieUpload: AnyObject, Sendable {
  var bytes: [UInt8] { get }
  /// The result of the `asset` method.
  var json: JSON { get }
}
