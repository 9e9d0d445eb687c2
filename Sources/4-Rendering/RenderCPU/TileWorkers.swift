import Dispatch
import KernelRecords
import Platform

/// Draws tiles on the calling thread, and on others where that pays. Each thread takes the next tile that is left, so
/// one that wakes late delays nothing.
final class TileWorkers {
  /// More threads gain little, since writing the frame is limited by the memory bus.
  private static let mostThreads = 8
  /// In units of `PixelCost`. Waking a thread for less work than this costs more than it saves.
  private static let leastCostPerThread = 1_500_000
  private static let stackSize = 512 << 10

  private let queue = TileQueue()
  private let scratch = TileScratch()
  private var helpers: [NamedThread] = []

  init(threads: Int?) {
    for _ in 1..<min(max(threads ?? usableProcessorCount(), 1), Self.mostThreads) {
      // With fewer threads than wanted, frames only take longer.
      let thread = try? NamedThread(name: "lamina-tiles", stackSize: Self.stackSize) { [queue] in
        let scratch = TileScratch()
        while queue.waitForTiles() { queue.drawTiles(in: scratch) }
      }
      if let thread { helpers.append(thread) }
    }
  }

  deinit {
    queue.stop(helpers: helpers.count)
    for helper in helpers { helper.join() }
  }

  /// Returns when all tiles are drawn. Each is drawn by `job`, with its own block and pieces.
  func draw(_ tiles: SortedTiles, like job: Job, with kernels: KernelSet, cost: Int) {
    let batch = TileBatch(tiles: tiles, job: job, kernels: kernels)
    let helperCount = min(helpers.count, cost / Self.leastCostPerThread - 1, tiles.count - 1)
    guard helperCount > 0 else {
      for tile in 0..<tiles.count { batch.draw(tile, in: scratch) }
      return
    }
    queue.begin(batch, helpers: helperCount)
    queue.drawTiles(in: scratch)
    queue.waitForHelpers()
  }
}

private final class TileScratch {
  let start: UnsafeMutablePointer<UInt32>

  init() {
    let cacheLineBytes = 64
    let count = KernelSet.scratchLength
    start = UnsafeMutableRawPointer.allocate(byteCount: count * MemoryLayout<UInt32>.size, alignment: cacheLineBytes)
      .initializeMemory(as: UInt32.self, repeating: 0, count: count)
  }

  deinit { start.deallocate() }
}

/// The memory that it points to does not change until all of its tiles are drawn.
private struct TileBatch: @unchecked Sendable {
  let tiles: SortedTiles
  let job: Job
  let kernels: KernelSet

  func draw(_ tile: Int, in scratch: TileScratch) {
    var job = job
    job.tile = tiles.block(tile)
    job.pieces = tiles.pieces(tile)
    kernels.drawTile(&job, scratch: scratch.start)
  }
}

private final class TileQueue: Sendable {
  private struct State {
    var batch: TileBatch?
    var nextTile = 0
    var unfinishedTiles = 0
    /// Those that have been signalled, and have not woken yet.
    var wakingHelpers = 0
    var isAwaited = false
    var isStopping = false
  }

  private let state = Lock(State())
  private let hasTiles = DispatchSemaphore(value: 0)
  private let isFinished = DispatchSemaphore(value: 0)

  func begin(_ batch: TileBatch, helpers: Int) {
    let signals = state.withLock { state in
      state.batch = batch
      state.nextTile = 0
      state.unfinishedTiles = batch.tiles.count
      let signals = max(helpers - state.wakingHelpers, 0)
      state.wakingHelpers += signals
      return signals
    }
    for _ in 0..<signals { hasTiles.signal() }
  }

  func stop(helpers: Int) {
    state.withLock { $0.isStopping = true }
    for _ in 0..<helpers { hasTiles.signal() }
  }

  /// False when the thread should end.
  func waitForTiles() -> Bool {
    hasTiles.wait()
    return state.withLock { state in
      state.wakingHelpers -= 1
      return !state.isStopping
    }
  }

  func drawTiles(in scratch: TileScratch) {
    var finished = 0
    while let (batch, tile) = takeTile(afterFinishing: finished) {
      batch.draw(tile, in: scratch)
      finished = 1
    }
  }

  func waitForHelpers() {
    let mustWait = state.withLock { state in
      state.isAwaited = state.unfinishedTiles > 0
      return state.isAwaited
    }
    if mustWait { isFinished.wait() }
  }

  private func takeTile(afterFinishing finished: Int) -> (TileBatch, Int)? {
    state.withLock { state in
      state.unfinishedTiles -= finished
      if state.unfinishedTiles == 0, exchange(&state.isAwaited, with: false) { isFinished.signal() }
      guard let batch = state.batch, state.nextTile < batch.tiles.count else { return nil }
      state.nextTile += 1
      return (batch, state.nextTile - 1)
    }
  }
}
