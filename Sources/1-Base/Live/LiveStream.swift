import Dispatch
import Platform

/// Carries frames from a producer's thread to the render thread, which latches the one that is due at display time.
/// It keeps its last frame for as long as it exists.
///
/// `Change.stream` in a transaction, or `RenderRequest.stream`, shows a stream in a layer. Any number of layers can
/// show the same one.
public final class LiveStream: Sendable {
  public enum Event: Equatable, Sendable {
    /// The frame reached a screen at `time` on the monotonic clock. `period` is that screen's refresh period.
    case presented(tag: Int, time: Double, period: Double)
    /// Another frame took its place before it reached a screen.
    case dropped(tag: Int)
    /// Whether any layer shows the stream on a lit screen. At first none does. Frames are latched all the same, but
    /// none is presented.
    case shown(Bool)
    /// A manual clock waits for the frame of this time. Submit frames until one is due later, or call `settle`.
    case wanted(time: Double)
  }

  /// So many frames can wait. One more drops the oldest.
  public static let capacity: Int = 8
  /// In seconds. A frame that is due so soon after a time counts as due at it.
  public static let tolerance: Double = 1e-6

  private struct State {
    var queue: [LiveFrame] = []
    var current: LiveFrame?
    var isCurrentPresented: Bool = false
    /// Whether the frame that was submitted last has been discarded, so that damage does not count from it.
    var hasGap: Bool = false
    /// The latest time that the render thread has asked for.
    var now: Double = -.infinity
    var settledTime: Double = -.infinity
    /// Whether a wait has run out, and the producer has done nothing since.
    var isStalled: Bool = false
    var isAwaited: Bool = false
    var isShown: Bool = false
    var wake: (@Sendable () -> Void)?

    func isSettled(at time: Double) -> Bool {
      time <= settledTime + tolerance || queue.last?.isDue(at: time) == false
    }

    /// Removes the first frame if the one after it makes it needless.
    mutating func takeSupersededFrame() -> LiveFrame? {
      guard queue.count > 1, queue.count > capacity || queue[1].isDue(at: now) || queue.last?.time == nil else {
        return nil
      }
      let dropped = queue.removeFirst()
      queue[0].absorb(dropped)
      return dropped
    }
  }

  /// Whether a manual clock waits for its frames.
  public let isTimed: Bool
  private let state: Lock<State> = Lock(State())
  private let progress: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let observer: @Sendable (Event) -> Void

  /// `observer` is called on the render thread or within a call of the producer's, with no lock held. It must not
  /// block. Each frame ends as either `presented` or `dropped`, except that the last one waits until it is shown.
  public init(isTimed: Bool = false, observer: @escaping @Sendable (Event) -> Void = { _ in }) {
    self.isTimed = isTimed
    self.observer = observer
  }

  // MARK: For the producer

  public var isShown: Bool { state.withLock { $0.isShown } }
  /// The frames that have not been latched yet.
  public var queuedCount: Int { state.withLock { $0.queue.count } }

  /// Frames must come in the order of their times. One with no time takes the place of all that wait.
  public func submit(_ given: LiveFrame) {
    var frame = given
    frame.prepare()
    let wake = state.withLock { state in
      if !exchange(&state.hasGap, with: false), let last = state.queue.last ?? state.current { frame.follow(last) }
      // The render thread knows when the first frame in the queue is due.
      let isNews = state.queue.first.map { $0.time != nil && frame.time == nil } ?? true
      state.queue.append(frame)
      return isNews ? state.wake : nil
    }
    dropSupersededFrames()
    noteProgress()
    wake?()
  }

  /// Drops the frames that wait, as for a seek, and forgets what was settled. The frame that is shown stays.
  public func discardQueuedFrames() {
    let dropped = state.withLock { state in
      state.hasGap = state.hasGap || !state.queue.isEmpty
      state.settledTime = -.infinity
      return exchange(&state.queue, with: [])
    }
    for frame in dropped { observer(.dropped(tag: frame.tag)) }
  }

  /// Tells a manual clock that every frame that is due by `time` has been submitted. A stream that is paused, has
  /// ended or has failed is settled through infinity. A later call takes the place of an earlier one.
  public func settle(through time: Double) {
    state.withLock { $0.settledTime = time }
    noteProgress()
  }

  private func noteProgress() {
    let isAwaited = state.withLock { state in
      state.isStalled = false
      return exchange(&state.isAwaited, with: false)
    }
    if isAwaited { progress.signal() }
  }

  /// Buffers are released outside the lock, since their callbacks may use the stream.
  private func dropSupersededFrames() {
    while let frame = state.withLock({ $0.takeSupersededFrame() }) { observer(.dropped(tag: frame.tag)) }
  }

  // MARK: For the render thread

  /// When the next frame is due, which is minus infinity if it has no time. Nil if none waits.
  public var nextTime: Double? { state.withLock { $0.queue.first.map { $0.time ?? -.infinity } } }

  /// `wake` is called on the producer's thread when `nextTime` has become earlier.
  public func setWaker(_ wake: (@Sendable () -> Void)?) { state.withLock { $0.wake = wake } }

  /// Makes the last frame that is due by `time` the current one, and returns the current one.
  public func latch(at time: Double) -> LiveFrame? {
    state.withLock { $0.now = time }
    dropSupersededFrames()
    var replaced: LiveFrame?
    var wasPresented = false
    let current = state.withLock { state in
      guard state.queue.first?.isDue(at: time) == true else { return state.current }
      replaced = exchange(&state.current, with: state.queue.removeFirst())
      wasPresented = exchange(&state.isCurrentPresented, with: false)
      return state.current
    }
    if let replaced, !wasPresented { observer(.dropped(tag: replaced.tag)) }
    return current
  }

  /// Blocks until the frame for `time` is known, or the producer has done nothing for `patience` seconds. After that,
  /// it does not wait again until the producer has done something.
  public func waitForFrame(at time: Double, patience: Double, atMost longest: Double) {
    func mustWait() -> Bool {
      state.withLock { state in
        state.now = time
        state.isAwaited = !state.isStalled && !state.isSettled(at: time)
        return state.isAwaited
      }
    }
    guard isTimed, mustWait() else { return }
    // This gives the producer buffers to fill.
    _ = latch(at: time)
    observer(.wanted(time: time))
    let end = DispatchTime.now() + longest
    while mustWait() {
      if progress.wait(timeout: min(.now() + patience, end)) == .timedOut { state.withLock { $0.isStalled = true } }
    }
  }

  /// Takes the current frame to be on its way to a screen, and returns its tag for `didPresent` or `didDrop`. Nil if
  /// it has been taken before.
  public func beginPresenting() -> Int? {
    state.withLock { state in
      state.current == nil || exchange(&state.isCurrentPresented, with: true) ? nil : state.current?.tag
    }
  }

  public func didPresent(tag: Int, at time: Double, period: Double) {
    observer(.presented(tag: tag, time: time, period: period))
  }

  public func didDrop(tag: Int) { observer(.dropped(tag: tag)) }

  public func setShown(_ isShown: Bool) {
    if state.withLock({ exchange(&$0.isShown, with: isShown) }) != isShown { observer(.shown(isShown)) }
  }
}

extension LiveFrame {
  fileprivate func isDue(at now: Double) -> Bool { time.map { $0 <= now + LiveStream.tolerance } ?? true }
}
