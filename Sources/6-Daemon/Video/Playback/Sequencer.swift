import PlayerProtocol
import Wire

/// The video thread's side of a playing video. It keeps the queue filled, from one decoder for each pass through a
/// clip. The next decoder is opened ahead, so neither a change of clip nor a loop leaves a gap.
final class Sequencer {
  /// One pass through a clip.
  private final class Pass {
    let place: Place
    let decoder: RemoteDecoder
    /// The times in the clip at which the last queued frame begins and ends.
    var lastFrame: (time: Double, endTime: Double)?

    init(_ place: Place, decoder: RemoteDecoder) {
      self.place = place
      self.decoder = decoder
    }

    /// The time in the clip that has yet to be queued.
    var reached: Double { lastFrame?.endTime ?? place.start }
  }

  private enum Phase {
    case waiting(Place, until: Double)
    case playing(Pass)
    /// At that play time.
    case finished(Double)
  }

  /// In seconds: how long a manual clock waits for a frame. For a file, that outlasts a restart of the player.
  static let filePatience: Double = 65
  private static let networkPatience: Double = 3

  /// So many frames are decoded ahead.
  private static let depth: Int = 6
  /// In seconds before a clip ends, the next is opened and decodes so many frames.
  private static let openingLead: Double = 1.5
  private static let framesOpenedAhead: Int = 2
  /// In seconds. Frames that are further ahead than this are reached by a seek.
  private static let longestCatchUp: Double = 2
  /// In seconds without a frame, after which a live source counts as stalled.
  private static let liveStallTime: Double = 3
  /// In seconds, after every clip has failed. It doubles with each failure.
  private static let retryDelays: ClosedRange<Double> = 0.25...4
  /// A file that loses the player more often with no new frame is taken to be the cause.
  private static let mostLosses: Int = 2

  let queue: FrameQueue
  private let channel: Int
  private let link: PlayerLink
  private let cues: Cues
  private var timeline: Timeline
  private var phase: Phase = .finished(0)
  private var orders: FrameQueue.Orders = FrameQueue.Orders()
  private var sources: VideoSources = VideoSources()
  private var next: RemoteDecoder?
  /// The passes whose frames have all been queued, and whose sound plays until that play time.
  private var sounding: [(pass: Pass, until: Double)] = []
  private var isReady: Bool = false
  private var hasBeenReady: Bool = false
  /// These count since the last new frame.
  private var losses: Int = 0
  private var failures: Int = 0
  private var retryDelay: Double = retryDelays.lowerBound
  private var loggedFailures: [Int: String] = [:]

  init(_ playlist: Playlist, queue: FrameQueue, channel: Int, link: PlayerLink, cues: Cues) {
    self.queue = queue
    self.channel = channel
    self.link = link
    self.cues = cues
    timeline = Timeline(playlist)
  }

  /// When `work` is needed even if nothing is heard from the player or the stage.
  var deadline: Double {
    switch phase {
    case .waiting(_, let time): hasRoom ? time : .infinity
    case .playing(let pass): isReady ? Self.stallTime(of: pass) : .infinity
    case .finished: .infinity
    }
  }

  func work(now: Double, stageOrigin: Double?, sources: VideoSources) {
    let new = queue.orders
    if new.seekNumber != orders.seekNumber {
      guard finishEarlierSeek() else { return }
      phase = .waiting(timeline.place(at: new.seekPosition), until: 0)
      sounding = []
    }
    orders = new
    if exchange(&self.sources, with: sources) != sources, case .playing(let pass) = phase {
      check(pass.decoder)
      next = nil
    }
    while step(now: now) {}
    sounding.removeAll { $0.until <= orders.target }
    guard let stageOrigin else { return }
    if case .playing(let pass) = phase { timeSound(of: pass, stageOrigin: stageOrigin) }
    for (pass, _) in sounding { timeSound(of: pass, stageOrigin: stageOrigin) }
  }

  private var hasRoom: Bool { queue.count < Self.depth }

