import Content
import Geometry
import Platform
import Rasters

/// Where a tile's window lies in a texture.
struct Tile {
  let texture: Texture
  let place: PixelRect
  /// The last frame that drew it.
  var lastUse: Int
}

/// The tiles that are in textures. It uploads them when they are first drawn, and evicts the least recently drawn.
final class TileCache {
  /// What a frame may rasterise itself, if a tile is not ready.
  enum Effort {
    case nothing
    /// Simple shapes and icons, while the frame has time.
    case quick
    /// Text and shapes that would otherwise be left out, even if the frame is then late.
    case urgent
  }

  /// From the best to the worst.
  enum Outcome: Comparable {
    case loaded
    case notReady
    /// The texture budget, or the backend, has no room.
    case refused
  }

  private final class Resident {
    weak var source: RasterSource?
    let isText: Bool
    var tiles: [TileKey: Tile] = [:]

    init(_ source: RasterSource) {
      self.source = source
      isText = source.kind == .text
    }
  }

  private struct Request {
    weak var source: RasterSource?
    let level: Level
    let key: TileKey
  }

  /// How many seconds one frame may spend on each `Effort`.
  private static let quickSeconds = 0.004
  private static let urgentSeconds = 0.5
  /// A drawing with more tiles than this loses those that have not been drawn for `staleFrames`.
  private static let tilesPerSource = 24
  private static let staleFrames = 120
  /// Text is cheap to make again, so it is kept only up to this, lest a long list fill the whole budget.
  private static let textAllowance = 4 << 20
  /// If the text in use exceeds the allowance, the next attempt to trim it waits for so many more bytes.
  private static let textBytesBetweenTrims = 2 << 20
  /// Text that was drawn within so many frames is in use, on one output or another.
  private static let recentFrames = 4
  /// Eviction visits every tile in each round.
  private static let evictionRounds = 8

  let service: RasterService
  /// Makes a frame rasterise whatever it lacks.
  var waits: Bool = false
  /// Large images and shapes are drawn coarser by so many halvings.
  var halvings: Int = 0
  /// What this frame has wanted for such drawings.
  var reducibleBytes: Int = 0
  /// Whether a tile of this frame has found no room.
  private(set) var hasRefusedTile: Bool = false
  private(set) var frame: Int = 0
  private let textures: TextureStore
  private let surfaces: SurfacePool
  private var storage: TileStorage
  private var residents: [Int: Resident] = [:]
  private var requests: [Request] = []
  private var ended: [Int] = []
  private var transients: TransientShapes
  /// What `use` returned last in this frame. A tile is usually loaded, and then painted at once.
  private var lastUsed: (source: Int, key: TileKey, tile: Tile)?
  private var rasterizingSeconds = 0.0
  /// Of the tiles that this frame has drawn or prefetched.
  private var bytesInUse = 0
  /// Whether this frame has already evicted every tile that it can. Looking again would visit them all for nothing.
  private var hasEvictedAll = false
  private var textBytes = 0
  private var textBytesAtNextTrim = textAllowance

  init(textures: TextureStore, surfaces: SurfacePool, service: RasterService) {
    self.textures = textures
    self.surfaces = surfaces
    self.service = service
    storage = TileStorage(textures: textures)
    transients = TransientShapes(textures: textures)
  }

  /// The sources outlive the textures, and must not take their tiles for uploaded.
  deinit {
    for resident in residents.values { for key in resident.tiles.keys { resident.source?.forget(key) } }
  }

  var budget: Int { textures.budget }
  var drawsCoverage: Bool { textures.backend.drawsCoverage }

  func beginFrame() {
    frame += 1
    rasterizingSeconds = 0
    bytesInUse = 0
    reducibleBytes = 0
    hasRefusedTile = false
    hasEvictedAll = false
    lastUsed = nil
    transients.beginFrame()
    releaseEndedSources()
    if textBytes > textBytesAtNextTrim { trimText() }
    // The budget may have been lowered.
    _ = makeRoom(for: 0)
  }

  /// Uploads what workers have made for earlier frames, as far as there is room.
  func collectDeliveries() {
    guard !requests.isEmpty else { return }
    requests.removeAll { request in
      guard let source = request.source else { return true }
      let status = source.status(of: request.key)
      if status == .ready, textures.hasRoom(for: request.level.window(of: request.key).byteCount) {
        upload(request.key, of: request.level, from: source, lastUse: frame)
      }
      return status != .pending
    }
  }

