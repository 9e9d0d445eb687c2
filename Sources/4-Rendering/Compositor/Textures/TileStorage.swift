import Content
import Geometry
import Rasters

/// Finds each tile a place: on an atlas page, which lets tiles share draw calls, or in a texture of its own.
struct TileStorage {
  /// A page may take one part in this many of the budget, since one tile in use keeps all of it.
  private static let leastPagesInBudget = 4

  private let textures: TextureStore
  private var pages: [(texture: Texture, atlas: Atlas)] = []

  init(textures: TextureStore) {
    self.textures = textures
  }

  /// Whether a tile of this size would take no further memory.
  mutating func hasFreePlace(for size: PixelRect, pageSide: Int?) -> Bool {
    guard let (page, place) = allocate(width: size.width, height: size.height, pageSide: pageSide) else { return false }
    pages[page].atlas.free(place)
    return true
  }

  /// Nil if the backend has no memory for it.
  mutating func store(_ bitmap: Bitmap, pageSide: Int?) -> (texture: Texture, place: PixelRect)? {
    var found = allocate(width: bitmap.width, height: bitmap.height, pageSide: pageSide)
    if found == nil, textures.backend.usesAtlases, let pageSide, addPage(side: pageSide) {
      found = allocate(width: bitmap.width, height: bitmap.height, pageSide: pageSide)
    }
    guard let (page, place) = found else {
      let texture = textures.makeTexture(width: bitmap.width, height: bitmap.height, from: bitmap)
      return texture.map { ($0, PixelRect(width: bitmap.width, height: bitmap.height)) }
    }
    guard textures.write(bitmap, to: pages[page].texture, at: place) else {
      pages[page].atlas.free(place)
      return nil
    }
    return (pages[page].texture, place)
  }

  mutating func release(_ tile: Tile) {
    guard let index = pages.firstIndex(where: { $0.texture.id == tile.texture.id }) else {
      return textures.delete(tile.texture)
    }
    pages[index].atlas.free(tile.place)
    // The last page is kept for the next label, unless the budget has been lowered.
    if pages[index].atlas.count == 0, pages.count > 1 || !textures.hasRoom(for: 0) {
      textures.delete(pages.remove(at: index).texture)
    }
  }

  mutating func deleteEmptyPages() {
    for index in pages.indices.reversed() where pages[index].atlas.count == 0 {
      textures.delete(pages.remove(at: index).texture)
    }
  }

  private mutating func allocate(width: Int, height: Int, pageSide: Int?) -> (page: Int, place: PixelRect)? {
    for index in pages.indices where pages[index].atlas.side == pageSide {
      if let place = pages[index].atlas.allocate(width: width, height: height) { return (index, place) }
    }
    return nil
  }

  /// False if the budget or the backend does not allow it.
  private mutating func addPage(side: Int) -> Bool {
    let bytes = PixelRect(width: side, height: side).byteCount
    guard textures.hasRoom(for: bytes), bytes <= textures.budget / Self.leastPagesInBudget else { return false }
    guard var texture = textures.makeTexture(width: side, height: side, from: nil) else { return false }
    texture.isAtlas = true
    let block = Atlas.whiteBlock
    let white = Bitmap(width: block.width, height: block.height, pixels: Array(repeating: .max, count: block.area))
    guard textures.write(white, to: texture, at: block) else {
      textures.delete(texture)
      return false
    }
    pages.append((texture, Atlas(side: side)))
    return true
  }
}
