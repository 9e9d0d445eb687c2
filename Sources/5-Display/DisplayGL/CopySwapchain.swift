import CGLES
import Display
import Geometry
import Platform

/// Draws offscreen on any device, and copies what changed into one of two dumb buffers.
final class CopySwapchain: Swapchain {
  private let offscreen: OffscreenBuffer
  private let copier: PixelCopier
  private let whole: PixelRect
  private var back: DumbBuffer
  private var front: DumbBuffer
  /// What the last frame changed, which `back` therefore lacks. Nil before the first.
  private var lastDamage: PixelRect?

  init(card: LinuxCard, context: GLContext, layout: BufferLayout) throws(DisplayError) {
    offscreen = try OffscreenBuffer(in: context, width: layout.width, height: layout.height)
    copier = PixelCopier(context: context, format: layout.format, width: layout.width)
    whole = PixelRect(width: layout.width, height: layout.height)
    (back, front) = try DisplayError.wrapping { () throws(SystemError) in
      (try DumbBuffer(card: card, layout: layout), try DumbBuffer(card: card, layout: layout))
    }
  }

  func begin() -> FrameTarget { offscreen.target(age: lastDamage == nil ? 0 : 1) }

  func finish(damage: [PixelRect]) -> UInt32 {
    let changed = lastDamage == nil ? whole : damage.reduce(.empty) { $0.union($1) }
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), begin().framebuffer)
    copier.copy(changed.union(lastDamage ?? .empty), to: back.bytes, stride: back.stride)
    lastDamage = changed
    return back.framebuffer.id
  }

  func frameWasShown() { swap(&back, &front) }
}