  // MARK: Loading

  /// A tile that is in a texture. It is then safe from eviction until the next frame.
  func use(_ key: TileKey, of source: RasterSource) -> Tile? {
    if let lastUsed, lastUsed.source == source.id, lastUsed.key == key { return lastUsed.tile }
    guard let resident = residents[source.id], var tile = resident.tiles[key] else { return nil }
    if tile.lastUse != frame {
      tile.lastUse = frame
      resident.tiles.updateValue(tile, forKey: key)
      bytesInUse += tile.place.byteCount
    }
    lastUsed = (source.id, key, tile)
    return tile
  }

  /// Gets as many as it can of a range of columns and rows into textures.
  func load(_ cells: PixelRect, of level: Level, from source: RasterSource, effort: Effort) -> Outcome {
    var worst = Outcome.loaded
    cells.forEachCell { column, row in
      let key = level.key(column: column, row: row)
      if use(key, of: source) == nil { worst = max(worst, load(key, of: level, from: source, effort: effort)) }
    }
    if worst == .refused { hasRefusedTile = true }
    return worst
  }

  /// A texture whose top left shows `window` of a shape until the frame ends. Nil if the shape is not quick, or the
  /// frame has no time or memory for it.
  func load(transient shape: MeasuredShape, scale: Point, window: PixelRect) -> Texture? {
    let size = TransientShapes.textureSize(for: window)
    guard shape.isQuick(at: scale), max(size.width, size.height) <= textures.backend.largestTexture, halvings == 0
    else { return nil }
    let key = TransientShapes.Key(shape, scale: scale)
    if let texture = transients.drawn[key] { return texture }
    guard waits || rasterizingSeconds < Self.quickSeconds,
      transients.hasFreeTexture(for: window) || evict(toFit: size.byteCount)
    else { return nil }
    let start = monotonicTime()
    defer { rasterizingSeconds += monotonicTime() - start }
    return transients.draw(shape, as: key, scale: scale, window: window)
  }

  /// The same for a shape that has been rasterised already. Nil if there is no memory for it.
  func load(transient coverage: Coverage) -> Texture? {
    let bytes = TransientShapes.textureSize(for: coverage.area).byteCount
    return transients.hasFreeTexture(for: coverage.area) || makeRoom(for: bytes) ? transients.draw(coverage) : nil
  }

  /// Has workers make those of the tiles that are not in textures.
  func request(_ cells: PixelRect, of level: Level, from source: RasterSource) {
    cells.forEachCell { column, row in
      let key = level.key(column: column, row: row)
      if residents[source.id]?.tiles[key] == nil { request(key, of: level, from: source) }
    }
  }

  /// Gets tiles ready that will probably be drawn soon, while the frame needs less than half of the budget.
  func prefetch(_ cells: PixelRect, of level: Level, from source: RasterSource) {
    guard !waits, halvings == 0 else { return }
    _ = cells.allCells { column, row in
      let key = level.key(column: column, row: row)
      let bytes = level.window(of: key).byteCount
      let resident = residents[source.id]
      let tile = resident?.tiles[key]
      guard tile?.lastUse != frame else { return true }
      bytesInUse += bytes
      guard bytesInUse <= textures.budget / 2 else { return false }
      // As if the last frame had drawn it, so that it can still give way to what this one draws.
      if let resident, var tile {
        tile.lastUse = frame - 1
        resident.tiles.updateValue(tile, forKey: key)
      } else if source.status(of: key) != .ready {
        request(key, of: level, from: source)
      } else if evict(toFit: bytes) {
        upload(key, of: level, from: source, lastUse: frame - 1)
      }
      return true
    }
  }

  private func load(_ key: TileKey, of level: Level, from source: RasterSource, effort: Effort) -> Outcome {
    guard textures.failedAt == nil else { return .refused }
    let isReady = source.status(of: key) == .ready
    // Nothing is evicted for a tile that is yet to come, since that might be its stand-in.
    guard isReady || mayRasterize(source, at: level.scale, effort: effort) else { return .notReady }
    let window = level.window(of: key)
    let hasPlace = storage.hasFreePlace(for: window, pageSide: Level.atlasSide(for: level.core(of: key)))
    guard hasPlace || makeRoom(for: window.byteCount) else { return .refused }
    let start = monotonicTime()
    let bitmap = source.take(key) ?? (waits || !isReady ? source.makeAndTake(key, of: level) : nil)
    rasterizingSeconds += monotonicTime() - start
    guard let bitmap else { return .notReady }
    guard insert(bitmap, as: key, of: level, from: source, lastUse: frame) else { return .refused }
    bytesInUse += window.byteCount
    return .loaded
  }

