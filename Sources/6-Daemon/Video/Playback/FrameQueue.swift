import Platform
import PlayerProtocol

/// What a `Playback` on the render thread shares with its `Sequencer` on the video thread.
///
/// Its times are play times. The play time starts at the position of the last seek, and goes on rising through changes
/// of clip and loops.
final class FrameQueue: Sendable {
  /// Ties the play time to the stage's time.
  struct Clock: Equatable {
    var stageTime: Double = 0
    var playTime: Double = 0
    /// 0 while it is paused or held.
    var rate: Double = 0
  }

  /// What the playback wants.
  struct Orders: Equatable {
    /// Counts the seeks. What was decoded for an earlier one is not queued.
    var seekNumber: Int = 0
    var seekPosition: Double = 0
    /// The play time that is to be shown.
    var target: Double = 0
    var clock: Clock = Clock()
    var loops: Bool = false
    var volume: Double = 0
    var isClosed: Bool = false
  }

  enum Item {
    /// `positionShift` turns a play time into a position in the playlist.
    case frame(VideoFrame, positionShift: Double)
    /// The playlist has ended. A jump in time can pass its end more than once.
    case listEnd(count: Int)
  }

  struct State {
    var orders: Orders = Orders()
    /// In the order of their play times.
    var items: [(time: Double, item: Item)] = []
    /// A frame to show as soon as possible: one of a live source, or of a seek that another has followed.
    var immediateFrame: VideoFrame?
    var events: [MediaEvent] = []
    /// The play time up to which frames have been queued.
    var queuedUntil: Double = 0
    /// Whether the frames to come will be late, because their decoder has failed.
    var isInterrupted: Bool = false
    /// How many seconds a manual clock waits for the next item.
    var patience: Double = 0
    var isLive: Bool = false
    /// Whether the playback has run out of items.
    var isStarved: Bool = true
  }

  /// More events than this are lost if the stage does not take them.
  private static let mostEvents: Int = 64

  let state: Lock<State> = Lock(State())
  /// Signalled with each change that a starved playback should know of.
  let progress: WakeSignal = WakeSignal()
  private let service: VideoService

  init(service: VideoService) { self.service = service }

  // MARK: For the sequencer

  var orders: Orders { state.withLock { $0.orders } }
  var count: Int { state.withLock { $0.items.count } }

  func add(_ item: Item, at time: Double, until end: Double, seekNumber: Int) {
    change { state in
      guard seekNumber == state.orders.seekNumber else { return false }
      state.items.append((time, item))
      state.queuedUntil = end
      state.isInterrupted = false
      return exchange(&state.isStarved, with: false)
    }
  }

  func showAtOnce(_ frame: VideoFrame) {
    var replaced: VideoFrame?
    change { state in
      replaced = exchange(&state.immediateFrame, with: frame)
      return true
    }
    withExtendedLifetime(replaced) {}
  }

  func post(_ event: MediaEvent) {
    change { state in
      if state.events.count < Self.mostEvents { state.events.append(event) }
      if case .failed = event { state.patience = 0 }
      return true
    }
  }

  func noteInterruption() { state.withLock { $0.isInterrupted = true } }

  func describeSource(isLive: Bool, patience: Double) {
    change { state in
      let isNews = state.isLive != isLive || (patience < state.patience && state.isStarved)
      state.isLive = isLive
      state.patience = patience
      return isNews
    }
  }

  /// `body` returns whether the playback has to know.
  private func change(_ body: (inout State) -> Bool) {
    guard state.withLock(body) else { return }
    progress.signal()
    service.wakeStage()
  }
}
