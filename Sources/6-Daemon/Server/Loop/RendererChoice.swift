import Display
import DisplayGL
import RenderCPU
import RenderGL

/// Picks the renderer whenever the display needs new graphics. It lives on the render thread.
final class RendererChoice: GraphicsDriver {
  /// Whether the graphics that were made last are for the GL renderer.
  private(set) var isGL: Bool = false
  private let wanted: Settings.Renderer
  private let renderDevice: String?
  private let log: Log
  private let software = SoftwareDriver(rendererName: CPUBackend.name)

  init(settings: Settings, log: Log) {
    wanted = settings.renderer ?? .auto
    renderDevice = settings.display.renderDevice
    self.log = log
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
    guard wanted == .auto else { return isGL ? try make() : nil }
    guard let gpu = renderDevice ?? GPUSearch.firstDevice() else { return nil }
    do {
      let context = try make()
      guard !GLDriver.isSoftware(renderer: context.rendererName) else {
        throw DisplayError("the only driver is \(context.rendererName), which runs on the CPU")
      }
      // It refuses a driver that lacks something.
      _ = try withExtendedLifetime(context) { try GLBackend() }
      isGL = true
      return context
    } catch {
      log.warning("display", "GLES cannot start on \(gpu), so the CPU renderer draws: \(error)")
      return nil
    }
  }
}
