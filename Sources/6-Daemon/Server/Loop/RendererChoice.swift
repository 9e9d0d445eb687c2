import Display
import DisplayGL
import RenderCPU
import RenderGL

/// Picks the renderer whenever the display needs new graphics. It lives on the render thread.
final class RendererChoice: GraphicsDriver {
  /// Whether the graphics that were made last are for the GL renderer.
  private(set) var isGL: Bool = false
  /// Why that is so. It completes "because …".
  private(set) var reason: String = ""
  private let wanted: Settings.Renderer
  private let renderDevice: String?
  private let warn: (String) -> Void
  private let software = SoftwareDriver(rendererName: CPUBackend.name)

  init(settings: Settings, warn: @escaping (String) -> Void) {
    wanted = settings.renderer ?? .auto
    renderDevice = settings.display.renderDevice
    self.warn = warn
  }

  func makeGraphics(for card: LinuxCard?, renderDevice: String?) throws(DisplayError) -> any Graphics {
    let graphics = try tryGL { () throws(DisplayError) in
      try GLDriver().makeGraphics(for: card, renderDevice: renderDevice)
    }
    return graphics as? any Graphics ?? software.makeGraphics(for: card, renderDevice: renderDevice)
  }

  func makeHeadlessGraphics() throws(DisplayError) -> any HeadlessGraphics {
    let graphics = try tryGL { () throws(DisplayError) in try GLDriver().makeHeadlessGraphics() }
    return graphics as? any HeadlessGraphics ?? software.makeHeadlessGraphics()
  }

  /// Nil if the CPU renderer is to draw.
  private func tryGL(_ make: () throws(DisplayError) -> any GraphicsContext) throws(DisplayError)
    -> (any GraphicsContext)?
  {
    isGL = wanted == .gles
    reason = "the settings or $LAMINA_RENDERER name it"
    guard wanted == .auto else { return isGL ? try make() : nil }
    reason = "there is no GPU that this user may open"
    guard let gpu = renderDevice ?? GPUSearch.firstDevice() else { return nil }
    do {
      let context = try make()
      guard !GLDriver.isSoftware(renderer: context.rendererName) else {
        throw DisplayError("the only driver is \(context.rendererName), which runs on the CPU")
      }
      // It refuses a driver that lacks something.
      _ = try withExtendedLifetime(context) { try GLBackend() }
      isGL = true
      reason = "\(gpu) is a GPU"
      return context
    } catch {
      reason = "GLES cannot start on \(gpu): \(error)"
      warn("GLES cannot start on \(gpu), so the CPU renderer draws: \(error)")
      return nil
    }
  }
}
