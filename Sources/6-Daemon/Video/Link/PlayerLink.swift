import Platform
import PlayerProtocol
import Wire

/// Connects the decoders to the player. It starts the player when one is opened, and drops a player that crashes,
/// hangs or breaks the protocol. All decoders then fail, and their users open them again.
final class PlayerLink {
  private struct Entry {
    weak var decoder: RemoteDecoder?
    var isSent: Bool = false
  }

  /// In seconds, how long the player may take over each of these.
  private enum Timeout {
    /// At its first start, GStreamer loads every plugin.
    static let start: Double = 60
    /// It is pinged once a frame is this late.
    static let ping: Double = 0.5
    static let pong: Double = 2
    /// A seek decodes everything since the last keyframe.
    static let fileFrame: Double = 30
    static let networkFrame: Double = 10
  }

  /// In seconds. An unused player is kept so long.
  private static let idleTime: Double = 10
  /// In seconds, before a player is started again. It doubles while the players deliver nothing.
  private static let restartDelays: ClosedRange<Double> = 0.05...2
  private static let warningInterval: Double = 60
  /// Each decoder is a thread in the player, so a flood of commits must not open them faster than they can close.
  private static let openingInterval: Double = 0.005
  private static let mostReportsPerTurn: Int = 64
  private static let mostUnsentRequests: Int = 10_000

  let service: VideoService
  private let poller: Poller
  private var connection: PlayerConnection?
  private var entries: [Int: Entry] = [:]
  private var lastNumber: Int = 0
  private var unsent: [PlayerRequest] = []
  private var isAwaitingRoom: Bool = false
  private var isGreeted: Bool = false
  private var restartDelay: Double = restartDelays.lowerBound
  /// These are monotonic times.
  private var lastHeard: Double = 0
  private var pingTime: Double?
  private var nextStart: Double = 0
  private var nextOpening: Double = 0
  private var nextWarning: Double = 0
  private var idleSince: Double?
  /// Whether decoders have failed since their users last looked.
  private var hasNews: Bool = false

  init(service: VideoService, poller: Poller) {
    self.service = service
    self.poller = poller
  }

  var deadline: Double {
    guard !hasNews else { return 0 }
    let hasUnopened = entries.values.contains { !$0.isSent }
    guard connection != nil else { return hasUnopened ? nextStart : .infinity }
    guard isGreeted else { return lastHeard + Timeout.start }
    var deadline = min(hasUnopened ? nextOpening : .infinity, (idleSince ?? .infinity) + Self.idleTime)
    for decoder in decoders { deadline = min(deadline, Self.frameDeadline(of: decoder)) }
    return min(deadline, pingTime.map { $0 + Timeout.pong } ?? nextPing)
  }

  func open(_ clip: VideoClip, at time: Double) -> RemoteDecoder {
    lastNumber += 1
    let decoder = RemoteDecoder(
      number: lastNumber, clip: clip, start: min(time, PlayerRequest.latestTime), service: service)
    entries[lastNumber] = Entry(decoder: decoder)
    return decoder
  }

  func release(frame: Int, of decoder: Int) {
    if entries[decoder] != nil { unsent.append(.release(decoder: decoder, frame: frame)) }
  }

  /// Takes the player's reports, and notices if it has stopped working.
  func receive(now: Double) {
    hasNews = false
    do {
      for _ in 0..<Self.mostReportsPerTurn {
        guard let report = try connection?.socket.receive(PlayerReport.self) else { break }
        lastHeard = now
        pingTime = nil
        try take(report, now: now)
      }
      if connection != nil { checkTimeouts(now: now) }
    } catch is SystemError {
      drop("has crashed", now: now)
    } catch {
      drop("has sent a bad message: \(error)", now: now)
    }
  }

  /// Tells the player what the decoders' users have asked for. `isNeeded` keeps a player that has no decoder.
  func send(now: Double, isNeeded: Bool) {
    for (number, entry) in entries where entry.decoder == nil || entry.decoder?.failure != nil {
      if entry.isSent { unsent.append(.close(decoder: number)) }
      entries[number] = nil
    }
    idleSince = isNeeded || !entries.isEmpty ? nil : idleSince ?? now
    if let idleSince, now >= idleSince + Self.idleTime { disconnect() }
    if connection == nil, !entries.isEmpty, now >= nextStart { connect(now: now) }
    guard isGreeted else { return }
    openNextDecoder(now: now)
    for entry in entries.values where entry.isSent { entry.decoder?.takeRequests(now: now) { unsent.append($0) } }
    if pingTime == nil, now >= nextPing {
      pingTime = now
      unsent.append(.ping)
    }
    do { try flush() } catch { drop("has crashed", now: now) }
  }

