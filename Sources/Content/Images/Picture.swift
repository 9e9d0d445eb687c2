import Geometry
import Glibc
import Platform
import Synchronization
import Wire

/// A PNG, JPEG or WebP image, upright. It keeps its file, and decodes it at the size that is asked for.
///
/// Its scales are 1/2ⁿ along each axis. Such a level has `ceil(size × scale)` pixels, which cover the image exactly.
public final class Picture: Drawing {
  /// The name of the pixel limit in `info.limits`.
  public static let limitName: String = "imagePixels"
  public static let longestSide: Int = 65_535
  /// Validation keeps the largest level with at most so many pixels, and every smaller level is made from it.
  private static let previewPixels: Int = 2_500_000
  private static let decoders: [any ImageDecoder.Type] = [PNGDecoder.self, JPEGDecoder.self, WebPDecoder.self]
  private static let lastSerial: Atomic<Int> = Atomic(0)

  public let bytes: [UInt8]
  /// In upright pixels.
  public let size: Size
  public let isOpaque: Bool
  private let decoder: any ImageDecoder.Type
  private let header: ImageHeader
  private let previewShift: Int
  private let serial: Int = lastSerial.add(1, ordering: .relaxed).newValue
  /// Held while a level is made, so that two windows of it wait for one decoding.
  private let decoding: Lock<Void> = Lock(())
  private let cachedKeys: Lock<Set<LevelCache.Key>> = Lock([])

  public var extent: Rect { Rect(size: size) }
  public var workload: Workload { Self.workload(of: header) }

  /// Decodes the whole file, so that a fault anywhere in it is found now. `name` is for errors.
  public init(name: String, bytes: [UInt8], pixelLimit: Int) throws(RequestError) {
    guard let decoder = Self.decoder(for: bytes) else {
      throw .badAsset(name, bytes.isEmpty ? "it is empty" : "it is not a PNG, JPEG or WebP image")
    }
    func reading<Value>(_ read: () throws(DecodingFailure) -> Value) throws(RequestError) -> Value {
      do { return try read() } catch {
        throw .badAsset(name, "it is not a readable \(decoder.name) file: \(error.cause)")
      }
    }
    let header = try reading { () throws(DecodingFailure) in try decoder.header(of: bytes) }
    let description = "the image \(name.quoted) of \(header.width)x\(header.height) pixels"
    guard header.width * header.height <= pixelLimit else { throw .limit(Self.limitName, pixelLimit, description) }
    guard min(header.width, header.height) > 0, max(header.width, header.height) <= Self.longestSide else {
      throw .badAsset(
        name, "it is \(header.width)x\(header.height), and a side must have 1 to \(Self.longestSide) pixels")
    }

    var shift = 0
    while header.width.reduced(by: shift) * header.height.reduced(by: shift) > Self.previewPixels { shift += 1 }
    let preview = try reading { () throws(DecodingFailure) in try decoder.decode(bytes, header: header, shift: shift) }
    (self.bytes, self.decoder, self.header, previewShift) = (bytes, decoder, header, shift)
    size = header.orientation.swapsAxes ? Size(header.size.height, header.size.width) : header.size
    isOpaque = !header.hasAlpha || (shift == 0 && preview.isOpaque)
    cache(header.orientation.apply(to: preview), for: .init(picture: serial, shiftX: shift, shiftY: shift))
  }

  deinit { LevelCache.shared.remove(cachedKeys.withLock { $0 }) }

  /// A window that reaches outside the image repeats its edge pixels.
  public func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    let (shiftX, shiftY) = (
      Int(nearest: (-log2(scale.x)).clamped(0, 16)), Int(nearest: (-log2(scale.y)).clamped(0, 16))
    )
    return decoding.withLock { _ in level(shiftX, shiftY) }?.cropped(to: pixels)
      ?? Bitmap(width: pixels.width, height: pixels.height)
  }

  static func recognizes(_ bytes: [UInt8]) -> Bool { decoder(for: bytes) != nil }

  /// What making a picture of these bytes will cost, going by their header.
  static func workload(of bytes: [UInt8]) -> Workload {
    (try? decoder(for: bytes)?.header(of: bytes)).map(workload(of:)) ?? .light
  }

  private static func workload(of header: ImageHeader) -> Workload {
    header.width * header.height > previewPixels ? .heavy : .light
  }

  private static func decoder(for bytes: [UInt8]) -> (any ImageDecoder.Type)? {
    decoders.first { $0.recognizes(bytes) }
  }

  /// A level is always made the same way, whatever is cached, so its pixels never change. Nil if memory ran out.
  private func level(_ shiftX: Int, _ shiftY: Int) -> Bitmap? {
    let key = LevelCache.Key(picture: serial, shiftX: shiftX, shiftY: shiftY)
    if let cached = LevelCache.shared.level(for: key) { return cached }
    let source = min(shiftX, shiftY, previewShift)
    let bitmap =
      if shiftX == source, shiftY == source {
        (try? decoder.decode(bytes, header: header, shift: source)).map(header.orientation.apply)
      } else {
        level(source, source)?.shrunk(
          toWidth: Int(size.width).reduced(by: shiftX), height: Int(size.height).reduced(by: shiftY))
      }
    if let bitmap { cache(bitmap, for: key) }
    return bitmap
  }

  private func cache(_ bitmap: Bitmap, for key: LevelCache.Key) {
    cachedKeys.withLock { _ = $0.insert(key) }
    LevelCache.shared.insert(bitmap, for: key)
  }
}

extension RequestError {
  static func badAsset(_ name: String, _ cause: String) -> RequestError {
    RequestError(.badAsset, "cannot use \(name.quoted): \(cause)")
  }
}
