import Content
import Geometry
import Glibc
import Memory
import Platform
import Synchronization

/// A drawing, and the state of its tiles between the workers and the renderer. Its textures go when it does.
public final class RasterSource: Sendable {
  public enum Kind: Sendable { case image, vectorImage, pattern, text, shape, shadow }

  public enum Status: Sendable { case absent, pending, ready, uploaded }

  private enum TileState {
    case pending
    case ready(ReadyTiles.Tile)
    /// A thumbnail, whose pixels are never given up.
    case permanent(Bitmap, Reservation)
    case uploaded
  }

  /// A thumbnail's sides have from this many pixels to twice as many, or those of the image.
  private static let thumbnailSide = 24.0
  /// That of a shape has thin lines to show.
  private static let shapeThumbnailSide = 128.0
  /// That of a vector image is not sharp at any size, but should show what it is.
  private static let vectorThumbnailSide = 48.0
  /// Bounds the list of ended sources while no frames are drawn.
  private static let mostEnded = 1 << 20
  private static let lastID: Atomic<Int> = Atomic(0)
  /// The ids of the sources that have ended since the renderer last released their textures.
  private static let ended: Lock<[Int]> = Lock([])

  public let id: Int = lastID.add(1, ordering: .relaxed).newValue
  public let drawing: any Drawing
  public let kind: Kind
  public let extent: Rect
  public let isOpaque: Bool
  private let readyTiles: ReadyTiles
  private let tiles: Lock<[TileKey: TileState]> = Lock([:])

  public convenience init(_ drawing: any Drawing, kind: Kind) { self.init(drawing, kind: kind, readyTiles: .shared) }

  init(_ drawing: any Drawing, kind: Kind, readyTiles: ReadyTiles) {
    self.drawing = drawing
    self.kind = kind
    self.readyTiles = readyTiles
    extent = drawing.extent
    isOpaque = drawing.isOpaque
  }

  deinit { Self.ended.withLock { if $0.count < Self.mostEnded { $0.append(id) } } }

  /// Swaps an empty list for the ids of the sources that have ended since the last call.
  public static func takeEnded(into ids: inout [Int]) { ended.withLock { swap(&$0, &ids) } }

  // MARK: Levels

  /// The level for showing the drawing at `scale` pixels per unit.
  public func level(for scale: Point) -> Level {
    switch kind {
    case .image: Level(image: extent.size, near: scale)
    case .vectorImage: Level(vectorImage: extent.size, near: scale)
    case .pattern: (drawing as? Pattern)?.level(for: scale) ?? Level(image: extent.size, near: scale)
    case .text, .shape, .shadow: Level(outline: extent, near: scale)
    }
  }

  /// The tiny level that is drawn when nothing better is ready. Only what a frame cannot rasterise itself has one:
  /// images, and shapes that may take seconds.
  public var thumbnail: Level? {
    let side: Double
    switch kind {
    case .image: side = Self.thumbnailSide
    case .vectorImage: side = Self.vectorThumbnailSide
    case .shape where !isWorthALateFrame && !extent.isEmpty: side = Self.shapeThumbnailSide
    default: return nil
    }
    return level(for: Point(side / extent.width, side / extent.height))
  }

  /// Makes the thumbnail. Nil once that exists, or if there is none.
  var thumbnailJob: RasterJob? {
    guard let level = thumbnail, case let key = level.key(column: 0, row: 0), !isMade(key) else { return nil }
    return RasterJob(source: self, level: level, key: key)
  }

  /// The levels that have any tiles, the nearest to `scale` first.
  public func knownLevels(near scale: Point) -> [Level] {
    let scales = tiles.withLock { Set($0.keys.map(\.scale)) }
    func distance(_ other: Point) -> Double { abs(log(other.x / scale.x)) + abs(log(other.y / scale.y)) }
    return scales.sorted { distance($0) < distance($1) }.map(level)
  }

  // MARK: Tiles

  public func status(of key: TileKey) -> Status { tiles.withLock { Self.status(of: $0[key]) } }

  public func isMade(_ key: TileKey) -> Bool {
    let status = status(of: key)
    return status == .ready || status == .uploaded
  }

  /// Whether a zoom would ask it for another level in each frame, far faster than workers can make them.
  public var hasCostlyLevels: Bool { kind == .vectorImage || (drawing as? Pattern)?.image.kind == .vectorImage }

