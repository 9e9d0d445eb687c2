/// The tiles that an area is drawn in. One tile stays in the processor's cache while all its pieces are drawn.
public enum Tiling {
  @inlinable @inline(__always) public static var width: Int { 512 }
  @inlinable @inline(__always) public static var height: Int { 32 }
}

/// Memory that finished tiles are written to. Kernels never read it, since that is very slow for a display's buffer.
public struct Output {
  public enum Format: Sendable { case xrgb8888, xbgr8888, rgb565 }

  public var bytes: UnsafeMutableRawPointer
  public var bytesPerRow: Int
  public var format: Format
  /// Whether to write past the cache, which is faster for many pixels that will not be read soon.
  public var isStreamed: Bool = false

  public init(bytes: UnsafeMutableRawPointer, bytesPerRow: Int, format: Format) {
    self.bytes = bytes
    self.bytesPerRow = bytesPerRow
    self.format = format
  }
}

/// The arrays that pieces refer to.
public struct Records {
  public let fills: UnsafePointer<Fill>
  public let edges: UnsafePointer<Edges>
  public let boundaries: UnsafePointer<Boundary>
  public let cuts: UnsafePointer<Linear>
  public let gradientSteps: UnsafePointer<Gradient.Step>
  /// They count to 0xffff. The weight of a pair of texels is that of their mean.
  public let blurWeights: UnsafePointer<UInt16>
  public let boxes: UnsafePointer<Box>
  public let sprites: UnsafePointer<SpriteQuad>
  public let spriteSheets: UnsafePointer<SpriteSheet>
  public let yuvSamplers: UnsafePointer<YUVSampler>
  /// The weights of red, green and blue, and an offset.
  public let filterRows: UnsafePointer<SIMD4<Float>>

  public init(
    fills: UnsafePointer<Fill>, edges: UnsafePointer<Edges>, boundaries: UnsafePointer<Boundary>,
    cuts: UnsafePointer<Linear>, gradientSteps: UnsafePointer<Gradient.Step>, blurWeights: UnsafePointer<UInt16>,
    boxes: UnsafePointer<Box>, sprites: UnsafePointer<SpriteQuad>, spriteSheets: UnsafePointer<SpriteSheet>,
    yuvSamplers: UnsafePointer<YUVSampler>, filterRows: UnsafePointer<SIMD4<Float>>
  ) {
    self.fills = fills
    self.edges = edges
    self.boundaries = boundaries
    self.cuts = cuts
    self.gradientSteps = gradientSteps
    self.blurWeights = blurWeights
    self.boxes = boxes
    self.sprites = sprites
    self.spriteSheets = spriteSheets
    self.yuvSamplers = yuvSamplers
    self.filterRows = filterRows
  }
}

/// All that is needed to draw one tile.
public struct Job {
  /// What the tile holds before its first piece.
  public enum Background {
    /// Its pieces cover it.
    case undefined
    case color(FixedColor)
    /// The same pixels of an image as large as the target.
    case image(Image)
  }

  public var tile: Block
  /// From back to front. They may reach beyond the tile.
  public var pieces: UnsafeBufferPointer<Piece>
  public var records: Records
  public var background: Background
  public var output: Output
  /// Added to a pixel's column and row to find its place in the dither pattern.
  public var ditherPhase: SIMD2<Int32>

  public init(
    tile: Block, pieces: UnsafeBufferPointer<Piece>, records: Records, background: Background, output: Output,
    ditherPhase: SIMD2<Int32>
  ) {
    self.tile = tile
    self.pieces = pieces
    self.records = records
    self.background = background
    self.output = output
    self.ditherPhase = ditherPhase
  }
}
