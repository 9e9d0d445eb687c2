import Geometry
import Wire

/// An encoded image whose header has been read. Its levels, windows and pixels are upright.
struct ImageFile: Sendable {
  private static let decoders: [any ImageDecoder.Type] = [
    FirstFrameDecoder<APNGFormat>.self, PNGDecoder.self, JPEGDecoder.self, WebPDecoder.self,
    FirstFrameDecoder<GIFFormat>.self, BMPDecoder.self, AVIFDecoder.self, HEICDecoder.self,
  ]

  let bytes: [UInt8]
  let header: ImageHeader
  private let decoder: any ImageDecoder.Type

  /// `name` is for errors.
  init(name: String, bytes: [UInt8]) throws(RequestError) {
    guard !bytes.isEmpty else { throw .badAsset(name, "it is empty") }
    guard let decoder = Self.decoders.first(where: { $0.recognizes(bytes) }) else {
      throw .badAsset(name, "it is not \(UnsupportedFormat.supportedImages)\(UnsupportedFormat.contrast(for: bytes))")
    }
    self.bytes = bytes
    self.decoder = decoder
    do { header = try decoder.header(of: bytes) } catch { throw error.refusal(of: name, format: decoder.name) }
  }

  static func recognizes(_ bytes: [UInt8]) -> Bool { decoders.contains { $0.recognizes(bytes) } }

  /// Whether even reading the header waits for another process.
  static func needsDecoderProcess(_ bytes: [UInt8]) -> Bool {
    decoders.first { $0.recognizes(bytes) } is any HEIFDecoder.Type
  }

  var format: String { decoder.name }

  /// Nil if the decoded pixels are in sRGB already.
  var colorConversion: ColorConversion? { .from(decoder.colorSpace(of: bytes)) }

  var needsDecoderProcess: Bool { decoder is any HEIFDecoder.Type }
  var bounds: PixelRect { header.orientation.swapsAxes ? header.bounds.transposed : header.bounds }

  /// A window that lies inside the level, or all of the level.
  func decode(_ level: MipLevel, window: PixelRect? = nil) throws(DecodingFailure) -> Bitmap {
    var pixels: Bitmap
    if let window {
      pixels = try decoder.decode(bytes, header: header, level: stored(level), window: stored(window, of: level))
    } else {
      pixels = try decoder.decode(bytes, header: header, level: stored(level))
    }
    // After shrinking, since a photo is seldom shown at its full size.
    colorConversion?.convert(&pixels)
    return header.orientation.apply(to: pixels)
  }

  /// An estimate of the most memory that `decode` holds at once, with its result.
  func bytesToDecode(_ level: MipLevel, window: PixelRect? = nil) -> Int {
    let result = (window ?? level.bounds(of: bounds)).byteCount
    let buffers = window.map {
      decoder.bufferBytes(header: header, level: stored(level), window: stored($0, of: level))
    }
    let whileDecoding = header.workingBytes + header.width * BoxFilter.bytesPerColumn + (buffers ?? 0)
    let whileTurning = header.orientation == .upright ? 0 : result
    return result + max(whileDecoding, whileTurning)
  }

  private func stored(_ level: MipLevel) -> MipLevel { header.orientation.swapsAxes ? level.transposed : level }

  private func stored(_ window: PixelRect, of level: MipLevel) -> PixelRect {
    header.orientation.storedWindow(for: window, in: stored(level).bounds(of: header.bounds))
  }
}

extension DecodingFailure {
  func refusal(of name: String, format: String) -> RequestError {
    switch self {
    case .outOfMemory: RequestError(.limitExceeded, "there is not enough memory to decode the image \(name.quoted)")
    case .unreadable(let cause): .badAsset(name, "it is not a readable \(format) file: \(cause)")
    case .missingPackage(let package): .badAsset(name, "\(format) files need the package \(package); install it")
    case .noProcess(let error): RequestError(.limitExceeded, "cannot use \(name.quoted): \(error)")
    case .tooSlow(let seconds): .badAsset(name, "this \(format) file takes more than \(Int(seconds)) s to decode")
    case .crashed(let bytes):
      .badAsset(name, "this \(format) file is damaged, or needs more than \(bytes >> 20) MiB to decode")
    }
  }
}
