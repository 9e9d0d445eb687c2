import Geometry

/// A drawing at one scale, cut into tiles.
public struct Level: Hashable, Sendable {
  /// Repeated or neighbouring pixels around a tile, which filtering and antialiased edges read.
  @inlinable public static var apron: Int { 2 }
  /// The side of a tile with its apron. The large one is the largest texture that every GPU has.
  private static let smallTileSide = 1024
  private static let largeTileSide = 2048
  /// The largest tiles that share a small atlas page, and a large one.
  private static let tallestInSmallPage = 252
  private static let mostPixelsInSmallPage = 100_000
  private static let longestInLargePage = 512
  /// Only a part of a larger image shows at a time, so small tiles waste less memory.
  private static let mostPixelsInLargeTiles = 16 << 20
  private static let smallestImageScale = 0x1p-16
  private static let almostTwo = 1.999
  private static let smallestOutlineScale = 0x1p-12
  private static let largestOutlineScale = 256.0
  /// Scales that differ by rounding alone share a level.
  private static let scaleStepsPerOctave = 512.0

  /// What the drawing is asked for.
  public let scale: Point
  public let pixels: PixelRect
  /// Pixels per unit of the drawing. For an image it differs from `scale`, since its pixels cover it exactly.
  public let density: Point
  public let tileSize: Int
  /// A large image in one piece gets its own texture, whose edges repeat by themselves.
  @usableFromInline let needsApron: Bool

  /// The level of a raster image for showing it at `scale`.
  init(image size: Size, near scale: Point) {
    /// The next power of two, but not for the sake of a rounding error.
    func roundedUp(_ scale: Double) -> Double {
      min((scale.clamped(Self.smallestImageScale, 1) * Self.almostTwo).binade, 1)
    }
    self.init(image: size, scale: Point(roundedUp(scale.x), roundedUp(scale.y)))
  }

  public init(image size: Size, scale: Point) {
    let pixels = PixelRect(width: Int(ceilingOf: size.width * scale.x), height: Int(ceilingOf: size.height * scale.y))
    self.init(pixels, covering: size, scale: scale)
  }

  /// The level of a vector image for showing it at `scale`. Scales that give the same pixels share it.
  init(vectorImage size: Size, near scale: Point) {
    let pixels = size.pixels(at: scale)
    self.init(
      pixels, covering: size, scale: Point(Double(pixels.width) / size.width, Double(pixels.height) / size.height))
  }

  /// A block of a `Pattern`, whose apron continues it.
  init(block pixels: PixelRect, scale: Point, density: Point) {
    self.scale = scale
    self.pixels = pixels
    self.density = density
    tileSize = Self.largeTileSide - 2 * Self.apron
    needsApron = true
  }

  private init(_ pixels: PixelRect, covering size: Size, scale: Point) {
    self.scale = scale
    self.pixels = pixels
    density = Point(Double(pixels.width) / size.width, Double(pixels.height) / size.height)
    tileSize = (pixels.area > Self.mostPixelsInLargeTiles ? Self.smallTileSide : Self.largeTileSide) - 2 * Self.apron
    needsApron = max(pixels.width, pixels.height) > tileSize || Self.atlasSide(for: pixels) != nil
  }

  public init(outline extent: Rect, scale: Point) {
    self.scale = scale
    pixels = PixelRect(covering: extent.scaled(x: scale.x, y: scale.y)).outset(by: 1)
    density = scale
    tileSize = Self.smallTileSide - 2 * Self.apron
    needsApron = true
  }

  /// The level of a text or a shape for showing it at `scale`.
  public init(outline extent: Rect, near scale: Point) {
    func rounded(_ scale: Double) -> Double {
      let bounded = scale.clamped(Self.smallestOutlineScale, Self.largestOutlineScale)
      let step = bounded.binade / Self.scaleStepsPerOctave
      return (bounded / step).rounded() * step
    }
    let x = rounded(scale.x)
    self.init(outline: extent, scale: Point(x, scale.y == scale.x ? x : rounded(scale.y)))
  }

  /// The side of the atlas pages for a tile of this size, or nil if it should have a texture of its own. Text, icons
  /// and shadows share small pages. Covers and previews share large ones, which few scenes need.
  public static func atlasSide(for core: PixelRect) -> Int? {
    if core.width <= smallTileSide - 2 * apron, core.height <= tallestInSmallPage, core.area <= mostPixelsInSmallPage {
      return smallTileSide
    }
    return max(core.width, core.height) <= longestInLargePage ? largeTileSide : nil
  }

  @inlinable public var hasSeveralTiles: Bool { max(pixels.width, pixels.height) > tileSize }

  /// The columns and rows of the tiles that touch `area`, which is in the drawing's units.
  @inlinable public func tiles(touching area: Rect) -> PixelRect {
    let wanted = PixelRect(covering: area.scaled(x: density.x, y: density.y)).intersection(pixels)
    guard !wanted.isEmpty else { return .empty }
    guard hasSeveralTiles else { return PixelRect(width: 1, height: 1) }
    return PixelRect(
      minX: (wanted.minX - pixels.minX) / tileSize, minY: (wanted.minY - pixels.minY) / tileSize,
      maxX: (wanted.maxX - pixels.minX - 1) / tileSize + 1, maxY: (wanted.maxY - pixels.minY - 1) / tileSize + 1)
  }

  @inlinable public func key(column: Int, row: Int) -> TileKey { TileKey(scale: scale, column: column, row: row) }

  /// The pixels that a tile shows.
  @inlinable public func core(of key: TileKey) -> PixelRect { core(column: key.column, row: key.row) }

  /// The pixels that a tile holds: its core and its apron.
  @inlinable public func window(of key: TileKey) -> PixelRect { core(of: key).outset(by: needsApron ? Self.apron : 0) }

  /// From the level's pixels to the drawing's units.
  @inlinable public func units(of pixels: PixelRect) -> Rect { pixels.rect.scaled(x: 1 / density.x, y: 1 / density.y) }

  /// The pixels in a range of columns and rows.
  @inlinable public func area(of tiles: PixelRect) -> Int {
    guard !tiles.isEmpty else { return 0 }
    return core(column: tiles.minX, row: tiles.minY).union(core(column: tiles.maxX - 1, row: tiles.maxY - 1))
      .boundedArea
  }

  @inlinable func core(column: Int, row: Int) -> PixelRect {
    PixelRect(x: pixels.minX + column * tileSize, y: pixels.minY + row * tileSize, width: tileSize, height: tileSize)
      .intersection(pixels)
  }
}

public struct TileKey: Hashable, Sendable {
  public let scale: Point
  public let column: Int
  public let row: Int

  @inlinable public init(scale: Point, column: Int, row: Int) {
    self.scale = scale
    self.column = column
    self.row = row
  }

  /// One word, since each costs a round of the hash function and a frame looks up every tile that it draws.
  @inlinable public func hash(into hasher: inout Hasher) {
    hasher.combine(
      scale.x.bitPattern ^ scale.y.bitPattern.byteSwapped ^ UInt64(truncatingIfNeeded: row &<< 20 ^ column))
  }
}
