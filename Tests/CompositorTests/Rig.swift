import Compositor
import Content
import Geometry
import LayerSyntax
import Layers
import Model
import Rasters
import Stage
import Testing
import Typography
import Wire

/// A model, a stage and a renderer with a recording backend. Commits never wait for pixels.
final class Rig: ContentProvider {
  static let buffer: BufferID = BufferID(rawValue: 7)
  static let screen: PixelRect = PixelRect(width: 1000, height: 1000)

  let backend: RecordingBackend = RecordingBackend()
  let stage: Stage = Stage()
  let renderer: Renderer
  private let model = SceneModel()
  private let damage = OutputDamage()

  /// The layers are JSON with single quotes.
  init(_ layers: String, disabled: Set<Optimization> = []) throws {
    var options = RenderOptions()
    options.disabled = disabled
    renderer = Renderer(backend: backend, rasters: RasterService {}, options: options)
    stage.activate(model.setOutputs([OutputArea(name: "panel", size: Self.screen.rect.size)], content: self), at: 0)
    try commit("{'op': 'apply', 'layer': {'sublayers': [\(layers)]}}")
  }

  func commit(_ ops: String) throws {
    let text = "{'ops': [\(ops)], 'animation': false}".replacing("'", with: "\"")
    let reader = CommitReader(limits: model.limits, layerType: { _ in .layer }, imageSlot: model.imageSlot)
    let transaction = try model.commit(reader.commit(JSON(parsing: Array(text.utf8))), content: self)
    stage.activate(try #require(transaction), at: stage.time)
  }

  func node(_ id: String) throws -> Node { try #require(stage.node(model.handle(scene: "main", id: id))) }

  /// Nil if nothing has changed.
  @discardableResult func draw(age: Int = 1, willDraw: ([PixelRect]) -> Void = { _ in }) -> FrameReport? {
    let screen = stage.screen(named: "panel")
    let viewport = Viewport(width: Self.screen.width, height: Self.screen.height)
    guard renderer.prepare(screen, at: stage.time, on: damage, viewport: viewport) else { return nil }
    return renderer.draw(screen, on: damage, into: RenderTarget(buffer: Self.buffer, age: age), willDraw: willDraw)
  }

  /// Draws a frame, and returns its pass into the output's buffer.
  func drawLastPass() throws -> RecordingBackend.RecordedPass {
    try #require(draw() != nil)
    return try #require(backend.passes.last)
  }

  func source(of slot: ImageSlot) -> (any PreparedContent)? { nil }

  func image(named name: String) -> (any PreparedContent)? { nil }
  func layout(_ spec: TextSpec) -> (any PreparedContent)? { nil }
  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool { true }
  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int { 0 }
}
