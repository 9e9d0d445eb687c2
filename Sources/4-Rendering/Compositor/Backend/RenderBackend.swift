import Content
import Geometry
import Rasters

/// Turns passes into pixels. The compositor has already decided what to draw, in which order, and within which budgets.
/// All calls come from the render thread, and all pixels are premultiplied.
public protocol RenderBackend: AnyObject {
  var name: String { get }
  /// The longest side that a texture can have. At least 2048.
  var largestTexture: Int { get }
  /// Whether rotated polygons that overlap by `RotatedOcclusion.overlap` leave no crack between them.
  var canCarveRotatedPrimitives: Bool { get }
  /// Whether small tiles should share textures, so that they can share draw calls.
  var usesAtlases: Bool { get }
  /// Whether it draws primitives that have a `coverage`. Otherwise shapes reach it only as textures.
  var drawsCoverage: Bool { get }

  /// Without a bitmap its pixels are undefined. Sampling beyond its edge repeats the last pixel. Nil if there is no
  /// memory for it.
  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> TextureID?
  /// A texture that passes can draw into. Nil if there is no memory for it.
  func makeSurface(width: Int, height: Int) -> TextureID?
  /// The side that a surface should have in place of `side`. It may not be less.
  func preferredSurfaceSide(for side: Int) -> Int
  /// No pass of this frame has shown `place` yet. False if there is no memory for the upload.
  func write(_ bitmap: Bitmap, to texture: TextureID, at place: PixelRect) -> Bool
  func delete(_ texture: TextureID)
  /// It holds nothing until it is loaded.
  func makeLiveTexture() -> any LiveTexture

  /// If the last frame was not ended, its passes are no longer wanted.
  func beginFrame(options: RenderOptions)
  /// Draws one pass, and returns the number of draw calls. A pass comes after all those whose surfaces it shows.
  func execute(_ pass: Pass) -> Int
  /// A backend may put off its passes until this call, or until `read`. False if it ran out of memory in this frame.
  func endFrame() -> Bool
  /// The first `width` by `height` pixels.
  func read(_ destination: Pass.Destination, width: Int, height: Int) -> Bitmap

  /// Why something could not be drawn.
  func takeFailure() -> RenderError?
}

extension RenderBackend {
  public var drawsCoverage: Bool { false }
}

/// A texture or a surface. Only the backend that made it knows what the number means.
public struct TextureID: Hashable, Sendable {
  public let rawValue: UInt32

  @inlinable public init(rawValue: UInt32) { self.rawValue = rawValue }
}

/// One of an output's buffers. Only the backend knows what the number means.
public struct BufferID: Hashable, Sendable {
  public let rawValue: UInt64

  public init(rawValue: UInt64) { self.rawValue = rawValue }
}

public struct Texture: Equatable, Sendable {
  /// So many pixels at the top left of an atlas are white, so that plain colours can be drawn with it too.
  @inlinable public static var whiteCornerSide: Int { 4 }

  public let id: TextureID
  public let width: Int32
  public let height: Int32
  public var isAtlas: Bool = false

  @inlinable public init(id: TextureID, width: Int, height: Int) {
    self.id = id
    self.width = Int32(truncatingIfNeeded: width)
    self.height = Int32(truncatingIfNeeded: height)
  }

  /// Written out so that it is inlined: batching compares textures for each quad. The id decides the rest.
  @inlinable public static func == (a: Texture, b: Texture) -> Bool { a.id.rawValue == b.id.rawValue }

  var byteCount: Int { PixelRect(width: Int(width), height: Int(height)).byteCount }
}
