import Geometry

extension PixelRect {
  var transposed: PixelRect { PixelRect(minX: minY, minY: minX, maxX: maxY, maxY: maxX) }
  /// Of a bitmap of this size.
  var byteCount: Int { area * Bitmap.bytesPerPixel }

  /// In coordinates whose origin is the corner of `other`.
  func relative(to other: PixelRect) -> PixelRect {
    PixelRect(x: minX - other.minX, y: minY - other.minY, width: width, height: height)
  }

  /// The pixels of `bounds` that are nearest to those of this rectangle. Neither may be empty, and the result is not.
  func nearestPixels(in bounds: PixelRect) -> PixelRect {
    PixelRect(
      minX: min(max(minX, bounds.minX), bounds.maxX - 1), minY: min(max(minY, bounds.minY), bounds.maxY - 1),
      maxX: max(min(maxX, bounds.maxX), bounds.minX + 1), maxY: max(min(maxY, bounds.maxY), bounds.minY + 1))
  }
}
