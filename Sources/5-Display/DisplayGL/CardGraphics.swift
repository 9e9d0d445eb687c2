import CDRM
import Display
import Glibc
import Platform

/// Draws straight into a card's buffers where that is possible and fast; otherwise draws offscreen and copies.
final class CardGraphics: Graphics {
  private let card: LinuxCard?
  private let context: GLContext
  /// Nil when frames are copied.
  private let scanoutDevice: GBMDevice?

  init(card: LinuxCard?, renderDevice: String?) throws(DisplayError) {
    self.card = card
    if let renderDevice {
      context = try GBMDevice(renderNode: renderDevice).makeContext()
      scanoutDevice = nil
    } else if let card, let direct = Self.direct(on: card) {
      (context, scanoutDevice) = direct
    } else {
      context = try GLContext.offscreen()
      scanoutDevice = nil
    }
  }

  var rendererName: String { context.rendererName }
  var route: String { scanoutDevice == nil ? "copying each frame" : "scanning out GBM buffers" }
  var canFallBackToCopying: Bool { scanoutDevice != nil }
  var isContextLost: Bool { context.isContextLost }

  func replaceContext() throws(DisplayError) { try context.replaceContext() }

  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain {
    guard let card else { throw DisplayError("there is no card") }
    guard let scanoutDevice, !layout.isCopied else {
      return try CopySwapchain(card: card, context: context, layout: layout)
    }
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

  private static func hasGPU(besides card: LinuxCard) -> Bool {
    let own = drmGetRenderDeviceNameFromFd(card.descriptor)
    defer { free(own) }
    return GPUSearch.renderNodes().contains { $0 != own.map { String(cString: $0) } }
  }
}
