import Geometry
import Rasters

/// The patches of box shadows. Each is one small tile, which is made in the frame that first needs it.
struct ShadowPatches {
  private static let mostPatches = 128

  private var sources: [ShadowPatch.Key: RasterSource] = [:]

  /// Nil if the texture budget has no room for it.
  mutating func load(_ key: ShadowPatch.Key, into tiles: TileCache) -> (source: RasterSource, level: Level)? {
    let source = source(for: key)
    let level = Level(outline: source.extent, scale: Point(ShadowPatch.density, ShadowPatch.density))
    let outcome = tiles.load(PixelRect(width: 1, height: 1), of: level, from: source, effort: .quick)
    return outcome == .loaded ? (source, level) : nil
  }

  private mutating func source(for key: ShadowPatch.Key) -> RasterSource {
    if let known = sources[key] { return known }
    if sources.count >= Self.mostPatches { sources.removeAll(keepingCapacity: true) }
    let source = RasterSource(ShadowPatch(key), kind: .shadow)
    sources[key] = source
    return source
  }
}
