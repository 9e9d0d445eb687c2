import Content
import Geometry
import Live
import Rasters
import Stage

/// Draws screens: it tracks damage, paints what is dirty, and has a backend execute the passes. It lives on the render
/// thread.
public final class Renderer {
  private static let mostHalvings = 5
  /// Halving both sides divides the memory of a drawing by this.
  private static let bytesPerHalving = 4
  /// Halving is only worth it for drawings that take more than one part in this many of the budget.
  private static let partsWorthHalving = 4
  /// A snapshot is drawn in ever smaller squares while memory is short, down to this side.
  private static let leastSnapshotSide = 256

  public var options: RenderOptions
  private let backend: any RenderBackend
  private let budget = FrameBudget()
  private let tracker: DamageTracker
  private let textures: TextureStore
  private let tiles: TileCache
  private let live: LiveTextures
  private let passes: PassRunner
  private let painter: Painter
  private var ceiling = TextureCeiling()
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
    live = LiveTextures(textures: textures, tiles: tiles)
    painter = Painter(tracker: tracker, passes: passes, tiles: tiles, live: live, budget: budget)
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
    if ceiling.expire(at: time) { passes.surfaces.endFrame(keeping: false) }
    if ceiling.bytes == nil, damage.halvings.take() != nil {
      damage.omitsEffects = false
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

  /// Offers the live layers among `nodes` to the hardware planes; `assign` removes what the display refuses. Call it
  /// after `prepare`. It may add damage, and returns whether the planes have changed.
  public func assignPlanes(
    to nodes: [Node], of screen: Node, on damage: OutputDamage, by assign: (inout [Overlay]) -> Void
  ) -> Bool {
    damage.overlays.update(options.disabled.contains(.planes) ? [] : nodes, on: screen, damage: damage, assign: assign)
  }

  /// Draws what the target lacks. Call `prepare` first. `willDraw` is told, before any drawing, which pixels change.
  public func draw(
    _ screen: Node?, on damage: OutputDamage, into target: RenderTarget, willDraw: ([PixelRect]) -> Void = { _ in }
  ) -> FrameReport {
    damage.beginFrame(age: target.age)
    willDraw(damage.repaint.rects)
    if damage.incomplete.isEmpty { damage.deliveries = tiles.service.deliveries }
    let panel = damage.viewport.pixels
    let buffer = Pass.Target(.buffer(target.buffer), frame: panel, isOpaque: true)
    func paint() {
      for area in damage.repaint.rects {
        draw(screen, viewport: damage.viewport, area: area, into: buffer)
        damage.incomplete.add(painter.incomplete.intersection(panel))
      }
    }
    let halvingsBefore = damage.halvings ?? 0
    let omittedEffects = damage.omitsEffects
    var isDrawn = drawFrame(for: damage, paint)
    let isWhole = damage.repaint.contains(panel)
    // Only a whole frame tells what the screen needs.
    while isDrawn, isWhole, (1..<halvingsBefore + 1).contains(tiles.halvings), isFinerAffordable {
      let finer = tiles.halvings - 1
      damage.halvings = finer
      damage.omitsEffects = false
      isDrawn = drawFrame(for: damage, paint)
      if tiles.halvings != finer { break }
    }
    // The rest of the screen is to match what has been drawn coarser.
    let hasChangedQuality = tiles.halvings != halvingsBefore || damage.omitsEffects != omittedEffects
    if !isDrawn || (!isWhole && hasChangedQuality) { damage.invalidate() }
    return FrameReport(
      layers: painter.layerCount, drawCalls: passes.drawCalls, damagePixels: damage.repaint.area,
      missingContent: painter.missingContent, needsRedraw: !damage.dirty.isEmpty)
  }

  /// The screen as it is seen. It is read from `presented` if that shows it, and else drawn offscreen. Nil if the
  /// backend has no memory for that.
  public func snapshot(
    _ screen: Node?, at time: Double, on damage: OutputDamage, viewport: Viewport, presented: RenderTarget?
  ) -> Bitmap? {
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
    var side = passes.largestSurface
    let isDrawn = drawFrame(for: damage) {
      for top in stride(from: 0, to: panel.height, by: side) {
        for left in stride(from: 0, to: panel.width, by: side) {
          let area = PixelRect(x: left, y: top, width: side, height: side).intersection(panel)
          let mark = passes.surfaces.mark
          guard let surface = passes.surfaces.reuse(for: area) ?? passes.surfaces.make(for: area) else {
            side = max(min(side, max(panel.width, panel.height)) / 2, Self.leastSnapshotSide)
            return
          }
          draw(screen, viewport: viewport, area: area, into: surface.target(isOpaque: true))
          copy(area, from: .surface(surface.texture.id))
          passes.surfaces.release(since: mark)
        }
      }
    }
    // The budget never refuses a snapshot, so its surface may have gone beyond it.
    if !textures.hasRoom(for: 0) { passes.surfaces.trim() }
    return isDrawn ? picture : nil
  }

  /// Deletes every texture, to make room for an output's buffers. Later frames make them again.
  public func releaseTextures() {
    passes.surfaces.endFrame(keeping: false)
    live.trim()
    textures.budget = 0
    tiles.beginFrame()
  }

  /// Runs `paint` as a frame. If the backend runs out of memory, that frame is thrown away and painted again within a
  /// lower budget. False if even a frame with no textures fails.
  private func drawFrame(for damage: OutputDamage, _ paint: () -> Void) -> Bool {
    let ceilingBefore = ceiling.bytes
    defer { if let bytes = ceiling.bytes, bytes != ceilingBefore { failures.append(.outOfMemory(budget: bytes)) } }
    while true {
      if let demand = textures.failedAt.take() {
        ceiling.lower(demand: demand, budget: min(options.textureBudget, ceiling.bytes ?? .max), at: tracker.time)
      }
      if ceiling.bytes != nil { damage.halvings = damage.halvings ?? 0 }
      tiles.halvings = damage.halvings ?? 0
      passes.allowsOffscreen = !damage.omitsEffects
      beginFrame()
      paint()
      if textures.failedAt == nil, needsCoarserFrame {
        damage.halvings = tiles.halvings + 1
      } else if textures.failedAt == nil, !damage.omitsEffects, hasNoRoomForContent {
        damage.omitsEffects = true
      } else if textures.failedAt == nil, backend.endFrame() {
        endFrame()
        return true
      } else {
        textures.failedAt = textures.failedAt ?? textures.bytes
      }
      // The passes that were to fill the cached surfaces may not have run.
      passes.surfaces.endFrame(keeping: false)
      live.endFrame()
      live.trim()
      if textures.failedAt != nil, ceiling.bytes == 0 { return false }
    }
  }

  /// Below the limit that commits are checked against, a scene may need many times the budget. Drawing all of it
  /// coarser is then better than leaving nothing for what is painted last.
  private var needsCoarserFrame: Bool {
    ceiling.bytes != nil && textures.hasRefused && tiles.halvings < Self.mostHalvings
      && tiles.reducibleBytes > textures.budget / Self.partsWorthHalving
  }

  private var hasNoRoomForContent: Bool { ceiling.bytes != nil && tiles.hasRefusedTile && painter.missingContent > 0 }

  private var isFinerAffordable: Bool {
    tiles.reducibleBytes * Self.bytesPerHalving <= textures.budget / Self.partsWorthHalving
  }

  private func beginFrame() {
    backend.beginFrame(options: options)
    budget.beginFrame()
    textures.budget = min(options.textureBudget, ceiling.bytes ?? .max)
    textures.hasRefused = false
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
    if budget.isExhausted || painter.rasterizer.isExhausted { note(.tooMuchWork) }
  }

  private func endFrame() {
    live.endFrame()
    if exchange(&live.hasUnreadableBuffer, with: false) { note(.unreadableBuffer) }
    passes.surfaces.endFrame(keeping: !options.disabled.contains(.caching))
    if textures.hasRefused, ceiling.bytes == nil { note(.textureBudget) }
    dropUnusedContent()
  }

  private func dropUnusedContent() {
    live.dropUnused()
    tracker.standIns.dropUnused(at: tracker.time)
    tiles.service.evictExpiredTiles()
  }

  private func note(_ failure: RenderError) {
    if knownFailures.insert(failure).inserted { failures.append(failure) }
  }
}
