import Geometry

/// What `--disable` can switch off. The picture is the same without it, so the slow path checks the fast one.
public enum Optimization: String, CaseIterable, Sendable {
  case damage, batching, occlusion, caching
}

public struct RenderOptions: Equatable, Sendable {
  public var disabled: Set<Optimization> = []
  /// In bytes, for rasters and offscreen surfaces together.
  public var textureBudget: Int = 256 << 20
  /// Makes a frame rasterise whatever it lacks, however long that takes, instead of asking the workers.
  public var waitsForRasters: Bool = false

  public init() {}
}

/// How an output's points become its panel's pixels.
public struct Viewport: Equatable, Sendable {
  /// Of the panel, before rotation.
  public let width: Int
  public let height: Int
  public let scale: Double
  /// Clockwise, from 0 to 3.
  public let quarterTurns: Int

  public init(width: Int, height: Int, scale: Double = 1, quarterTurns: Int = 0) {
    (self.width, self.height, self.scale, self.quarterTurns) = (width, height, scale, quarterTurns & 3)
  }

  var pixels: PixelRect { PixelRect(width: width, height: height) }

  /// From the pixels of the upright picture to the panel's.
  var turn: Projection {
    let (width, height) = (Double(width), Double(height))
    return switch quarterTurns {
    case 1: Projection(SIMD3(0, 1, 0), SIMD3(-1, 0, 0), SIMD3(width, 0, 1))
    case 2: Projection(scaleX: -1, scaleY: -1, shift: Point(width, height))
    case 3: Projection(SIMD3(0, -1, 0), SIMD3(1, 0, 0), SIMD3(0, height, 1))
    default: .identity
    }
  }

  var projection: Projection { Projection(scaleX: scale, scaleY: scale) * turn }
}

/// The framebuffer for one frame.
public struct RenderTarget: Equatable, Sendable {
  public var framebuffer: UInt32
  /// Whether GL's row 0 is the panel's top row.
  public var isTopDown: Bool
  /// It holds the frame drawn this many frames ago, or nothing at 0.
  public var age: Int

  public init(framebuffer: UInt32, isTopDown: Bool, age: Int) {
    (self.framebuffer, self.isTopDown, self.age) = (framebuffer, isTopDown, age)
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
}

public struct RenderError: Error, Hashable, CustomStringConvertible {
  public let description: String

  static let textureBudget: RenderError = RenderError(
    description: "the scenes need more than the limit textureBytes; images are drawn coarser, and effects left out")
  static let tooMuchWork: RenderError = RenderError(
    description: "the scenes ask for more drawing than one frame may take; the frontmost layers are left out")
}
