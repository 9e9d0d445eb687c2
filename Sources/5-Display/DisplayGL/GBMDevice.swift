import CEGL
import CGBM
import Display
import Glibc
import Platform

/// GBM's buffer allocator on a card or a render node.
final class GBMDevice {
  let raw: OpaquePointer
  /// GBM borrows the descriptor.
  private let descriptorOwner: AnyObject

  convenience init(card: LinuxCard) throws(DisplayError) {
    try self.init(descriptor: card.descriptor, owner: card, path: card.path)
  }

  convenience init(renderNode path: String) throws(DisplayError) {
    let file = try DisplayError.wrapping { () throws(SystemError) in try FileDescriptor(opening: path, flags: O_RDWR) }
    try self.init(descriptor: file.raw, owner: file, path: path)
  }

  private init(descriptor: Int32, owner: AnyObject, path: String) throws(DisplayError) {
    guard let raw = gbm_create_device(descriptor) else { throw DisplayError("no GL driver can draw with \(path)") }
    self.raw = raw
    descriptorOwner = owner
  }

  deinit { gbm_device_destroy(raw) }

  func makeContext() throws(DisplayError) -> GLContext {
    try GLContext(
      platform: EGL_PLATFORM_GBM_KHR, native: UnsafeMutableRawPointer(raw), owner: self,
      visuals: PixelFormat.allCases.map(\.fourCC))
  }
}