  private func mayRasterize(_ source: RasterSource, at scale: Point, effort: Effort) -> Bool {
    switch effort {
    case .nothing: false
    case .quick:
      waits || source.kind == .shadow || (rasterizingSeconds < Self.quickSeconds && source.isQuick(at: scale))
    case .urgent: rasterizingSeconds < Self.urgentSeconds && (source.isWorthALateFrame || source.isQuick(at: scale))
    }
  }

  private func request(_ key: TileKey, of level: Level, from source: RasterSource) {
    if service.request(key, of: level, from: source) {
      requests.append(Request(source: source, level: level, key: key))
    }
  }

  private func upload(_ key: TileKey, of level: Level, from source: RasterSource, lastUse: Int) {
    guard textures.failedAt == nil, residents[source.id]?.tiles[key] == nil, let bitmap = source.take(key) else {
      return
    }
    _ = insert(bitmap, as: key, of: level, from: source, lastUse: lastUse)
  }

  /// False if the backend has no memory for it.
  private func insert(_ bitmap: Bitmap, as key: TileKey, of level: Level, from source: RasterSource, lastUse: Int)
    -> Bool
  {
    if let resident = residents[source.id], resident.tiles.count >= Self.tilesPerSource {
      evict(from: resident, unusedSince: frame - Self.staleFrames)
    }
    guard let (texture, place) = storage.store(bitmap, pageSide: Level.atlasSide(for: level.core(of: key))) else {
      source.forget(key)
      return false
    }
    let resident = residents[source.id] ?? Resident(source)
    residents[source.id] = resident
    resident.tiles[key] = Tile(texture: texture, place: place, lastUse: lastUse)
    if resident.isText { textBytes += place.byteCount }
    return true
  }

  // MARK: Eviction

  /// Evicts what this frame has not drawn until `bytes` more fit the budget. False, and logged, if they cannot.
  func makeRoom(for bytes: Int) -> Bool {
    if evict(toFit: bytes) { return true }
    textures.hasRefused = true
    return false
  }

  private func evict(toFit bytes: Int) -> Bool {
    guard !textures.hasRoom(for: bytes) else { return true }
    guard bytes <= textures.budget else { return false }
    surfaces.trim()
    transients.trim()
    storage.deleteEmptyPages()
    if !hasEvictedAll {
      evictOldest(of: Array(residents.values), before: frame) { textures.hasRoom(for: bytes) }
      hasEvictedAll = !textures.hasRoom(for: bytes)
    }
    return textures.hasRoom(for: bytes)
  }

  private func trimText() {
    evictOldest(of: residents.values.filter(\.isText), before: frame - Self.recentFrames) {
      textBytes <= Self.textAllowance / 2
    }
    residents = residents.filter { !$0.value.tiles.isEmpty }
    textBytesAtNextTrim = max(Self.textAllowance, textBytes + Self.textBytesBetweenTrims)
  }

  private func evictOldest(of candidates: [Resident], before frame: Int, until isEnough: () -> Bool) {
    let uses = Set(candidates.flatMap { $0.tiles.values.map(\.lastUse) }).filter { $0 < frame }.sorted()
    let stride = max(uses.count / Self.evictionRounds, 1)
    for (index, use) in uses.enumerated() where (index + 1) % stride == 0 || index == uses.count - 1 {
      if isEnough() { break }
      for resident in candidates { evict(from: resident, unusedSince: use) }
    }
  }

  private func evict(from resident: Resident, unusedSince use: Int) {
    for (key, tile) in resident.tiles where tile.lastUse <= use {
      resident.tiles[key] = nil
      resident.source?.forget(key)
      if resident.isText { textBytes -= tile.place.byteCount }
      storage.release(tile)
    }
  }

  private func releaseEndedSources() {
    RasterSource.takeEnded(into: &ended)
    for id in ended {
      if let resident = residents.removeValue(forKey: id) { evict(from: resident, unusedSince: frame) }
    }
    ended.removeAll(keepingCapacity: true)
  }
}
