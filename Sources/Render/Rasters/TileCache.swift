import Content
import Geometry
import Platform

/// Where a tile's window lies in a texture.
struct Tile {
  let texture: Texture
  let place: PixelRect
  var lastUse: Int
}

/// The tiles that are on the GPU. It uploads them when they are first drawn, and evicts the least recently drawn.
final class TileCache {
  private final class Resident {
    weak var source: RasterSource?
    var tiles: [TileKey: Tile] = [:]
  }

  /// How long one frame may spend rasterising simple shapes itself.
  private static let quickBudget = 0.004
  /// A drawing with more tiles than this loses those that have not been drawn for `staleFrames`.
  private static let tilesPerSource = 24
  private static let staleFrames = 120

  let service: RasterService
  var waits: Bool = false
  /// Counts the tiles that the budget had no room for.
  private(set) var refusals: Int = 0
  private let device: Device
  private var residents: [Int: Resident] = [:]
  private var pages: [(texture: Texture, atlas: Atlas)] = []
  private var ended: [Int] = []
  private var frame = 0
  private var quickTimeLeft = 0.0

  init(device: Device, service: RasterService) {
    self.device = device
    self.service = service
  }

  func beginFrame() {
    (frame, quickTimeLeft) = (frame + 1, Self.quickBudget)
    RasterSource.ended.withLock { swap(&$0, &ended) }
    for id in ended { residents.removeValue(forKey: id)?.tiles.values.forEach(release) }
    ended.removeAll(keepingCapacity: true)
  }

  /// Nil if the tile is not to be had in this frame; a worker is then making it, unless memory is short.
  func tile(_ column: Int, _ row: Int, of level: Level, from source: RasterSource) -> Tile? {
    let key = TileKey(scale: level.scale, column: column, row: row)
    if let resident = residents[source.id], var tile = resident.tiles[key] {
      tile.lastUse = frame
      resident.tiles.updateValue(tile, forKey: key)
      return tile
    }
    let window = level.window(column: column, row: row)
    guard makeRoom(for: window.area * 4) else {
      refusals += 1
      return nil
    }
    var bitmap = source.take(key)
    if bitmap == nil, waits || (source.isQuick(at: level.scale) && (quickTimeLeft > 0 || source.drawing is ShadowPatch))
    {
      let start = monotonicTime()
      source.make(key, of: level)
      quickTimeLeft -= monotonicTime() - start
      bitmap = source.take(key)
    }
    guard let bitmap else {
      service.request(key, of: level, from: source)
      return nil
    }
    let resident = residents[source.id] ?? Resident()
    (resident.source, residents[source.id]) = (source, resident)
    if resident.tiles.count >= Self.tilesPerSource { evict(from: resident, unusedSince: frame - Self.staleFrames) }
    let tile = upload(bitmap, pageSide: Atlas.side(for: level.core(column: column, row: row)))
    resident.tiles[key] = tile
    return tile
  }

  /// Has a tile made that will probably be drawn soon.
  func prefetch(_ column: Int, _ row: Int, of level: Level, from source: RasterSource) {
    if !waits { service.request(TileKey(scale: level.scale, column: column, row: row), of: level, from: source) }
  }

  /// Evicts tiles that this frame has not drawn until `bytes` more fit the budget. False if they cannot.
  func makeRoom(for bytes: Int) -> Bool {
    guard !device.hasRoom(for: bytes) else { return true }
    device.surfaces.trim()
    let uses = Set(residents.values.flatMap { $0.tiles.values.map(\.lastUse) }).filter { $0 < frame }.sorted()
    // In at most a few rounds, since each looks at every tile.
    let stride = max(uses.count / 8, 1)
    for (index, use) in uses.enumerated() where (index + 1) % stride == 0 || index == uses.count - 1 {
      if device.hasRoom(for: bytes) { break }
      for resident in residents.values { evict(from: resident, unusedSince: use) }
    }
    if !device.hasRoom(for: bytes) { device.note(.textureBudget) }
    return device.hasRoom(for: bytes)
  }

  private func evict(from resident: Resident, unusedSince use: Int) {
    for (key, tile) in resident.tiles where tile.lastUse <= use {
      resident.tiles[key] = nil
      resident.source?.forget(key)
      release(tile)
    }
  }

  private func upload(_ bitmap: Bitmap, pageSide: Int?) -> Tile {
    for index in 0...pages.count {
      if index == pages.count {
        // A page must be a small part of the budget, since one tile in use keeps all of it.
        guard let side = pageSide, device.hasRoom(for: side * side * 4), side * side * 4 <= device.budget / 4 else {
          break
        }
        addPage(side: side)
      }
      guard pages[index].atlas.side == pageSide,
        let place = pages[index].atlas.allocate(width: bitmap.width, height: bitmap.height)
      else { continue }
      device.write(bitmap, to: pages[index].texture, at: place)
      return Tile(texture: pages[index].texture, place: place, lastUse: frame)
    }
    let texture = device.makeTexture(width: bitmap.width, height: bitmap.height, from: bitmap)
    return Tile(texture: texture, place: PixelRect(width: bitmap.width, height: bitmap.height), lastUse: frame)
  }

  private func addPage(side: Int) {
    var texture = device.makeTexture(width: side, height: side, from: nil)
    texture.isAtlas = true
    let block = Atlas.whiteBlock
    let white = Bitmap(width: block.width, height: block.height, pixels: Array(repeating: .max, count: block.area))
    device.write(white, to: texture, at: block)
    pages.append((texture, Atlas(side: side)))
  }

  private func release(_ tile: Tile) {
    guard let index = pages.firstIndex(where: { $0.texture.name == tile.texture.name }) else {
      return device.delete(tile.texture)
    }
    pages[index].atlas.free(tile.place)
    if pages[index].atlas.count == 0, pages.count > 1 { device.delete(pages.remove(at: index).texture) }
  }
}