  /// Whether a worker has yet to deliver any tile.
  public var isBusy: Bool { tiles.withLock { $0.values.contains { Self.status(of: $0) == .pending } } }

  /// Marks an absent tile as pending. Returns the status that it had.
  func claim(_ key: TileKey) -> Status {
    tiles.withLock { tiles in
      let status = Self.status(of: tiles[key])
      if status == .absent { tiles[key] = .pending }
      return status
    }
  }

  /// Rasterises a tile, unless that has happened meanwhile.
  func make(_ key: TileKey, of level: Level) {
    guard !isMade(key) else { return }
    let bitmap = drawing.rasterize(scale: level.scale, pixels: level.window(of: key))
    guard level != thumbnail else {
      let reservation = readyTiles.budget.charge(level.window(of: key).byteCount)
      return tiles.withLock { $0[key] = .permanent(bitmap, reservation) }
    }
    let tile = ReadyTiles.Tile(bitmap, in: readyTiles)
    tiles.withLock { tiles in
      if case .pending = tiles[key] ?? .pending { tiles[key] = .ready(tile) }
    }
    readyTiles.didMake(key, of: self, at: tile.madeAt)
  }

  /// Hands a ready tile over for upload.
  public func take(_ key: TileKey) -> Bitmap? {
    tiles.withLock { tiles in
      switch tiles[key] {
      case .ready(let tile):
        tiles[key] = .uploaded
        return tile.bitmap
      case .permanent(let bitmap, _): return bitmap
      default: return nil
      }
    }
  }

  /// Rasterises a tile for upload at once. It never waits among the ready tiles, where it could be evicted.
  public func makeAndTake(_ key: TileKey, of level: Level) -> Bitmap? {
    guard level != thumbnail else {
      make(key, of: level)
      return take(key)
    }
    let bitmap = drawing.rasterize(scale: level.scale, pixels: level.window(of: key))
    tiles.withLock { $0[key] = .uploaded }
    return bitmap
  }

  /// Notes that the tile's texture has gone.
  public func forget(_ key: TileKey) {
    tiles.withLock { tiles in
      if case .uploaded = tiles[key] { tiles[key] = nil }
      // A long list has thousands of sources, and an emptied table keeps its storage.
      if tiles.isEmpty { tiles = [:] }
    }
  }

  /// Evicts a tile that is still waiting for its upload.
  func discard(_ key: TileKey, madeAt time: Double) {
    // Returned from the closure, so that its pixels are freed outside the lock.
    _ = tiles.withLock { tiles -> TileState? in
      guard case .ready(let tile) = tiles[key], tile.madeAt == time else { return nil }
      return tiles.removeValue(forKey: key)
    }
  }

  private static func status(of state: TileState?) -> Status {
    switch state {
    case nil: .absent
    case .pending: .pending
    case .ready, .permanent: .ready
    case .uploaded: .uploaded
    }
  }
}

// What the render thread may rasterise itself.
extension RasterSource {
  private static let mostQuickImagePixels = 128.0 * 128
  private static let mostQuickImageBytes = 64 << 10

  /// Whether it takes about a millisecond at most.
  public func isQuick(at scale: Point) -> Bool {
    switch drawing {
    case let drawing as ShapeDrawing: drawing.shape.isQuick(at: scale)
    case let picture as Picture:
      extent.width * extent.height <= Self.mostQuickImagePixels && picture.bytes.count <= Self.mostQuickImageBytes
        && !picture.needsDecoderProcess
    case let frame as AnimationFrame: extent.width * extent.height <= Self.mostQuickImagePixels && frame.isDecoded
    case let pattern as Pattern: pattern.image.isQuick(at: scale)
    default: kind == .shadow
    }
  }

  /// Whether a late frame is better than one without it. The others have thumbnails instead.
  public var isWorthALateFrame: Bool { kind == .text || (kind == .shape && drawing.workload == .light) }
}

extension MeasuredShape {
  static let mostQuickSegments: Int = 300
  private static let mostQuickPixels = 500_000.0

  /// Whether it takes about a millisecond at most.
  public func isQuick(at scale: Point) -> Bool {
    complexity <= Self.mostQuickSegments && extent.width * scale.x * extent.height * scale.y <= Self.mostQuickPixels
  }
}
