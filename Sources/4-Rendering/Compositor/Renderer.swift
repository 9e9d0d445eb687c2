import Content
import Geometry
import Rasters
import Stage

/// Draws screens: it tracks damage, paints what is dirty, and has a backend execute the passes. It lives on the render
/// thread.
public final class Renderer {
  public var options: RenderOptions
  private let backend: any RenderBackend
  private let budget = FrameBudget()
  private let tracker: DamageTracker
  private let textures: TextureStore
  private let tiles: TileCache
  private let passes: PassRunner
  private let painter: Painter
  private var failures: [RenderError] = []
  private var knownFailures: Set<RenderError> = []

  public init(backend: any RenderBackend, rasters: RasterService, options: RenderOptions = RenderOptions()) {
    self.backend = backend
    self.options = options
    tracker = DamageTracker(rasters: rasters, budget: budget)
    textures = TextureStore(backend: backend, budget: options.textureBudget)
    let surfaces = SurfacePool(textures: textures)
    tiles = TileCache(textures: textures, surfaces: surfaces, service: rasters)
    passes = PassRunner(backend: backend, surfaces: surfaces, tiles: tiles, budget: budget)
    painter = Painter(tracker: tracker, passes: passes, tiles: tiles, budget: budget)
  }

  public var name: String { backend.name }
  public var textureBytes: Int { textures.bytes }

  /// Why something could not be drawn. Each reason comes once.
  public func takeFailure() -> RenderError? {
    while let failure = backend.takeFailure() { note(failure) }
    return failures.popLast()
  }

  /// Works out what has changed on a screen. False means that the last frame is still right.
  public func prepare(_ screen: Node?, at time: Double, on damage: OutputDamage, viewport: Viewport) -> Bool {
    damage.show(viewport)
    if damage.screenSerial != screen?.serial {
      damage.screenSerial = screen?.serial
      screen?.changes.insert(.appearance)
      damage.invalidate()
    }
    if let screen { tracker.update(screen, at: time, on: damage) }
    tiles.collectDeliveries()
    if !damage.incomplete.isEmpty, damage.deliveries != tiles.service.deliveries {
      damage.dirty.add(damage.incomplete)
      damage.incomplete.removeAll()
    }
    guard !damage.dirty.isEmpty else {
      dropUnusedContent()
      return false
    }
    if options.disabled.contains(.damage) { damage.invalidate() }
    return true
  }

  /// Draws what the target lacks. Call `prepare` first.
  public func draw(_ screen: Node?, on damage: OutputDamage, into target: RenderTarget) -> FrameReport {
    damage.beginFrame(age: target.age)
    if damage.incomplete.isEmpty { damage.deliveries = tiles.service.deliveries }
    let panel = damage.viewport.pixels
    let buffer = Pass.Target(.buffer(target.buffer), frame: panel, isOpaque: true)
    beginFrame()
    for area in damage.repaint.rects {
      draw(screen, viewport: damage.viewport, area: area, into: buffer)
      damage.incomplete.add(painter.incomplete.intersection(panel))
    }
    endFrame()
    return FrameReport(
      layers: painter.layerCount, drawCalls: passes.drawCalls, damagePixels: damage.repaint.area,
      missingContent: painter.missingContent)
  }

  /// The screen as it is seen. It is read from `presented` if that shows it, and else drawn offscreen.
  public func snapshot(
    _ screen: Node?, at time: Double, on damage: OutputDamage, viewport: Viewport, presented: RenderTarget?
  ) -> Bitmap {
    let isStale = prepare(screen, at: time, on: damage, viewport: viewport)
    let panel = viewport.pixels
    var picture = viewport.makePicture()
    func copy(_ area: PixelRect, from destination: Pass.Destination) {
      viewport.copy(backend.read(destination, width: area.width, height: area.height), showing: area, into: &picture)
    }
    if let presented, !isStale {
      copy(panel, from: .buffer(presented.buffer))
      return picture
    }
    beginFrame()
    let side = passes.largestSurface
    for top in stride(from: 0, to: panel.height, by: side) {
      for left in stride(from: 0, to: panel.width, by: side) {
        let area = PixelRect(x: left, y: top, width: side, height: side).intersection(panel)
        let surface = passes.surfaces.reuse(for: area) ?? passes.surfaces.make(for: area)
        draw(screen, viewport: viewport, area: area, into: surface.target(isOpaque: true))
        copy(area, from: .surface(surface.texture.id))
      }
    }
    endFrame()
    // A snapshot is never refused, so its surface may have gone beyond the budget.
    if !textures.hasRoom(for: 0) { passes.surfaces.trim() }
    return picture
  }

  private func beginFrame() {
    backend.beginFrame(options: options)
    budget.beginFrame()
    textures.budget = options.textureBudget
    tiles.waits = options.waitsForRasters
    tiles.beginFrame()
    passes.drawCalls = 0
    passes.visibility.usesOcclusion = !options.disabled.contains(.occlusion)
    painter.beginFrame()
  }

  private func draw(_ screen: Node?, viewport: Viewport, area: PixelRect, into target: Pass.Target) {
    budget.beginWalk()
    passes.run(area, whole: viewport.pixels, into: target) { clip in
      painter.paint(screen: screen, viewport: viewport, clip: clip)
    }
    if budget.isExhausted { note(.tooMuchWork) }
  }

  private func endFrame() {
    passes.surfaces.endFrame(keeping: !options.disabled.contains(.caching))
    if textures.hasRefused { note(.textureBudget) }
    textures.hasRefused = false
    dropUnusedContent()
  }

  private func dropUnusedContent() {
    tracker.standIns.dropUnused(at: tracker.time)
    tiles.service.evictExpiredTiles()
  }

  private func note(_ failure: RenderError) {
    if knownFailures.insert(failure).inserted { failures.append(failure) }
  }
}
