import Geometry

/// A drawing at one scale, cut into tiles.
struct Level: Hashable, Sendable {
  /// Repeated or neighbouring pixels around a tile, which filtering and antialiased edges read.
  static let apron: Int = 2
  /// The side of a tile with its apron. The large one is the largest texture that every GPU has.
  static let smallTileSide: Int = 1024
  private static let largeTileSide = 2048
  /// Only a part of a larger image shows at a time, so small tiles waste less memory.
  private static let mostPixelsInLargeTiles = 16 << 20

  /// What the drawing is asked for.
  let scale: Point
  let pixels: PixelRect
  /// Pixels per unit of the drawing. For an image it differs from `scale`, since its pixels cover it exactly.
  let density: Point
  let tileSize: Int
  /// A large image in one piece gets its own texture, whose edges repeat by themselves.
  private let needsApron: Bool

  init(image size: Size, scale: Point) {
    self.scale = scale
    pixels = PixelRect(width: Int(ceilingOf: size.width * scale.x), height: Int(ceilingOf: size.height * scale.y))
    density = Point(Double(pixels.width) / size.width, Double(pixels.height) / size.height)
    tileSize = (pixels.area > Self.mostPixelsInLargeTiles ? Self.smallTileSide : Self.largeTileSide) - 2 * Self.apron
    needsApron = max(pixels.width, pixels.height) > tileSize || Atlas.side(for: pixels) != nil
  }

  init(outline extent: Rect, scale: Point) {
    self.scale = scale
    pixels = PixelRect(covering: extent.scaled(x: scale.x, y: scale.y)).outset(by: 1)
    density = scale
    tileSize = Self.smallTileSide - 2 * Self.apron
    needsApron = true
  }

  var hasSeveralTiles: Bool { max(pixels.width, pixels.height) > tileSize }

  /// The columns and rows of the tiles that touch `area`, which is in the drawing's units.
  func tiles(touching area: Rect) -> PixelRect {
    let wanted = PixelRect(covering: area.scaled(x: density.x, y: density.y)).intersection(pixels)
    guard !wanted.isEmpty else { return .empty }
    return PixelRect(
      minX: (wanted.minX - pixels.minX) / tileSize, minY: (wanted.minY - pixels.minY) / tileSize,
      maxX: (wanted.maxX - pixels.minX - 1) / tileSize + 1, maxY: (wanted.maxY - pixels.minY - 1) / tileSize + 1)
  }

  func key(column: Int, row: Int) -> TileKey { TileKey(scale: scale, column: column, row: row) }

  /// The pixels that a tile shows.
  func core(of key: TileKey) -> PixelRect { core(column: key.column, row: key.row) }

  /// The pixels that a tile holds: its core and its apron.
  func window(of key: TileKey) -> PixelRect { core(of: key).outset(by: needsApron ? Self.apron : 0) }

  /// From the level's pixels to the drawing's units.
  func units(of pixels: PixelRect) -> Rect { pixels.rect.scaled(x: 1 / density.x, y: 1 / density.y) }

  /// The pixels in a range of columns and rows.
  func area(of tiles: PixelRect) -> Int {
    tiles.isEmpty
      ? 0 : core(column: tiles.minX, row: tiles.minY).union(core(column: tiles.maxX - 1, row: tiles.maxY - 1)).area
  }

  private func core(column: Int, row: Int) -> PixelRect {
    PixelRect(x: pixels.minX + column * tileSize, y: pixels.minY + row * tileSize, width: tileSize, height: tileSize)
      .intersection(pixels)
  }
}

struct TileKey: Hashable, Sendable {
  let scale: Point
  let column: Int
  let row: Int
}

extension PixelRect {
  /// The memory of so many pixels.
  var byteCount: Int { 4 * area }

  @inline(__always) func forEachCell(_ visit: (_ column: Int, _ row: Int) -> Void) {
    guard !isEmpty else { return }
    for row in minY..<maxY { for column in minX..<maxX { visit(column, row) } }
  }

  /// Stops at the first cell that fails.
  @inline(__always) func allCells(_ test: (_ column: Int, _ row: Int) -> Bool) -> Bool {
    guard !isEmpty else { return true }
    for row in minY..<maxY { for column in minX..<maxX where !test(column, row) { return false } }
    return true
  }
}
