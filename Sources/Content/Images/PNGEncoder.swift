import CPNG

extension Bitmap {
  /// A PNG file of the bitmap as it looks on black, made for speed more than for size. Empty for an empty bitmap.
  public func encodedAsPNG() -> [UInt8] {
    let channels = [UInt8](unsafeUninitializedCapacity: pixels.count * 3) { channels, count in
      for (index, pixel) in pixels.enumerated() {
        channels[index * 3] = UInt8(truncatingIfNeeded: pixel >> 16)
        channels[index * 3 + 1] = UInt8(truncatingIfNeeded: pixel >> 8)
        channels[index * 3 + 2] = UInt8(truncatingIfNeeded: pixel)
      }
      count = pixels.count * 3
    }
    var image = png_image()
    image.version = png_uint_32(PNG_IMAGE_VERSION)
    (image.width, image.height) = (png_uint_32(width), png_uint_32(height))
    (image.format, image.flags) = (PNG_FORMAT_FLAG_COLOR, png_uint_32(PNG_IMAGE_FLAG_FAST))
    // More than deflate makes of noise, with a filter byte for each row and the chunks around it.
    var size = (channels.count + height) * 5 / 4 + 1024
    return [UInt8](unsafeUninitializedCapacity: size) { file, count in
      count = png_image_write_to_memory(&image, file.baseAddress, &size, 0, channels, 0, nil) != 0 ? size : 0
    }
  }
}