  private static func stallTime(of pass: Pass) -> Double {
    pass.decoder.isLive ? (pass.decoder.owedSince ?? .infinity) + liveStallTime : .infinity
  }

  /// Under a stream of seeks no frame would ever be shown, if each cancelled the one before.
  private func finishEarlierSeek() -> Bool {
    guard case .playing(let pass) = phase, pass.lastFrame == nil, pass.decoder.clip.isFile else { return true }
    if let frame = pass.decoder.frames.first { queue.showAtOnce(frame) }
    return !pass.decoder.frames.isEmpty || pass.decoder.hasEnded || pass.decoder.failure != nil
  }

  /// Returns whether the phase has changed.
  private func step(now: Double) -> Bool {
    switch phase {
    case .waiting(let place, let time):
      guard now >= time, hasRoom else { return false }
      phase = .playing(begin(at: isFarBehind(place.origin + place.start) ? skip(from: place) : place))
    case .finished(let endTime):
      guard orders.loops else { return false }
      phase = .waiting(Place(index: 0, origin: endTime), until: now + pauseAfterFailures())
    case .playing(let pass):
      queueFrames(of: pass)
      guard let new = nextPhase(after: pass, now: now) else {
        keepDecoding(pass, now: now)
        return false
      }
      phase = new
    }
    return true
  }

  private func isFarBehind(_ playTime: Double) -> Bool { orders.target - playTime > Self.longestCatchUp }

  private func skip(from place: Place) -> Place {
    timeline.skip(from: place, to: orders.target, loops: orders.loops, onListEnd: queueListEnd)
  }

  // MARK: Decoding

  private func begin(at place: Place) -> Pass {
    let clip = timeline.playlist.clips[place.index]
    let opened = next.take().flatMap { $0.clip === clip && place.start == 0 && $0.failure == nil ? $0 : nil }
    return Pass(place, decoder: opened ?? cues.takeDecoder(of: clip, at: place.start) ?? open(clip, at: place.start))
  }

  private func open(_ clip: VideoClip, at time: Double) -> RemoteDecoder {
    let decoder = link.open(clip, at: time)
    check(decoder)
    return decoder
  }

  /// A reload may have changed what is allowed.
  private func check(_ decoder: RemoteDecoder) {
    guard !decoder.clip.isFile, (try? sources.check(decoder.clip.name)) == nil else { return }
    decoder.fail(.badSource("\"video-sources\" no longer allows it"))
  }

  private func queueFrames(of pass: Pass) {
    let decoder = pass.decoder
    let patience = decoder.clip.isFile ? Self.filePatience : Self.networkPatience
    let isWorking = failures == 0 || !decoder.frames.isEmpty
    queue.describeSource(isLive: decoder.isLive, patience: isWorking ? patience : 0)
    for frame in exchange(&decoder.frames, with: []) {
      if !exchange(&isReady, with: true) { queue.post(.ready(size: frame.size, duration: timeline.playlist.duration)) }
      hasBeenReady = true
      // After a restart at its end, a clip gives its last frame once more.
      if frame.endTime > pass.place.start || decoder.isLive { noteProgress() }
      guard !decoder.isLive else {
        // The frames of the clip before it come first.
        if queue.count == 0 { queue.showAtOnce(frame) }
        continue
      }
      let time = max(frame.time, pass.lastFrame?.time ?? 0)
      let endTime = max(frame.endTime, time)
      pass.lastFrame = (time, endTime)
      queue.add(
        .frame(frame, positionShift: pass.place.position - pass.place.origin), at: pass.place.origin + time,
        until: pass.place.origin + endTime, seekNumber: orders.seekNumber)
    }
  }

  private func noteProgress() {
    losses = 0
    failures = 0
    retryDelay = Self.retryDelays.lowerBound
  }

