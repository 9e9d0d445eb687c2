import CDRM
import CEGL
import CGBM
import Glibc
import Platform

/// Draws straight into a card's buffers where that is possible and fast; otherwise draws offscreen and copies.
final class CardGraphics: Graphics {
  private let card: LinuxCard?
  private let context: GLContext
  /// Nil when frames are copied.
  private let scanoutDevice: GBMDevice?

  /// With no card there is a context to draw snapshots with, and no swapchain.
  init(card: LinuxCard?, renderDevice: String?) throws(DisplayError) {
    self.card = card
    if let renderDevice {
      (context, scanoutDevice) = (try GBMDevice(renderNode: renderDevice).makeContext(), nil)
    } else if let card, let direct = Self.direct(on: card) {
      (context, scanoutDevice) = direct
    } else {
      (context, scanoutDevice) = (try GLContext.offscreen(), nil)
    }
  }

  var rendererName: String { context.rendererName }
  var route: String { scanoutDevice == nil ? "copying each frame" : "scanning out GBM buffers" }
  var isContextLost: Bool { context.isLost }

  func replaceContext() throws(DisplayError) { try context.replace() }

  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain {
    guard let card else { throw DisplayError("there is no card") }
    guard let scanoutDevice else { return try CopySwapchain(card: card, context: context, layout: layout) }
    return try GBMSwapchain(card: card, device: scanoutDevice, context: context, layout: layout)
  }

  /// Mesa itself pairs most display controllers with their board's GPU. Where it falls back to software, copying is
  /// faster if there is a GPU after all, or if the card's memory is slow to read, as blending must.
  private static func direct(on card: LinuxCard) -> (GLContext, GBMDevice)? {
    guard environmentVariable("LAMINA_DRM_COPY") == nil, let device = try? GBMDevice(card: card),
      let context = try? device.makeContext()
    else { return nil }
    if context.isSoftware, card.has(capability: DRM_CAP_DUMB_PREFER_SHADOW) || hasGPU(besides: card) { return nil }
    return (context, device)
  }

  /// By the kernel's word, since starting a second driver to find out would double the time to the first frame.
  private static func hasGPU(besides card: LinuxCard) -> Bool {
    let own = drmGetRenderDeviceNameFromFd(card.descriptor)
    defer { free(own) }
    let nodes = ((try? File.names(in: "/dev/dri")) ?? []).filter { $0.hasPrefix("renderD") }.map { "/dev/dri/" + $0 }
    return nodes.contains { path in
      guard path != own.map({ String(cString: $0) }), let node = try? FileDescriptor(opening: path, flags: O_RDWR),
        let version = withExtendedLifetime(node, { drmGetVersion(node.raw) })
      else { return false }
      defer { drmFreeVersion(version) }
      return String(cString: version.pointee.name) != "vgem"
    }
  }
}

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
