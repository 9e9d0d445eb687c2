import Geometry
import Rasters

// Which level of a drawing a frame draws.
extension TileCache {
  /// No single drawing is given more tiles than this in one pass.
  static let mostTiles: Int = 64
  /// Enough halvings to bring any level down to one tile.
  private static let mostHalvings = 24
  /// What the texture budget has no room for is shown coarser, by up to so many halvings.
  private static let mostRefusals = 5
  /// A level is never made coarser for the sake of others if it takes no more than an icon, and no more than one part
  /// in this many of the budget.
  private static let partsForSmallLevel = 128
  private static let iconBytes = 64 << 10

  /// Loads the level that suits `scale` over `window`, or has workers make it. With `mayRunLate` the frame makes it
  /// itself if no other level can stand in.
  func loadLevel(of source: RasterSource, near scale: Point, over window: Rect, mayRunLate: Bool)
    -> (level: Level, isLoaded: Bool)
  {
    var level = source.level(for: scale)
    for _ in 0..<Self.mostHalvings {
      guard level.hasSeveralTiles, level.tiles(touching: window).area > Self.mostTiles else { break }
      level = source.level(for: level.scale / 2)
    }
    for _ in 0..<halvings where isReducible(level, of: source) { level = source.level(for: level.scale / 2) }
    if isReducible(level, of: source) {
      reducibleBytes += level.area(of: level.tiles(touching: window)) * MemoryLayout<UInt32>.size
    }
    for _ in 0..<Self.mostRefusals {
      let cells = level.tiles(touching: window)
      guard cells.area <= Self.mostTiles else { break }
      var outcome = load(cells, of: level, from: source, effort: .quick)
      if outcome == .notReady, mayRunLate, standInLevel(of: source, near: level.scale, over: window) == nil {
        outcome = load(cells, of: level, from: source, effort: .urgent)
      }
      // The delivery of the level that is under way brings another frame, which asks again.
      if outcome == .notReady, !(source.hasCostlyLevels && source.isBusy) { request(cells, of: level, from: source) }
      guard outcome == .refused else { return (level, outcome == .loaded) }
      level = source.level(for: level.scale / 2)
    }
    return (level, false)
  }

  /// Loads the level nearest to `scale` of those that are complete over `window`. A thumbnail is too coarse to count,
  /// unless it is what `scale` asks for.
  func standInLevel(of source: RasterSource, near scale: Point, over window: Rect) -> Level? {
    let wanted = source.level(for: scale)
    return source.knownLevels(near: wanted.scale).first { level in
      // A finer level would take the very memory that the halvings are to save.
      if halvings > 0, level.pixels.area > wanted.pixels.area, isReducible(level, of: source) { return false }
      let cells = level.tiles(touching: window)
      return (level == wanted || level != source.thumbnail) && cells.area <= Self.mostTiles
        && cells.allCells { source.isMade(level.key(column: $0, row: $1)) }
        && load(cells, of: level, from: source, effort: .nothing) == .loaded
    }
  }

  /// Loads the last resort for an image or an intricate shape.
  func thumbnail(of source: RasterSource) -> Level? {
    guard let level = source.thumbnail else { return nil }
    let cells = level.tiles(touching: .everything)
    let outcome = load(cells, of: level, from: source, effort: .urgent)
    if outcome == .notReady { request(cells, of: level, from: source) }
    return outcome == .loaded ? level : nil
  }

  /// Text has to stay legible.
  private func isReducible(_ level: Level, of source: RasterSource) -> Bool {
    source.kind != .text && level.pixels.byteCount > min(Self.iconBytes, budget / Self.partsForSmallLevel)
  }
}
