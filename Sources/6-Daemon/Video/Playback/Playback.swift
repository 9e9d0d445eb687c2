import Layers
import Live
import Platform
import PlayerProtocol
import Wire

/// The render thread's side of a playing video. It keeps the clock, and takes each frame from the queue when it is
/// due. The clock is held while frames fail to come, so that the video goes on from where it was.
final class Playback: VideoPlayback {
  /// What is left in the queue after all that is due has been taken.
  private struct Outlook {
    /// The play time of the next item. Nil if the queue is empty.
    var nextTime: Double?
    /// The play time at which the playlist has ended, if it does not loop.
    var endTime: Double?
    var queuedUntil: Double = 0
    var isInterrupted: Bool = false
    var isLive: Bool = false
    var patience: Double = 0

    var isStarved: Bool { nextTime == nil && endTime == nil }
  }

  private enum Hold {
    /// For the first frame after a seek, or while a live source plays.
    case starting
    case stalled
    case ended
  }

  /// In seconds. Frames that are less late than this are dropped to catch up.
  private static let longestLag: Double = 0.5
  /// In seconds, on the real clock. Frames are taken so much early, or one that is due just at a refresh would come
  /// and go with the jitter of the display's clock.
  private static let lead: Double = 0.003
  /// In seconds. Beyond it, a `Double` could not tell frames apart.
  private static let latestPlayTime: Double = 1e11
  /// A jump in time reports no more loops than this.
  private static let mostLoopEvents: Int = 1000

  private(set) var position: Double = 0
  private(set) var nextChange: Double = .infinity

  private let playlist: Playlist
  private let stream: LiveStream
  private let service: VideoService
  private let queue: FrameQueue
  private var controls: VideoControls = VideoControls()
  private var clock: FrameQueue.Clock = FrameQueue.Clock()
  private var hold: Hold? = .starting
  /// A seek waits for the next update, which knows whether the list loops.
  private var pendingSeek: Double?
  private var hasStarted: Bool = false
  private var shown: VideoFrame?
  /// The newest frame that has been taken from the queue and not yet submitted.
  private var due: VideoFrame?
  private var positionShift: Double = 0
  private var lastReady: MediaEvent?
  /// The last event that was not `looped` or `ended`.
  private var status: MediaEvent?
  private var events: [(time: Double, event: MediaEvent)] = []

  init(_ playlist: Playlist, from position: Double, into stream: LiveStream, service: VideoService) {
    self.playlist = playlist
    self.stream = stream
    self.service = service
    queue = FrameQueue(service: service)
    pendingSeek = position
  }

  deinit {
    queue.state.withLock { $0.orders.isClosed = true }
    service.wake()
  }

  var isRunning: Bool { clock.rate > 0 }

  func seek(to position: Double) { pendingSeek = position }

  func update(at time: Double, with controls: VideoControls, report: (Double, JSONObject) -> Void) {
    if controls.colorRange != self.controls.colorRange { due = shown }
    self.controls = controls
    if let position = pendingSeek.take() { begin(at: playlist.wrapped(position, loops: controls.loops), time: time) }
    let target = min(clock.playTime + (time - clock.stageTime) * clock.rate, Self.latestPlayTime)
    var outlook = takeDueItems(by: target, at: time)
    while service.hasManualClock, outlook.isStarved, outlook.patience > 0, !outlook.isLive, hold != .stalled {
      guard queue.progress.wait(seconds: outlook.patience) else { break }
      outlook = takeDueItems(by: target, at: time)
    }
    steerClock(from: target, at: time, outlook)
    if let frame = due.take() {
      shown = frame
      stream.submit(frame.liveFrame(in: controls.colorRange))
    }
    for (time, event) in events { report(time, event.fields) }
    events.removeAll()
  }

  private func begin(at position: Double, time: Double) {
    clock = FrameQueue.Clock(stageTime: time, playTime: position)
    hold = .starting
    positionShift = 0
    // The frames are released outside the lock.
    _ = queue.state.withLock { state in
      state.orders.seekNumber += 1
      state.orders.seekPosition = position
      state.orders.target = position
      state.orders.loops = controls.loops
      state.queuedUntil = position
      if !hasStarted { state.patience = Sequencer.filePatience }
      return exchange(&state.items, with: [])
    }
    if !exchange(&hasStarted, with: true) { service.start(playlist, into: queue) }
    service.wake()
  }

