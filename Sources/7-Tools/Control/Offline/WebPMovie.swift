import CPNG
import CWebPMux

/// Encodes frames into a WebP that loops for ever.
final class WebPMovie {
  static let losslessQuality: Double = 100
  /// For a lossless picture, libwebp takes its `quality` as the effort to spend on compression.
  private static let losslessEffort: Float = 50
  private static let bytesPerPixel: Int32 = 3

  private let encoder: OpaquePointer
  private let fps: Double
  private var config: WebPConfig = WebPConfig()
  private var frameCount: Int = 0

  init(size: (width: Int, height: Int), fps: Double, quality: Double) throws {
    var options = WebPAnimEncoderOptions()
    guard WebPAnimEncoderOptionsInit(&options) != 0, WebPConfigInit(&config) != 0,
      let encoder = WebPAnimEncoderNew(Int32(clamping: size.width), Int32(clamping: size.height), &options)
    else { throw Failure(message: "cannot start a WebP of \(size.width)x\(size.height)") }
    self.encoder = encoder
    self.fps = fps
    let isLossless = quality == Self.losslessQuality
    config.lossless = isLossless ? 1 : 0
    config.quality = isLossless ? Self.losslessEffort : Float(quality)
    // Keeps coloured text crisp.
    config.use_sharp_yuv = 1
  }

  deinit { WebPAnimEncoderDelete(encoder) }

  func add(png: [UInt8]) throws {
    let (pixels, width, height) = try Self.decode(png)
    var picture = WebPPicture()
    WebPPictureInit(&picture)
    defer { WebPPictureFree(&picture) }
    picture.use_argb = 1
    picture.width = width
    picture.height = height
    try require(WebPPictureImportRGB(&picture, pixels, Self.bytesPerPixel * width))
    try require(WebPAnimEncoderAdd(encoder, &picture, milliseconds, &config))
    frameCount += 1
  }

  func finish() throws -> [UInt8] {
    var data = WebPData()
    defer { WebPDataClear(&data) }
    try require(WebPAnimEncoderAdd(encoder, nil, milliseconds, nil))
    try require(WebPAnimEncoderAssemble(encoder, &data))
    return Array(UnsafeBufferPointer(start: data.bytes, count: data.size))
  }

  private var milliseconds: Int32 { Int32(clamping: Int((Double(frameCount) * 1000 / fps).rounded())) }

  private func require(_ succeeded: Int32) throws {
    guard succeeded == 0 else { return }
    throw Failure(message: "cannot encode the WebP: \(String(cString: WebPAnimEncoderGetError(encoder)))")
  }

  private static func decode(_ png: [UInt8]) throws -> (rgb: [UInt8], width: Int32, height: Int32) {
    try png.withUnsafeBytes { bytes in
      // libpng keeps the address of this structure between its calls.
      let image = UnsafeMutablePointer<png_image>.allocate(capacity: 1)
      image.initialize(to: png_image())
      defer {
        png_image_free(image)
        image.deallocate()
      }
      image.pointee.version = png_uint_32(PNG_IMAGE_VERSION)
      let failure = Failure(message: "the daemon's snapshot is not a PNG")
      guard png_image_begin_read_from_memory(image, bytes.baseAddress, bytes.count) != 0 else { throw failure }
      image.pointee.format = PNG_FORMAT_FLAG_COLOR
      let width = Int32(image.pointee.width)
      let height = Int32(image.pointee.height)
      var pixels = [UInt8](repeating: 0, count: Int(bytesPerPixel) * Int(width) * Int(height))
      guard png_image_finish_read(image, nil, &pixels, 0, nil) != 0 else { throw failure }
      return (pixels, width, height)
    }
  }
}
