import CGLES
import Display
import Geometry

/// Reads the bound framebuffer into memory of a given pixel format.
final class PixelCopier {
  /// Few enough rows to stay in the cache between being read and being written.
  private static let bandHeight: Int = 64

  private let format: PixelFormat
  private let readsBGRA: Bool
  private let band: UnsafeMutableBufferPointer<UInt32>

  init(context: GLContext, format: PixelFormat, width: Int) {
    self.format = format
    readsBGRA = format != .xbgr8888 && context.has("GL_EXT_read_format_bgra")
    band = .allocate(capacity: width * Self.bandHeight)
  }

  deinit { band.deallocate() }

  func copy(_ rect: PixelRect, to bytes: UnsafeMutableRawBufferPointer, stride: Int) {
    guard !rect.isEmpty else { return }
    for top in Swift.stride(from: rect.minY, to: rect.maxY, by: Self.bandHeight) {
      let height = min(Self.bandHeight, rect.maxY - top)
      glReadPixels(
        GLint(rect.minX), GLint(top), GLsizei(rect.width), GLsizei(height), GLenum(readsBGRA ? GL_BGRA_EXT : GL_RGBA),
        GLenum(GL_UNSIGNED_BYTE), band.baseAddress)
      for row in 0..<height {
        let start = (top + row) * stride + rect.minX * format.bytesPerPixel
        write(
          .init(rebasing: band[row * rect.width..<(row + 1) * rect.width]),
          to: .init(rebasing: bytes[start..<start + rect.width * format.bytesPerPixel]))
      }
    }
  }

  private func write(_ pixels: UnsafeMutableBufferPointer<UInt32>, to row: UnsafeMutableRawBufferPointer) {
    if !readsBGRA, format != .xbgr8888 {
      for (index, pixel) in pixels.enumerated() {
        pixels[index] = pixel & 0xFF00_FF00 | (pixel & 0xFF) << 16 | pixel >> 16 & 0xFF
      }
    }
    guard format == .rgb565 else { return row.copyMemory(from: UnsafeRawBufferPointer(pixels)) }
    for (index, pixel) in pixels.enumerated() {
      let (red, green, blue) = (pixel >> 8 & 0xF800, pixel >> 5 & 0x07E0, pixel >> 3 & 0x001F)
      row.storeBytes(of: UInt16(red | green | blue), toByteOffset: index * 2, as: UInt16.self)
    }
  }
}
