import Content
import Geometry
import Platform
import Scene

/// Draws screens with the current GL context. It lives on the render thread.
public final class Renderer {
  public var options: RenderOptions
  private let device: Device
  private let layout: Layout
  private let tiles: TileCache
  private let painter: Painter
  private var warmer: ShaderWarmer?

  public init(rasters: RasterService, options: RenderOptions = RenderOptions()) throws {
    self.options = options
    device = try Device()
    device.budget = options.textureBudget
    layout = Layout(rasters: rasters)
    tiles = TileCache(device: device, service: rasters)
    painter = Painter(layout: layout, device: device, tiles: tiles)
  }

  deinit { device.close() }

  /// The GL driver's name for itself.
  public var name: String { device.name }
  public var textureBytes: Int { device.textureBytes }

  /// Why something could not be drawn, once.
  public func takeFailure() -> RenderError? { device.failures.popLast() }

  /// Works out what has changed on a screen. False means that the last frame is still right.
  public func prepare(_ screen: Node?, at time: Double, on canvas: Canvas, viewport: Viewport) -> Bool {
    canvas.show(viewport)
    if canvas.screenSerial != screen?.serial {
      canvas.screenSerial = screen?.serial
      screen?.changes.insert(.look)
      canvas.invalidate()
    }
    if let screen { layout.update(screen, at: time, on: canvas) }
    tiles.collectDeliveries()
    if !canvas.incomplete.isEmpty, canvas.deliveries != tiles.service.deliveries {
      canvas.pending.add(canvas.incomplete)
      canvas.incomplete.removeAll()
    }
    if !canvas.pending.isEmpty, options.disabled.contains(.damage) { canvas.invalidate() }
    if canvas.pending.isEmpty { dropUnusedContent() }
    return !canvas.pending.isEmpty
  }

  /// Draws what the target lacks. Call `prepare` first.
  public func draw(_ screen: Node?, on canvas: Canvas, into target: RenderTarget) -> FrameReport {
    warmer?.noteFrame()
    canvas.beginFrame(age: target.age)
    if canvas.incomplete.isEmpty { canvas.deliveries = tiles.service.deliveries }
    let panel = canvas.viewport.pixels
    return drawing {
      for area in canvas.repaint.rects {
        let pass = PassTarget(
          framebuffer: target.framebuffer, frame: panel, isTopDown: target.isTopDown, scissor: area, isOpaque: true)
        draw(screen, viewport: canvas.viewport, area: area, into: pass)
        canvas.incomplete.add(painter.incomplete.intersection(panel))
      }
      return FrameReport(
        layers: painter.layerCount, drawCalls: device.drawCalls, damagePixels: canvas.repaint.area,
        missingContent: painter.missingContent)
    }
  }

  /// The screen upright. It is read from `presented` if that shows it, and else drawn offscreen.
  public func snapshot(
    _ screen: Node?, at time: Double, on canvas: Canvas, viewport: Viewport, presented: RenderTarget?
  ) -> Bitmap {
    let isStale = prepare(screen, at: time, on: canvas, viewport: viewport)
    let panel = viewport.pixels
    var picture = Bitmap(width: panel.width, height: panel.height)
    if viewport.quarterTurns & 1 == 1 { picture = Bitmap(width: panel.height, height: panel.width) }
    func copy(_ area: PixelRect, from framebuffer: UInt32, isTopDown: Bool) {
      let pixels = device.read(framebuffer, width: area.width, height: area.height)
      guard let upright = viewport.turn.inverse else { return }
      let step = Int(upright.row1.x) + Int(upright.row1.y) * picture.width
      for row in 0..<area.height {
        let start = upright.lift(Point(Double(area.minX) + 0.5, Double(area.minY + row) + 0.5))
        let (target, source) = (
          Int(start.x) + Int(start.y) * picture.width, (isTopDown ? row : area.height - 1 - row) * area.width
        )
        for column in 0..<area.width { picture.pixels[target + column * step] = pixels[source + column] | 0xFF00_0000 }
      }
    }
    if let presented, !isStale {
      copy(panel, from: presented.framebuffer, isTopDown: presented.isTopDown)
      return picture
    }
    drawing {
      let side = device.largestTexture
      PixelRect(width: (panel.width + side - 1) / side, height: (panel.height + side - 1) / side).forEachCell {
        column, row in
        let area = PixelRect(x: column * side, y: row * side, width: side, height: side).intersection(panel)
        let surface = device.surfaces.reuse(for: area) ?? device.surfaces.make(for: area)
        let pass = PassTarget(
          framebuffer: surface.framebuffer, frame: surface.frame, isTopDown: true, scissor: nil, isOpaque: true)
        draw(screen, viewport: viewport, area: area, into: pass)
        copy(area, from: surface.framebuffer, isTopDown: true)
      }
    }
    // A snapshot is never refused, so its surface may have gone beyond the budget.
    if !device.hasRoom(for: 0) { device.surfaces.trim() }
    return picture
  }

  /// Starts building likely shader variants in the background. Without it, they are built when first drawn with.
  public func warmUpShaders() { warmer = try? ShaderWarmer() }

  private func draw(_ screen: Node?, viewport: Viewport, area: PixelRect, into pass: PassTarget) {
    layout.stepsLeft = Layout.mostSteps
    painter.tessellator.pixelsLeft = Tessellator.mostPixels
    painter.draw(screen, viewport: viewport, area: area, into: pass)
    if min(layout.stepsLeft, painter.passesLeft, painter.tessellator.pixelsLeft) <= 0 { device.note(.tooMuchWork) }
  }

  @discardableResult private func drawing<Result>(_ body: () -> Result) -> Result {
    (device.budget, device.drawCalls, painter.layerCount) = (options.textureBudget, 0, 0)
    painter.missingContent = 0
    tiles.waits = options.waitsForRasters
    painter.tessellator.usesOcclusion = !options.disabled.contains(.occlusion)
    painter.tessellator.batcher.isEnabled = !options.disabled.contains(.batching)
    tiles.beginFrame()
    let result = body()
    device.surfaces.endFrame(keeping: !options.disabled.contains(.caching))
    dropUnusedContent()
    return result
  }

  private func dropUnusedContent() {
    layout.standIns.dropUnused(at: layout.time)
    ReadyTiles.shared.evictExpired(at: monotonicTime())
  }
}
