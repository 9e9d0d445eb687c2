import CGLES
import Geometry
import Platform

/// Draws offscreen on any device, and copies what changed into one of two dumb buffers.
final class CopySwapchain: Swapchain {
  private let canvas: OffscreenBuffer
  private let copier: PixelCopier
  private let whole: PixelRect
  private var back: DumbBuffer
  private var front: DumbBuffer
  /// What the last frame changed, which `back` therefore lacks. Nil before the first.
  private var lastDamage: PixelRect?

  init(card: LinuxCard, context: GLContext, layout: BufferLayout) throws(DisplayError) {
    canvas = try OffscreenBuffer(in: context, width: layout.width, height: layout.height)
    copier = PixelCopier(context: context, format: layout.format, width: layout.width)
    whole = PixelRect(width: layout.width, height: layout.height)
    (back, front) = try DisplayError.wrapping { () throws(SystemError) in
      (try DumbBuffer(card: card, layout: layout), try DumbBuffer(card: card, layout: layout))
    }
  }

  func begin() -> FrameTarget { canvas.target(age: lastDamage == nil ? 0 : 1) }

  func finish(damage: [PixelRect]) -> UInt32 {
    let changed = lastDamage == nil ? whole : damage.reduce(.empty) { $0.union($1) }
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), begin().framebuffer)
    copier.copy(changed.union(lastDamage ?? .empty), to: back.bytes, stride: back.stride)
    lastDamage = changed
    return back.framebuffer.id
  }

  func frameWasShown() { swap(&back, &front) }
}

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