  // MARK: The queue

  private func takeDueItems(by target: Double, at time: Double) -> Outlook {
    let limit = target + PlayerRequest.timeTolerance + (service.hasManualClock ? 0 : Self.lead * clock.rate)
    var outlook = Outlook()
    let needsSequencer = queue.state.withLock { state in
      let oldCount = state.items.count
      for event in state.events { note(event, at: time) }
      state.events.removeAll()
      if let frame = state.immediateFrame.take(), controls.rate > 0 || !state.isLive || shown == nil { due = frame }
      outlook.endTime = takeItems(from: &state.items, by: limit, at: time)
      outlook.nextTime = outlook.endTime == nil ? state.items.first?.time : nil
      outlook.queuedUntil = state.queuedUntil
      outlook.isInterrupted = state.isInterrupted
      outlook.isLive = state.isLive
      outlook.patience = state.patience
      state.isStarved = outlook.isStarved
      let hasNewTarget = exchange(&state.orders.target, with: outlook.endTime ?? target) != state.orders.target
      let hasNewLoops = exchange(&state.orders.loops, with: controls.loops) != controls.loops
      return state.items.count < oldCount || hasNewLoops || (hasNewTarget && outlook.isStarved)
    }
    if needsSequencer { service.wake() }
    return outlook
  }

  /// Returns the play time of the end, if that has come and the list does not loop.
  private func takeItems(
    from items: inout [(time: Double, item: FrameQueue.Item)], by limit: Double, at time: Double
  ) -> Double? {
    while let (playTime, item) = items.first, playTime <= limit {
      switch item {
      case .frame(let frame, let shift):
        due = frame
        positionShift = shift
      case .listEnd where !controls.loops: return playTime
      case .listEnd(let count):
        let event = (time: stageTime(of: playTime, by: time), event: MediaEvent.looped)
        events += repeatElement(event, count: min(count, Self.mostLoopEvents))
        positionShift = -playTime
      }
      items.removeFirst()
    }
    return nil
  }

  // MARK: The clock

  private func steerClock(from target: Double, at time: Double, _ outlook: Outlook) {
    var playTime = target
    let lag = Self.longestLag * max(clock.rate, 1)
    let stallTime = outlook.queuedUntil + (outlook.isInterrupted || service.hasManualClock ? 0 : lag)
    if let endTime = outlook.endTime {
      playTime = endTime
      if exchange(&hold, with: .ended) != .ended { events.append((stageTime(of: endTime, by: time), .ended)) }
    } else if !outlook.isStarved {
      if hold.take() == .stalled, status == .stalled, let lastReady { note(lastReady, at: time) }
    } else if outlook.isLive {
      playTime = min(target, outlook.queuedUntil)
      hold = .starting
    } else if hold == nil ? target >= stallTime : service.hasManualClock {
      playTime = min(target, outlook.queuedUntil)
      hold = .stalled
      if status == lastReady, status != nil { note(.stalled, at: time) }
    }

    let rate = hold == nil ? controls.rate : 0
    if rate != clock.rate || playTime != target {
      clock = FrameQueue.Clock(stageTime: time, playTime: playTime, rate: rate)
    }
    position = max((outlook.isStarved ? min(playTime, outlook.queuedUntil) : playTime) + positionShift, 0)
    nextChange = rate > 0 ? clock.stageTime + ((outlook.nextTime ?? stallTime) - clock.playTime) / rate : .infinity
    publishClock()
  }

  private func publishClock() {
    let isNews = queue.state.withLock { state in
      let old = state.orders
      state.orders.clock = clock
      state.orders.volume = controls.volume
      // A live source has no clock to pause its sound.
      if state.isLive, controls.rate == 0 { state.orders.volume = 0 }
      if clock.rate == 0 { state.orders.target = clock.playTime }
      return state.orders != old
    }
    if isNews { service.wake() }
  }

  /// When a play time that has been passed was reached.
  private func stageTime(of playTime: Double, by now: Double) -> Double {
    clock.rate > 0 ? min(clock.stageTime + max(playTime - clock.playTime, 0) / clock.rate, now) : now
  }

  /// Reports a change of the status.
  private func note(_ event: MediaEvent, at time: Double) {
    if case .ready = event { lastReady = event }
    if exchange(&status, with: event) != event { events.append((time, event)) }
  }
}
