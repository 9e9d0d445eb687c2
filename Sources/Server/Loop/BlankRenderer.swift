import Content
import Geometry
import Scene
import Typography
import Wire

// The renderer's interface with no drawing behind it, until the Render module takes its place.

enum Optimization: String, CaseIterable, Sendable { case damage, batching, occlusion, caching }
struct RenderOptions { var disabled: Set<Optimization> = [], textureBudget = 0, waitsForRasters = false }
struct Viewport { var width: Int, height: Int, scale: Double, quarterTurns: Int }
struct RenderTarget { var framebuffer: UInt32, isTopDown: Bool, age: Int }
struct RasterJob: Sendable {
  let workload: Workload
  func run() {}
}
final class RasterService: Sendable {
  init(onDelivery: @escaping @Sendable () -> Void) {}
  func preparation(for values: LayerValues, scale: Point) -> [RasterJob] { [] }
}
final class PreparedImage: PreparedContent {
  let picture: Picture
  var size: Size { picture.size }
  init(_ picture: Picture) { self.picture = picture }
}
final class PreparedText: PreparedContent {
  let size: Size
  init(_ layout: TextLayout) { size = layout.size }
}
final class Canvas {
  var damage: [PixelRect] = []
  var time = -1.0
  func invalidate() {}
}
final class Renderer {
  var options: RenderOptions
  let textureBytes = 0
  init(rasters: RasterService, options: RenderOptions) throws { self.options = options }
  func warmUpShaders() {}
  func prepare(_ screen: Node, at time: Double, on canvas: Canvas, viewport: Viewport) -> Bool {
    exchange(&canvas.time, with: time) != time
  }
  func draw(_ screen: Node, on canvas: Canvas, into: RenderTarget) -> (layers: Int, drawCalls: Int, damagePixels: Int) {
    (0, 0, 1)
  }
  func snapshot(_ screen: Node, at: Double, on: Canvas, viewport: Viewport, presented: RenderTarget?) -> Bitmap {
    Bitmap(width: viewport.width, height: viewport.height)
  }
}
extension TextSpec {
  init(measuring params: JSON) throws { throw RequestError(.notAvailable, "there is no renderer") }
}
