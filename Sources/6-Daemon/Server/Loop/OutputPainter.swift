import Compositor
import Content
import Display
import Engine
import Geometry
import KernelRecords
import Layers
import Live
import Rasters
import RenderCPU
import RenderGL
import Stage

/// The renderer, and what it remembers of each output.
final class OutputPainter: FramePainter {
  private let choice: RendererChoice
  private let rasters: RasterService
  private let isManual: Bool
  private var options = RenderOptions()
  private var glBackend: GLBackend?
  private var cpuBackend: CPUBackend?
  private var renderer: Renderer?
  private var damages: [OutputDamage] = []
  private var planeCandidates: [Node] = []
  private var hasDrawn = false

  init(settings: Settings, choice: RendererChoice, rasters: RasterService) throws {
    self.choice = choice
    self.rasters = rasters
    isManual = settings.clock == .manual
    // Nothing may be missing from the first frame, nor from any frame of a manual clock.
    options.waitsForRasters = true
    configure(settings.engine)
    try acquireGraphics()
  }

  var textureBytes: Int { renderer?.textureBytes ?? 0 }

  func configure(_ settings: EngineSettings) {
    options.disabled = settings.disabled
    options.textureBudget = settings.limits.textureBytes
    renderer?.options = options
  }

  /// Why something could not be drawn. Each reason comes once.
  func takeFailure() -> String? { renderer?.takeFailure()?.description }

  func releaseGraphics() {
    renderer = nil
    glBackend = nil
    cpuBackend = nil
    damages = []
  }

  func acquireGraphics() throws {
    let backend: any RenderBackend = choice.isGL ? try GLBackend() : CPUBackend()
    glBackend = backend as? GLBackend
    cpuBackend = backend as? CPUBackend
    renderer = Renderer(backend: backend, rasters: rasters, options: options)
  }

  func releaseTextures() { renderer?.releaseTextures() }

  /// Makes the next frame of this output a whole one.
  func invalidate(_ output: Int) { damage(of: output).invalidate() }

  /// Draws and returns the damage, or nil if nothing has changed.
  func draw(
    _ stage: Stage, on output: DisplayOutput, index: Int, into target: FrameTarget, record: inout FrameRecord,
    assignPlanes: (inout [Overlay]) -> Void, willDraw: ([PixelRect]) -> Void
  )
    -> [PixelRect]?
  {
    let damage = damage(of: index)
    guard let renderer, let screen = stage.screen(named: output.name) else { return nil }
    _ = renderer.prepare(screen, at: stage.time, on: damage, viewport: Viewport(output))
    stage.live.listDMABufNodes(in: &planeCandidates)
    let hasNewPlanes = renderer.assignPlanes(to: planeCandidates, of: screen, on: damage, by: assignPlanes)
    planeCandidates.removeAll(keepingCapacity: true)
    record.planes = damage.planeCount
    guard damage.isDirty else { return hasNewPlanes ? [] : nil }
    let report = renderer.draw(screen, on: damage, into: renderTarget(for: target), willDraw: willDraw)
    record.layers = report.layers
    record.drawCalls = report.drawCalls
    record.damagePixels = report.damagePixels
    record.missingContent = report.missingContent
    record.needsRedraw = report.needsRedraw
    return damage.lastFrame
  }

  /// Does what was put off to get the first frame out sooner.
  func frameWasShown() {
    guard !exchange(&hasDrawn, with: true), !isManual else { return }
    options.waitsForRasters = false
    renderer?.options = options
    glBackend?.warmUpShaders()
  }

  func snapshot(of stage: Stage, on output: DisplayOutput, index: Int, presented: FrameTarget?) -> Bitmap? {
    guard let renderer, let screen = stage.screen(named: output.name) else { return nil }
    return renderer.snapshot(
      screen, at: stage.time, on: damage(of: index), viewport: Viewport(output),
      presented: presented.map(renderTarget))
  }

  private func renderTarget(for target: FrameTarget) -> RenderTarget {
    let memory = target.memory.flatMap(Output.init).flatMap { cpuBackend?.use($0) }
    let buffer = memory ?? BufferID(framebuffer: target.framebuffer, isTopDown: target.isTopDown)
    return RenderTarget(buffer: buffer, age: target.age)
  }

  private func damage(of output: Int) -> OutputDamage {
    while damages.count <= output { damages.append(OutputDamage()) }
    return damages[output]
  }
}

extension Viewport {
  fileprivate init(_ output: DisplayOutput) {
    self.init(
      width: output.width, height: output.height, scale: output.scale, quarterTurns: output.rotation.rawValue / 90)
  }
}

extension Output {
  fileprivate init?(_ memory: FrameMemory) {
    guard let bytes = memory.bytes.baseAddress else { return nil }
    let format: Format =
      switch memory.format {
      // Frames are opaque.
      case .xrgb8888, .argb8888: .xrgb8888
      case .xbgr8888: .xbgr8888
      case .rgb565: .rgb565
      }
    self.init(bytes: bytes, bytesPerRow: memory.stride, format: format)
  }
}
