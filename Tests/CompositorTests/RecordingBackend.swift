import Compositor
import Content
import Geometry
import Live

/// Draws nothing, and remembers what it was asked to draw.
final class RecordingBackend: RenderBackend {
  struct RecordedPass {
    let destination: Pass.Destination
    let area: PixelRect
    let clearColor: SIMD4<Float>?
    /// From back to front.
    let primitives: [Primitive]
    let arePartlyHidden: [Bool]

    var colors: [SIMD4<Float>] { primitives.map(\.paint.color) }

    /// The textures that its primitives show.
    var textures: [TextureID] {
      primitives.compactMap { if case .image(let texture, _) = $0.paint.kind { texture.id } else { nil } }
    }
  }

  let name: String = "recording"
  let largestTexture: Int = 2048
  let canCarveRotatedPrimitives: Bool = false
  let usesAtlases: Bool = true
  /// Those of the last frame, in the order of their execution.
  private(set) var passes: [RecordedPass] = []
  /// The first pixel of each texture that was made from a bitmap and has not been deleted.
  private(set) var firstPixels: [TextureID: UInt32] = [:]
  /// Makes every frame run out of memory.
  var isOutOfMemory: Bool = false
  private var lastID: UInt32 = 0

  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> TextureID? {
    lastID += 1
    let id = TextureID(rawValue: lastID)
    firstPixels[id] = bitmap?.pixels.first
    return id
  }

  func makeSurface(width: Int, height: Int) -> TextureID? { makeTexture(width: width, height: height, from: nil) }
  func preferredSurfaceSide(for side: Int) -> Int { side }
  func write(_ bitmap: Bitmap, to texture: TextureID, at place: PixelRect) -> Bool { true }
  func delete(_ texture: TextureID) { firstPixels[texture] = nil }
  func makeLiveTexture() -> any LiveTexture { RecordingLiveTexture() }
  func beginFrame(options: RenderOptions) { passes = [] }
  func endFrame() -> Bool { !isOutOfMemory }
  func read(_ destination: Pass.Destination, width: Int, height: Int) -> Bitmap { Bitmap(width: width, height: height) }
  func takeFailure() -> RenderError? { nil }

  func execute(_ pass: Pass) -> Int {
    let visible = pass.visibility.primitives
    passes.append(
      RecordedPass(
        destination: pass.target.destination, area: pass.area, clearColor: pass.clearColor,
        primitives: visible.map { pass.list.primitives[$0.index] }, arePartlyHidden: visible.map(\.isPartlyHidden)))
    return visible.count
  }
}

/// Remembers the damage that it was last loaded with.
final class RecordingLiveTexture: LiveTexture {
  private(set) var damage: [PixelRect]?

  func byteCount(for buffer: LiveBuffer, window: PixelRect) -> Int { window.area }
  func endFrame() {}

  func load(_ buffer: LiveBuffer, window: PixelRect, damage: [PixelRect]?, isOpaque: Bool) -> LiveLoad {
    self.damage = damage
    return .loaded
  }
}
