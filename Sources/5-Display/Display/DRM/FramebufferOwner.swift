import CDRM
import Glibc
import Platform

/// A second open file of a card, which owns the framebuffers and nothing else.
///
/// The kernel blanks a framebuffer when the file that added it is closed. If a `DescriptorStore` holds this file, the
/// picture outlasts a crash. The card's first file must not be held: it would stay DRM master, and would keep all of
/// the dead process's GPU memory.
final class FramebufferOwner {
  private let file: FileDescriptor

  var descriptor: Int32 { file.raw }

  /// The card must have a master already, or this file would become it.
  init(cardPath: String) throws(SystemError) { file = try FileDescriptor(opening: cardPath, flags: O_RDWR) }

  /// Runs `body` with this file's handles for buffers that the file `source` has made.
  func withHandles<Value>(
    for planes: [Framebuffer.Plane], of source: Int32, _ body: ([Framebuffer.Plane]) throws(SystemError) -> Value
  ) throws(SystemError) -> Value {
    var shared: [Framebuffer.Plane] = []
    // Several planes can be in one buffer, and then have the same handle.
    defer { for handle in Set(shared.map(\.handle)) { drmCloseBufferHandle(descriptor, handle) } }
    for var plane in planes {
      var dmaBuffer: Int32 = -1
      try systemCall("export a buffer") { drmPrimeHandleToFD(source, plane.handle, UInt32(O_CLOEXEC), &dmaBuffer) }
      defer { close(dmaBuffer) }
      try systemCall("import a buffer") { drmPrimeFDToHandle(descriptor, dmaBuffer, &plane.handle) }
      shared.append(plane)
    }
    return try body(shared)
  }
}
