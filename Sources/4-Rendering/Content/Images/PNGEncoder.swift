import CPNG

extension Bitmap {
  private static let bytesPerRGBPixel: Int = 3
  /// More than the signature and the chunks around the pixel data take.
  private static let pngChunkBytes: Int = 1024

  /// A PNG file of the bitmap as it looks on black, made for speed more than for size. Empty for an empty bitmap.
  public func encodedAsPNG() -> [UInt8] {
    let channels = [UInt8](unsafeUninitializedCapacity: pixels.count * Self.bytesPerRGBPixel) { channels, count in
      for (index, pixel) in pixels.enumerated() {
        let red = index * Self.bytesPerRGBPixel
        channels[red] = UInt8(truncatingIfNeeded: pixel >> 16)
        channels[red + 1] = UInt8(truncatingIfNeeded: pixel >> 8)
        channels[red + 2] = UInt8(truncatingIfNeeded: pixel)
      }
      count = pixels.count * Self.bytesPerRGBPixel
    }
    var image = png_image()
    image.version = png_uint_32(PNG_IMAGE_VERSION)
    image.width = png_uint_32(width)
    image.height = png_uint_32(height)
    image.format = PNG_FORMAT_FLAG_COLOR
    image.flags = png_uint_32(PNG_IMAGE_FLAG_FAST)
    // Each row has a filter byte, and deflate adds less than a quarter even to noise.
    let filteredBytes = channels.count + height
    var size = filteredBytes + filteredBytes / 4 + Self.pngChunkBytes
    return [UInt8](unsafeUninitializedCapacity: size) { file, count in
      count = png_image_write_to_memory(&image, file.baseAddress, &size, 0, channels, 0, nil) != 0 ? size : 0
    }
  }
}
