import Memory
import Wire

/// A decoder that is opened for a commit. It proves that a file can be played, and gives the layer its first frame.
final class Cue {
  struct Request: Sendable {
    let clip: VideoClip
    let time: Double
    let isProbe: Bool
    let requester: ObjectIdentifier
    let done: @Sendable (Result<VideoFrame, any Error>) -> Void
  }

  let request: Request
  var decoder: RemoteDecoder?
  /// How often the player has been lost meanwhile.
  var losses: Int = 0
  /// When a cue that has its frame is given up.
  var expiry: Double = .infinity

  init(_ request: Request) { self.request = request }
}

/// The cues that wait, that are being decoded, and that are parked for a playback to take over.
final class Cues {
  private static let mostRunning: Int = 8
  /// A long playlist thus does not hold up the commits of others.
  private static let mostRunningPerRequester: Int = 2
  private static let mostParkedProbes: Int = 2
  /// The player may have been lost over another file.
  private static let mostLosses: Int = 1
  /// In seconds. It is longer than a `later` commit is prepared ahead.
  private static let parkingTime: Double = 5
  /// A commit is refused unless there is memory for about as many frames as playing takes.
  private static let framesToPlay: Int = 12

  private let link: PlayerLink
  private var waiting: [Cue] = []
  private var running: [Cue] = []
  /// The oldest comes first.
  private var parked: [Cue] = []

  init(link: PlayerLink) { self.link = link }

  var deadline: Double { parked.first?.expiry ?? .infinity }

  func add(_ request: Cue.Request) { waiting.append(Cue(request)) }

  /// Its first frame has yet to be taken.
  func takeDecoder(of clip: VideoClip, at time: Double) -> RemoteDecoder? {
    guard let index = parked.firstIndex(where: { $0.request.clip === clip && $0.request.time == time }) else {
      return nil
    }
    return unpark(at: index).decoder.flatMap { $0.failure == nil ? $0 : nil }
  }

  func work(now: Double, mostParked: Int) {
    running.removeAll { finish($0, now: now) }
    while parked.count > mostParked + Self.mostParkedProbes || deadline <= now { unpark(at: 0) }
    while parked.count(where: \.request.isProbe) > Self.mostParkedProbes {
      unpark(at: parked.firstIndex(where: \.request.isProbe) ?? 0)
    }
    while running.count < Self.mostRunning, let index = waiting.firstIndex(where: mayStart) {
      let cue = waiting.remove(at: index)
      running.append(cue)
      open(cue)
    }
  }

  private func mayStart(_ cue: Cue) -> Bool {
    running.count { $0.request.requester == cue.request.requester } < Self.mostRunningPerRequester
  }

  private func open(_ cue: Cue) {
    cue.decoder = link.open(cue.request.clip, at: cue.request.time)
    cue.decoder?.want(1)
  }

  /// Returns false if it is still running.
  private func finish(_ cue: Cue, now: Double) -> Bool {
    guard let decoder = cue.decoder else { return true }
    let clip = cue.request.clip
    if let frame = decoder.frames.first {
      cue.request.done(Result { try park(cue, with: frame, now: now) }.map { frame })
      return true
    }
    guard let failure = decoder.failure ?? (decoder.hasEnded ? .badSource("it has no frame") : nil) else {
      return false
    }
    if case .playerLost = failure, cue.losses < Self.mostLosses {
      cue.losses += 1
      open(cue)
      return false
    }
    cue.request.done(.failure(failure.error(for: clip)))
    return true
  }

  private func park(_ cue: Cue, with frame: VideoFrame, now: Double) throws {
    let clip = cue.request.clip
    let frameBytes = frame.buffer.planes.first?.memory.byteCount ?? 0
    _ = try MemoryBudget.shared.reserve(
      Self.framesToPlay * frameBytes, .lasting, for: "the frames of the video \(clip.name.quoted)")
    clip.setPoster(frame, at: cue.request.time)
    cue.expiry = now + Self.parkingTime
    parked.append(cue)
  }

  @discardableResult private func unpark(at index: Int) -> Cue {
    let cue = parked.remove(at: index)
    let (clip, time) = (cue.request.clip, cue.request.time)
    if !parked.contains(where: { $0.request.clip === clip && $0.request.time == time }) {
      clip.setPoster(nil, at: time)
    }
    return cue
  }
}
