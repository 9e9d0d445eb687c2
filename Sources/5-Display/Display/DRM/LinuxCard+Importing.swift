import CDRM
import Glibc
import Live
import Platform

extension LinuxCard {
  func importFramebuffer(of buffer: LiveBuffer) throws(SystemError) -> any ImportedFramebuffer {
    // A file has one handle for a buffer, so closing it in the card's own file would take it from the GL driver too.
    if importingFile == nil { importingFile = try FileDescriptor(opening: path, flags: O_RDWR) }
    let file = importingFile?.raw ?? -1
    var handles = [UInt32](repeating: 0, count: Framebuffer.planeCount)
    var strides = handles
    var offsets = handles
    var modifiers = [UInt64](repeating: 0, count: Framebuffer.planeCount)
    defer { for handle in Set(handles) where handle != 0 { drmCloseBufferHandle(file, handle) } }
    for (index, plane) in buffer.planes.enumerated() {
      try systemCall("import a buffer") { drmPrimeFDToHandle(file, plane.memory.dmaBuf?.raw ?? -1, &handles[index]) }
      strides[index] = UInt32(clamping: plane.stride)
      offsets[index] = UInt32(clamping: plane.offset)
      modifiers[index] = buffer.modifier
    }
    // A card that knows no modifiers takes a buffer without one to be linear.
    let isImplicit =
      buffer.modifier == DMAFormats.implicitModifier
      || (buffer.modifier == DMAFormats.linearModifier && !has(capability: DRM_CAP_ADDFB2_MODIFIERS))
    var id: UInt32 = 0
    let result = drmModeAddFB2WithModifiers(
      file, UInt32(buffer.width), UInt32(buffer.height), buffer.format.rawValue, handles, strides, offsets,
      isImplicit ? nil : modifiers, &id, isImplicit ? 0 : UInt32(DRM_MODE_FB_MODIFIERS))
    try check(result, "add a framebuffer")
    return Framebuffer(id: id, owner: file, card: self)
  }
}

extension Framebuffer: ImportedFramebuffer {}
