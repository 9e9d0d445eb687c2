import Geometry
import Memory
import Platform
import Wire

/// An image, upright and in sRGB. It keeps its file, and decodes the part that is asked for at the size asked for.
///
/// The scales of a raster image are 1/2ⁿ along each axis. Such a level has `ceil(size × scale)` pixels, which cover the
/// image exactly. A vector image has every scale, and `Size.pixels(at:)` gives its levels.
public final class Picture: Drawing {
  private enum Pixels {
    /// Locked while pixels are made, so that two windows of a level wait for one decoding.
    case raster(Lock<MipChain>)
    case vector(SVGImage)
  }

  /// The name of the pixel limit in `info.limits`.
  public static let limitName: String = "imagePixels"
  public static let longestSide: Int = 65_535
  /// What a picture takes beside its file.
  private static let overheadBytes: Int = 1024

  public let bytes: [UInt8]
  /// In upright pixels.
  public let size: Size
  public let isOpaque: Bool
  public let workload: Workload
  /// If it has one, the picture's own pixels are those of its first frame.
  public let animation: ImageAnimation?
  /// What the file uses that is not drawn, as clauses about it.
  public let warnings: [String]
  /// Whether making pixels waits for another process.
  public let needsDecoderProcess: Bool
  private let pixels: Pixels
  private let reservation: Reservation

  public var extent: Rect { Rect(size: size) }

  public var isVector: Bool { if case .vector = pixels { true } else { false } }

  /// Whether librsvg is installed. Asking does not load it.
  public static var supportsSVG: Bool { LibRSVG.isInstalled }

  static func recognizes(_ bytes: [UInt8]) -> Bool { ImageFile.recognizes(bytes) || SVGText.recognizes(bytes) }

  /// Decodes the whole file, so that a fault anywhere in it is found now. `name` is for errors.
  public convenience init(name: String, bytes: [UInt8], pixelLimit: Int) throws(RequestError) {
    try self.init(name: name, bytes: bytes, pixelLimit: pixelLimit, cache: .shared)
  }

  /// `reservation` is one that was made for the file before it was read.
  init(
    name: String, bytes: [UInt8], pixelLimit: Int, cache: LevelCache, reservation: Reservation? = nil,
    sizes: MipChain.Sizes = MipChain.Sizes()
  ) throws(RequestError) {
    let reservation = reservation ?? cache.budget.charge()
    try reservation.resize(to: bytes.count + Self.overheadBytes, .lasting, for: "the image \(name.quoted)")
    self.bytes = bytes
    self.reservation = reservation
    if SVGText.recognizes(bytes) {
      let image = try SVGImage(name: name, bytes: bytes, budget: cache.budget)
      size = image.size
      workload = image.workload
      isOpaque = false
      animation = nil
      warnings = image.warnings
      needsDecoderProcess = true
      pixels = .vector(image)
      return
    }
    let file = try ImageFile(name: name, bytes: bytes)
    try Self.checkSize(of: file.header, name: name, pixelLimit: pixelLimit)
    let levels = try MipChain(file, name: name, cache: cache, sizes: sizes)
    var warnings: [String] = []
    let animation = try ImageAnimation.read(file, name: name, budget: cache.budget, warnings: &warnings)
    size = file.bounds.rect.size
    workload = Workload(decoding: file)
    isOpaque = levels.isOpaque && animation?.keepsOpacity != false
    self.animation = animation
    self.warnings = warnings
    needsDecoderProcess = file.needsDecoderProcess
    pixels = .raster(Lock(levels))
  }

  /// A window that reaches outside the image repeats its edge pixels. If `memoryBytes` leaves no room to decode the
  /// window, it is enlarged from a smaller level.
  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    switch self.pixels {
    case .raster(let levels): levels.withLock { $0.pixels(in: pixels, of: MipLevel(nearest: scale)) }
    case .vector(let image): image.pixels(in: pixels, scale: scale)
    }
  }

  private static func checkSize(of header: ImageHeader, name: String, pixelLimit: Int) throws(RequestError) {
    let size = "\(header.width)x\(header.height)"
    guard header.bounds.area <= pixelLimit else {
      throw .limit(limitName, pixelLimit, "the image \(name.quoted) of \(size) pixels")
    }
    guard !header.bounds.isEmpty, max(header.width, header.height) <= longestSide else {
      throw .badAsset(name, "it is \(size), and a side must have 1 to \(longestSide) pixels")
    }
  }
}

extension Workload {
  /// An image within both of these decodes about as quickly as a label is drawn.
  private static let mostLightPixels: Int = 100_000
  private static let mostLightBytes: Int = 512 << 10
  private static let mostImagePixels: Int = 2_500_000

  init(decoding file: ImageFile) {
    if file.bounds.area > Self.mostImagePixels {
      self = .heavy
    } else {
      let isSmall = file.bounds.area <= Self.mostLightPixels && file.bytes.count <= Self.mostLightBytes
      self = isSmall && !file.needsDecoderProcess ? .light : .image
    }
  }
}
