import Content
import Geometry
import Platform
import Scene
import Synchronization

public final class PreparedImage: PreparedContent {
  public let picture: Picture
  let source: RasterSource

  public init(_ picture: Picture) {
    self.picture = picture
    source = RasterSource(picture)
  }

  public var size: Size { picture.size }
}

public final class PreparedText: PreparedContent {
  public let layout: TextLayout
  let plain: RasterSource?
  let colored: RasterSource?

  public init(_ layout: TextLayout) {
    self.layout = layout
    (plain, colored) = (layout.plain.map(RasterSource.init), layout.colored.map(RasterSource.init))
  }

  public var size: Size { layout.size }
}

/// One tile to rasterise on a worker.
public struct RasterJob: Sendable {
  fileprivate let source: RasterSource
  fileprivate let level: Level
  fileprivate let key: TileKey

  public var workload: Workload { source.drawing.workload }
  public var pixelCount: Int { level.core(column: key.column, row: key.row).area }
  public func run() { source.make(key, of: level) }
}

/// Gets tiles rasterised off the render thread: ahead of a commit, and whenever a frame finds one missing.
public final class RasterService: Sendable {
  private struct WeakSource {
    weak var source: RasterSource?
  }

  private struct Shapes {
    var bySpec: [ShapeSpec: WeakSource] = [:]
    var sweepCount: Int = 256
    /// Keeps prepared shapes alive until their commit is drawn.
    var recent: [RasterSource] = []
  }

  /// A commit waits for at most so many pixels of one drawing, and so many bytes may wait for their first use.
  private static let mostPreparedPixels = 9_000_000
  private static let mostReadyBytes = 96 << 20

  private let onDelivery: @Sendable () -> Void
  private let deliveryCount: Atomic<Int> = Atomic(0)
  private let shapes: Lock<Shapes> = Lock(Shapes())

  /// `onDelivery` is called on a worker when a tile that a frame lacked is ready.
  public init(onDelivery: @escaping @Sendable () -> Void) {
    self.onDelivery = onDelivery
  }

  var deliveries: Int { deliveryCount.load(ordering: .acquiring) }

  /// The work that lets a layer appear whole in its first frame. `scale` is its pixels per point.
  public func preparation(for values: LayerValues, scale: Point) -> [RasterJob] {
    var jobs: [RasterJob] = []
    func prepare(_ source: RasterSource?, _ scale: Point) {
      guard let source else { return }
      var level = source.level(for: scale)
      while source.isImage, level.pixels.area > Self.mostPreparedPixels { level = source.level(for: level.scale / 2) }
      var room = Self.mostPreparedPixels
      var tiles = level.tiles(touching: .everything)
      (tiles.maxX, tiles.maxY) = (min(tiles.maxX, 256), min(tiles.maxY, 256))
      tiles.allCells { column, row in
        let key = TileKey(scale: level.scale, column: column, row: row)
        room -= level.core(column: column, row: row).area
        if room >= 0, !source.isMade(key) { jobs.append(RasterJob(source: source, level: level, key: key)) }
        return true
      }
    }
    guard RasterSource.readyBytes.load(ordering: .relaxed) < Self.mostReadyBytes else { return [] }
    // A layer that starts collapsed will most likely grow to its plain size.
    let scale = Point(scale.x > 0.01 ? scale.x : 1, scale.y > 0.01 ? scale.y : 1)
    if let plan = ImagePlan(values[object: .contents], values) { prepare(plan.source, plan.scale(at: scale)) }
    if let plan = TextPlan(values[object: .textLayout], values) {
      for source in [plan.text.plain, plan.text.colored] { prepare(source, scale * plan.zoom) }
    }
    let node = NodeShapes()
    node.update(values, rasters: self)
    for source in [node.fill.wanted, node.stroke.wanted].compactMap(\.self) where !source.isQuick(at: scale) {
      shapes.withLock { $0.recent = $0.recent.suffix(255) + [source] }
      prepare(source, scale)
    }
    return jobs
  }

  /// The memory of the tiles that show a layer's image within `window`, which is in the layer's coordinates.
  public func textureBytes(ofImageIn values: LayerValues, scale: Point, window: Rect) -> Int {
    guard let plan = ImagePlan(values[object: .contents], values), plan.frame.intersects(window) else { return 0 }
    let level = plan.source.level(for: plan.scale(at: scale))
    let part = Projection(from: plan.frame, to: plan.crop).bounds(of: plan.frame.intersection(window))
    return 4 * level.area(of: level.tiles(touching: part))
  }

  /// Equal shapes share their rasters.
  func source(for spec: ShapeSpec) -> RasterSource {
    if let known = shapes.withLock({ $0.bySpec[spec]?.source }) { return known }
    let source = RasterSource(ShapeDrawing(spec))
    shapes.withLock { shapes in
      if shapes.bySpec.count >= shapes.sweepCount {
        shapes.bySpec = shapes.bySpec.filter { $0.value.source != nil }
        shapes.sweepCount = 2 * shapes.bySpec.count + 16
      }
      shapes.bySpec[spec] = WeakSource(source: source)
    }
    return source
  }

  func request(_ key: TileKey, of level: Level, from source: RasterSource) {
    guard source.claim(key) else { return }
    WorkerPool.shared.run(source.drawing.workload) { [weak source] in
      source?.make(key, of: level)
      self.deliveryCount.add(1, ordering: .releasing)
      self.onDelivery()
    }
  }
}

extension RasterSource {
  /// Whether a frame can afford to rasterise it on the spot.
  func isQuick(at scale: Point) -> Bool {
    guard let shape = drawing as? ShapeDrawing else { return drawing is ShadowPatch }
    return shape.complexity <= 300 && extent.width * scale.x * extent.height * scale.y <= 500_000
  }
}