  private func keepDecoding(_ pass: Pass, now: Double) {
    let decoder = pass.decoder
    decoder.want(Self.depth - (decoder.isLive ? 0 : queue.count) - decoder.owedFrames)
    if now >= Self.stallTime(of: pass), exchange(&isReady, with: false) { queue.post(.stalled) }
    guard next == nil, pass.lastFrame != nil, orders.clock.rate > 0, let duration = decoder.clip.duration,
      duration - pass.reached < Self.openingLead * max(orders.clock.rate, 1),
      let index = timeline.index(after: pass.place.index) ?? (orders.loops ? 0 : nil)
    else { return }
    next = open(timeline.playlist.clips[index], at: 0)
    next?.want(Self.framesOpenedAhead)
  }

  /// Nil while the pass goes on.
  private func nextPhase(after pass: Pass, now: Double) -> Phase? {
    let decoder = pass.decoder
    if let failure = decoder.failure { return recover(pass, from: failure, now: now) }
    if decoder.hasEnded {
      guard pass.lastFrame != nil else { return recover(pass, from: .badSource("the stream has ended"), now: now) }
      return leave(pass, length: timeline.measure(clip: pass.place.index, lastFrameEnd: pass.reached), now: now)
    }
    // At the end of a clip the last frame can end long before the time that was asked for.
    guard isFarBehind(pass.place.origin + max(pass.reached, pass.place.start)), !decoder.isLive, hasRoom else {
      return nil
    }
    return .waiting(pass.place, until: now)
  }

  private func leave(_ pass: Pass, length: Double, now: Double) -> Phase {
    let endTime = pass.place.origin + length
    if pass.decoder.hasEnded, !link.service.hasManualClock { sounding.append((pass, endTime)) }
    guard let index = timeline.index(after: pass.place.index) else {
      if failures < timeline.playlist.clips.count || !orders.loops { queueListEnd(at: endTime, count: 1) }
      return .finished(endTime)
    }
    return .waiting(timeline.place(ofClip: index, origin: endTime), until: now)
  }

  private func queueListEnd(at time: Double, count: Int) {
    queue.add(.listEnd(count: count), at: time, until: time, seekNumber: orders.seekNumber)
  }

  private func timeSound(of pass: Pass, stageOrigin: Double) {
    let clock = orders.clock
    pass.decoder.sound = SoundTiming(
      channel: channel, time: clock.playTime - pass.place.origin, monotonicTime: stageOrigin + clock.stageTime,
      rate: pass.decoder.isLive ? 1 : clock.rate, volume: orders.volume)
  }

  // MARK: Failures

  /// A clip that is at fault is left for the next one. All else is tried again where it was, and so is a URL that has
  /// no other entry to give way to.
  private func recover(_ pass: Pass, from failure: DecoderFailure, now: Double) -> Phase {
    let clip = pass.decoder.clip
    var place = pass.place
    place.start = pass.reached
    queue.noteInterruption()
    if case .playerLost = failure, losses < Self.mostLosses {
      losses += 1
      return .waiting(place, until: now)
    }
    failures += 1
    let isRetried =
      switch failure {
      case .noMemory, .noPlayer: true
      case .badSource, .playerLost: !clip.isFile && timeline.playlist.clips.count == 1
      }
    report(failure.error(for: clip).message, of: place.index, isStall: isRetried && hasBeenReady && !clip.isFile)
    guard !isRetried else { return .waiting(place, until: now + takeRetryDelay()) }
    losses = 0
    return leave(pass, length: pass.reached, now: now)
  }

  private func report(_ message: String, of index: Int, isStall: Bool) {
    isReady = false
    queue.post(isStall ? .stalled : .failed(message))
    if loggedFailures.updateValue(message, forKey: index) != message { link.service.warn(message) }
  }

  private func pauseAfterFailures() -> Double {
    failures > 0 && failures >= timeline.playlist.clips.count ? takeRetryDelay() : 0
  }

  private func takeRetryDelay() -> Double {
    exchange(&retryDelay, with: min(2 * retryDelay, Self.retryDelays.upperBound))
  }
}
