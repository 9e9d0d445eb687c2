import Content
import Geometry
import Layers
import Platform

/// Has a worker make the tiles of a layer's next frames, in order, since each frame is composed from the one before.
/// A frame that is ready in time does not wake the render thread.
public final class FramePrefetcher: FramePrefetching {
  private struct Progress {
    var isBusy: Bool = false
    /// Whether the renderer lacks a frame, and so must be told of the next that is made.
    var isAwaited: Bool = false
  }

  /// The frames of the last job, which stay for as long as this holds them.
  public private(set) var frames: [PreparedImage] = []
  private var lastJob: (first: Int, scale: Point)?
  private let progress: Lock<Progress> = Lock(Progress())

  public init() {}

  /// Set it before looking whether a frame is ready, or a delivery could come in between and go unnoticed.
  public func setAwaited(_ isAwaited: Bool) { progress.withLock { $0.isAwaited = isAwaited } }

  /// Does nothing while the last job is under way. A job that has failed is not repeated.
  public func prefetch(
    _ indices: (Int, Int?, Int?), of image: PreparedImage, at level: Level, by service: RasterService
  ) {
    guard lastJob.map({ $0 != (indices.0, level.scale) }) ?? true, !progress.withLock({ $0.isBusy }) else { return }
    lastJob = (indices.0, level.scale)
    // The old frames go only afterwards, since most of them are among the new.
    frames = [indices.0, indices.1, indices.2].compactMap { $0.map(image.frame) }
    let cells = level.tiles(touching: .everything)
    let missing = frames.filter { frame in !cells.allCells { frame.source.isMade(level.key(column: $0, row: $1)) } }
    guard !missing.isEmpty else { return }
    progress.withLock { $0.isBusy = true }
    WorkerPool.shared.run(.animation) { [progress] in
      for (index, frame) in missing.enumerated() {
        if frame.decodeFrame() { cells.forEachCell { frame.source.make(level.key(column: $0, row: $1), of: level) } }
        let isAwaited = progress.withLock { progress in
          if index == missing.count - 1 { progress.isBusy = false }
          return exchange(&progress.isAwaited, with: false)
        }
        if isAwaited { service.announceDelivery() }
      }
    }
  }
}
