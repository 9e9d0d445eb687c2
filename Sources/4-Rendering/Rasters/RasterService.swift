import Content
import Geometry
import Platform
import Synchronization

/// Gets tiles rasterised off the render thread: ahead of a commit, and whenever a frame finds one missing.
public final class RasterService: Sendable {
  private struct WeakSource {
    weak var source: RasterSource?
  }

  private struct Shapes {
    var bySpec: [ShapeSpec: WeakSource] = [:]
    /// At this size the table is next cleared of ended sources.
    var sweepCount: Int = leastSweepCount
    var prepared: [RasterSource] = []
  }

  private static let leastSweepCount = 16
  private static let mostPreparedShapes = 256

  private let onDelivery: @Sendable () -> Void
  private let deliveryCount: Atomic<Int> = Atomic(0)
  private let shapes: Lock<Shapes> = Lock(Shapes())

  /// `onDelivery` is called, on any thread, when a tile that a frame lacked is ready.
  public init(onDelivery: @escaping @Sendable () -> Void) {
    self.onDelivery = onDelivery
  }

  /// How often `onDelivery` has been called.
  public var deliveries: Int { deliveryCount.load(ordering: .acquiring) }

  /// Evicts the prepared tiles that no frame has taken in time.
  public func evictExpiredTiles() { ReadyTiles.shared.evictExpired(at: monotonicTime()) }

  /// Equal shapes share their rasters.
  func source(for spec: ShapeSpec) -> RasterSource {
    if let known = shapes.withLock({ $0.bySpec[spec]?.source }) { return known }
    let source = RasterSource(ShapeDrawing(spec), kind: .shape)
    shapes.withLock { shapes in
      if shapes.bySpec.count >= shapes.sweepCount {
        shapes.bySpec = shapes.bySpec.filter { $0.value.source != nil }
        shapes.sweepCount = 2 * shapes.bySpec.count + Self.leastSweepCount
      }
      shapes.bySpec[spec] = WeakSource(source: source)
    }
    return source
  }

  /// No node refers to a prepared shape until its commit is drawn.
  func keepUntilDrawn(_ shape: RasterSource) {
    shapes.withLock { $0.prepared = $0.prepared.suffix(Self.mostPreparedShapes - 1) + [shape] }
  }

  /// Has a worker make a tile that a frame lacks. Returns whether that is a new job.
  @discardableResult public func request(_ key: TileKey, of level: Level, from source: RasterSource) -> Bool {
    let status = source.claim(key)
    // A commit's preparation has made it since the frame looked, and that announces nothing.
    if status == .ready { announceDelivery() }
    guard status == .absent else { return false }
    WorkerPool.shared.run(source.drawing.workload) { [weak source] in
      source?.make(key, of: level)
      self.announceDelivery()
    }
    return true
  }

  /// Has a worker make the thumbnail of a drawing that no commit has waited for, since it was out of view.
  public func requestThumbnail(of source: RasterSource) {
    if let job = source.thumbnailJob { request(job.key, of: job.level, from: source) }
  }

  func announceDelivery() {
    deliveryCount.add(1, ordering: .releasing)
    onDelivery()
  }
}
