import Geometry
import Memory
import Platform
import Wire

/// A PNG, JPEG or WebP image, upright. It keeps its file, and decodes the part that is asked for at the size asked for.
///
/// Its scales are 1/2ⁿ along each axis. Such a level has `ceil(size × scale)` pixels, which cover the image exactly.
public final class Picture: Drawing {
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
  /// Locked while pixels are made, so that two windows of a level wait for one decoding.
  private let levels: Lock<MipChain>
  private let reservation: Reservation

  public var extent: Rect { Rect(size: size) }

  /// Decodes the whole file, so that a fault anywhere in it is found now. `name` is for errors.
  public convenience init(name: String, bytes: [UInt8], pixelLimit: Int) throws(RequestError) {
    try self.init(name: name, bytes: bytes, pixelLimit: pixelLimit, cache: .shared)
  }

  /// `reservation` is one that was made for the file before it was read.
  init(
    name: String, bytes: [UInt8], pixelLimit: Int, cache: LevelCache, reservation: Reservation? = nil,
    sizes: MipChain.Sizes = MipChain.Sizes()
  ) throws(RequestError) {
    let file = try ImageFile(name: name, bytes: bytes)
    try Self.checkSize(of: file.header, name: name, pixelLimit: pixelLimit)
    let reservation = reservation ?? cache.budget.charge()
    try reservation.resize(to: bytes.count + Self.overheadBytes, .lasting, for: "the image \(name.quoted)")
    let levels = try MipChain(file, name: name, cache: cache, sizes: sizes)
    self.bytes = bytes
    self.reservation = reservation
    size = file.bounds.rect.size
    workload = Workload(decoding: file)
    isOpaque = levels.isOpaque
    self.levels = Lock(levels)
  }

  /// A window that reaches outside the image repeats its edge pixels. If `memoryBytes` leaves no room to decode the
  /// window, it is enlarged from a smaller level.
  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    levels.withLock { $0.pixels(in: pixels, of: MipLevel(nearest: scale)) }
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
      self = file.bounds.area <= Self.mostLightPixels && file.bytes.count <= Self.mostLightBytes ? .light : .image
    }
  }
}
