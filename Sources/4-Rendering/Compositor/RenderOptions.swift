/// What `--disable` can switch off. The picture is the same without it, so the slow path checks the fast one.
public enum Optimization: String, CaseIterable, Sendable {
  case damage, batching, occlusion, caching
  /// The CPU renderer's use of AVX2, and of more than one thread.
  case simd, threads
  /// Showing dma-bufs on hardware planes.
  case planes
}

public struct RenderOptions: Equatable, Sendable {
  public var disabled: Set<Optimization> = []
  /// In bytes, for rasters and offscreen surfaces together.
  public var textureBudget: Int = 256 << 20
  /// Makes a frame rasterise whatever it lacks, however long that takes, instead of asking the workers.
  public var waitsForRasters: Bool = false

  public init() {}
}

/// The buffer for one frame.
public struct RenderTarget: Equatable, Sendable {
  public var buffer: BufferID
  /// It holds the frame drawn this many frames ago, or nothing at 0.
  public var age: Int

  public init(buffer: BufferID, age: Int) {
    self.buffer = buffer
    self.age = age
  }
}

public struct FrameReport: Equatable, Sendable {
  /// The layers that were painted.
  public var layers: Int = 0
  public var drawCalls: Int = 0
  /// The pixels that were drawn anew.
  public var damagePixels: Int = 0
  /// The images, texts and shapes that were left out, in whole or in part, with nothing to stand in for them.
  public var missingContent: Int = 0
  /// Whether memory ran out, so that the output needs another frame even if nothing changes.
  public var needsRedraw: Bool = false
}

public struct RenderError: Error, Hashable, CustomStringConvertible {
  public let description: String

  public init(description: String) {
    self.description = description
  }

  static let textureBudget: RenderError = RenderError(
    description: "the scenes need more than the limit textureBytes; images are drawn coarser, and effects left out")
  static func outOfMemory(budget: Int) -> RenderError {
    RenderError(
      description: "the renderer ran out of memory; textures are limited to \(budget >> 10) KiB for now, "
        + "and what does not fit is drawn coarser")
  }

  static let unreadableBuffer: RenderError = RenderError(
    description: "a dma-buf of a video or a surface can be neither imported nor mapped, and is left out")
  static let tooMuchWork: RenderError = RenderError(
    description: "the scenes ask for more drawing than one frame may take; the frontmost layers are left out")
}
