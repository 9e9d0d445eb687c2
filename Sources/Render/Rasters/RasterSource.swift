import Content
import Geometry
import Glibc
import Platform
import Synchronization

/// A drawing at one scale, cut into tiles.
struct Level: Hashable, Sendable {
  /// Repeated or neighbouring pixels around a tile, which filtering and antialiased edges read.
  static let apron: Int = 2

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
    tileSize = 2048 - 2 * Self.apron
    needsApron = max(pixels.width, pixels.height) > tileSize || Atlas.side(for: pixels) != nil
  }

  init(outline extent: Rect, scale: Point) {
    (self.scale, density) = (scale, scale)
    pixels = PixelRect(covering: extent.scaled(x: scale.x, y: scale.y)).outset(by: 1)
    tileSize = Atlas.smallSide - 2 * Self.apron
    needsApron = true
  }

  /// The columns and rows of the tiles that touch `area`, which is in the drawing's units.
  func tiles(touching area: Rect) -> PixelRect {
    let wanted = PixelRect(covering: area.scaled(x: density.x, y: density.y)).intersection(pixels)
    guard !wanted.isEmpty else { return .empty }
    return PixelRect(
      minX: (wanted.minX - pixels.minX) / tileSize, minY: (wanted.minY - pixels.minY) / tileSize,
      maxX: (wanted.maxX - pixels.minX - 1) / tileSize + 1, maxY: (wanted.maxY - pixels.minY - 1) / tileSize + 1)
  }

  func core(column: Int, row: Int) -> PixelRect {
    PixelRect(x: pixels.minX + column * tileSize, y: pixels.minY + row * tileSize, width: tileSize, height: tileSize)
      .intersection(pixels)
  }

  func window(column: Int, row: Int) -> PixelRect {
    core(column: column, row: row).outset(by: needsApron ? Self.apron : 0)
  }

  func area(of tiles: PixelRect) -> Int {
    tiles.isEmpty
      ? 0 : core(column: tiles.minX, row: tiles.minY).union(core(column: tiles.maxX - 1, row: tiles.maxY - 1)).area
  }
}

struct TileKey: Hashable, Sendable {
  let scale: Point
  let column: Int
  let row: Int
}

/// A drawing, and the state of its tiles between the workers and the renderer. Its textures go when it does.
final class RasterSource: Sendable {
  private enum State {
    case pending
    case ready(Bitmap)
    case uploaded
  }

  private static let lastID: Atomic<Int> = Atomic(0)
  /// The ids of sources that have ended while they had textures.
  static let ended: Lock<[Int]> = Lock([])
  /// The bytes of tiles that are ready but not uploaded.
  static let readyBytes: Atomic<Int> = Atomic(0)

  let id: Int = lastID.add(1, ordering: .relaxed).newValue
  let drawing: any Drawing
  let extent: Rect
  let isImage: Bool
  private let tiles: Lock<[TileKey: State]> = Lock([:])

  init(_ drawing: any Drawing) {
    (self.drawing, extent, isImage) = (drawing, drawing.extent, drawing is Picture)
  }

  deinit {
    tiles.withLock { tiles in
      for case .ready(let bitmap) in tiles.values {
        Self.readyBytes.subtract(bitmap.pixels.count * 4, ordering: .relaxed)
      }
    }
    Self.ended.withLock { if $0.count < 1 << 20 { $0.append(id) } }
  }

  /// The level for showing the drawing at `scale` pixels per unit.
  func level(for scale: Point) -> Level {
    guard isImage else {
      func rounded(_ scale: Double) -> Double {
        let bounded = scale.clamped(0x1p-12, 256)
        let step = bounded.binade / 512
        return (bounded / step).rounded() * step
      }
      return Level(outline: extent, scale: Point(rounded(scale.x), rounded(scale.y)))
    }
    func halved(_ scale: Double) -> Double { min((scale.clamped(0x1p-16, 1) * 1.999).binade, 1) }
    return Level(image: extent.size, scale: Point(halved(scale.x), halved(scale.y)))
  }

  /// Marks a tile as being made. False if it is that, or made, already.
  func claim(_ key: TileKey) -> Bool {
    tiles.withLock { tiles in
      guard tiles[key] == nil else { return false }
      tiles[key] = .pending
      return true
    }
  }

  func isMade(_ key: TileKey) -> Bool {
    tiles.withLock { if case .pending = $0[key] ?? .pending { false } else { true } }
  }

  var isBusy: Bool { tiles.withLock { $0.values.contains { if case .pending = $0 { true } else { false } } } }

  /// Rasterises a tile, unless that has happened meanwhile.
  func make(_ key: TileKey, of level: Level) {
    guard !isMade(key) else { return }
    let bitmap = drawing.rasterize(scale: level.scale, pixels: level.window(column: key.column, row: key.row))
    tiles.withLock { tiles in
      guard case .pending = tiles[key] ?? .pending else { return }
      tiles[key] = .ready(bitmap)
      Self.readyBytes.add(bitmap.pixels.count * 4, ordering: .relaxed)
    }
  }

  /// Hands a ready tile over for upload. One that a lost context had is forgotten, so that it is made again.
  func take(_ key: TileKey) -> Bitmap? {
    tiles.withLock { tiles in
      switch tiles[key] {
      case .ready(let bitmap):
        tiles[key] = .uploaded
        Self.readyBytes.subtract(bitmap.pixels.count * 4, ordering: .relaxed)
        return bitmap
      case .uploaded: tiles[key] = nil
      default: break
      }
      return nil
    }
  }

  func forget(_ key: TileKey) { tiles.withLock { if case .uploaded = $0[key] { $0[key] = nil } } }

  /// Of the levels that have all tiles over `area`, the one nearest to `scale`.
  func completeLevel(near scale: Point, over area: Rect) -> Level? {
    let scales = tiles.withLock { Set($0.keys.map(\.scale)) }
    func distance(_ other: Point) -> Double { abs(log(other.x / scale.x)) + abs(log(other.y / scale.y)) }
    return scales.sorted { distance($0) < distance($1) }.lazy.map(level).first { level in
      let tiles = level.tiles(touching: area)
      return tiles.area <= 64 && tiles.allCells { isMade(TileKey(scale: level.scale, column: $0, row: $1)) }
    }
  }
}

extension PixelRect {
  /// Visits every cell, and tells whether all passed.
  @discardableResult func allCells(_ test: (_ column: Int, _ row: Int) -> Bool) -> Bool {
    guard !isEmpty else { return true }
    var passed = true
    for row in minY..<maxY { for column in minX..<maxX where !test(column, row) { passed = false } }
    return passed
  }
}
