import Compositor
import Content
import Geometry
import Live

/// Executes passes with the current GLES context, which must outlive it.
public final class GLBackend: RenderBackend {
  /// A rasteriser that places vertices less finely would leave cracks between the parts of a rotated primitive.
  private static let leastSubpixelBits = 8
  /// By so many pixels a surface avoids a side that is a power of two.
  private static let surfacePadding = 4

  private let device: Device
  private let queue: DrawQueue
  private let importer: DMAImporter?
  private var tessellator: Tessellator?
  private let batcher = Batcher()
  private var warmer: ShaderWarmer?

  public init() throws(RenderError) {
    device = try Device()
    queue = DrawQueue(device: device)
    importer = device.mayImport ? DMAImporter() : nil
    DMAFormats.announce(importer?.modifiers ?? [:])
  }

  deinit { device.close() }

  /// The GL driver's name for itself.
  public var name: String { device.name }
  public let usesAtlases: Bool = true
  public var largestTexture: Int { device.largestTexture }
  public var canCarveRotatedPrimitives: Bool { device.subpixelBits >= Self.leastSubpixelBits }

  /// Starts building likely shader variants in the background. Without it, they are built when first drawn with.
  public func warmUpShaders() { warmer = try? ShaderWarmer(isLLVMPipe: device.isLLVMPipe) }

  public func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> TextureID? {
    device.makeTexture(width: width, height: height, from: bitmap)
  }

  public func makeSurface(width: Int, height: Int) -> TextureID? { device.makeSurface(width: width, height: height) }

  /// A side that is a power of two would need shader variants of its own. The largest textures have no room to avoid
  /// it.
  public func preferredSurfaceSide(for side: Int) -> Int {
    side.nonzeroBitCount == 1 && side < Device.leastTextureLimit ? side + Self.surfacePadding : side
  }

  public func write(_ bitmap: Bitmap, to texture: TextureID, at place: PixelRect) -> Bool {
    device.write(bitmap, to: texture, at: place)
  }

  public func delete(_ texture: TextureID) {
    // A frame deletes no tile that it has drawn, but it may delete a surface that it is done with.
    if device.isSurface(texture) { queue.flush() }
    device.delete(texture)
  }

  public func makeLiveTexture() -> any LiveTexture { PlaneTextures(device: device, importer: importer) }

  public func beginFrame(options: RenderOptions) {
    queue.discard()
    importer?.dropUnused()
    device.isOutOfMemory = false
    warmer?.noteFrame()
    batcher.isEnabled = !options.disabled.contains(.batching)
  }

  public func execute(_ pass: Pass) -> Int {
    if tessellator?.visibility !== pass.visibility {
      tessellator = Tessellator(list: pass.list, visibility: pass.visibility, batcher: batcher)
    }
    queue.begin(pass.target, within: pass.clearArea, clearingTo: pass.clearColor)
    var drawCalls = 0
    tessellator?.run(in: pass.area) {
      drawCalls += drawBatches(of: pass)
      queue.flush()
      device.drainQueuedWork()
    }
    return drawCalls + drawBatches(of: pass)
  }

  public func endFrame() -> Bool {
    queue.flush()
    return device.checkMemory()
  }

  public func read(_ destination: Pass.Destination, width: Int, height: Int) -> Bitmap {
    queue.flush()
    return device.read(destination, width: width, height: height)
  }

  public func takeFailure() -> RenderError? { device.failures.popLast() }

  /// Returns the number of draw calls.
  private func drawBatches(of pass: Pass) -> Int {
    var drawCalls = 0
    func draw(_ batch: Batch) {
      queue.draw(batch, of: pass.list)
      drawCalls += Device.drawCalls(for: batch, onOpaqueTarget: pass.target.isOpaque)
    }
    batcher.front.forEach(draw)
    batcher.ordered.forEach(draw)
    return drawCalls
  }
}