  private var decoders: some Sequence<RemoteDecoder> { entries.values.lazy.compactMap(\.decoder) }

  private var nextPing: Double { max(decoders.compactMap(\.owedSince).min() ?? .infinity, lastHeard) + Timeout.ping }

  private static func frameDeadline(of decoder: RemoteDecoder) -> Double {
    (decoder.owedSince ?? .infinity) + (decoder.clip.isFile ? Timeout.fileFrame : Timeout.networkFrame)
  }

  private func take(_ report: PlayerReport, now: Double) throws {
    switch report {
    case .hello(PlayerReport.version): isGreeted = true
    case .hello: throw RequestError(.invalidValue, "it is of another release than the daemon")
    case .opened(let number, let duration, let isLive):
      entries[number]?.decoder?.noteOpened(duration: duration, isLive: isLive)
    case .frame(let number, let frame):
      try entries[number]?.decoder?.take(frame, now: now)
      restartDelay = Self.restartDelays.lowerBound
    case .ended(let number): entries[number]?.decoder?.noteEnd()
    case .failed(let number, let message): entries[number]?.decoder?.fail(.badSource(message))
    case .warning(let message) where now >= nextWarning:
      nextWarning = now + Self.warningInterval
      service.warn(VideoSources.redacted(message))
    case .warning, .pong: break
    }
  }

  private func checkTimeouts(now: Double) {
    guard isGreeted else { return now < lastHeard + Timeout.start ? () : drop("has hung", now: now) }
    if now >= (pingTime ?? .infinity) + Timeout.pong || unsent.count > Self.mostUnsentRequests {
      return drop("has hung", now: now)
    }
    for decoder in decoders where now >= Self.frameDeadline(of: decoder) {
      guard !decoder.clip.isFile else { return drop("has hung", now: now) }
      decoder.fail(.badSource("no picture has come for \(Timeout.networkFrame.shortText) seconds"))
    }
  }

  private func openNextDecoder(now: Double) {
    guard now >= nextOpening, let number = entries.lazy.filter({ !$0.value.isSent }).map(\.key).min(),
      let decoder = entries[number]?.decoder
    else { return }
    nextOpening = now + Self.openingInterval
    entries[number]?.isSent = true
    unsent.append(.open(decoder: number, decoder.clip.source, start: decoder.start, hasSound: !service.hasManualClock))
  }

  private func flush() throws {
    guard let socket = connection?.socket else { return }
    var count = 0
    while count < unsent.count, try socket.send(unsent[count]) { count += 1 }
    unsent.removeFirst(count)
    guard exchange(&isAwaitingRoom, with: !unsent.isEmpty) != isAwaitingRoom else { return }
    try poller.modify(socket.descriptor.raw, for: isAwaitingRoom ? [.readable, .writable] : .readable)
  }

  private func connect(now: Double) {
    do {
      let new = try PlayerConnection(path: service.playerPath)
      try poller.add(new.socket.descriptor.raw)
      connection = new
      lastHeard = now
    } catch {
      drop("is not available: \(error)", now: now)
    }
  }

  /// `cause` completes "lamina-player …".
  private func drop(_ cause: String, now: Double) {
    let message = "lamina-player \(cause)"
    if restartDelay < Self.restartDelays.upperBound { service.warn(message) }
    for decoder in decoders { decoder.fail(isGreeted ? .playerLost(message) : .noPlayer(message)) }
    entries = [:]
    hasNews = true
    nextStart = now + restartDelay
    restartDelay = min(2 * restartDelay, Self.restartDelays.upperBound)
    disconnect()
  }

  private func disconnect() {
    if let old = connection.take() { poller.remove(old.socket.descriptor.raw) }
    unsent = []
    isAwaitingRoom = false
    isGreeted = false
    pingTime = nil
  }
}
