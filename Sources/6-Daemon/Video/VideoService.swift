import Glibc
import Platform
import PlayerProtocol
import Wire

/// What the other threads see of the video thread, which talks to the player. That thread starts with the first video.
public final class VideoService: Sendable {
  public struct Settings: Sendable {
    /// The player's program, or a socket that starts it. Nil is the program beside the daemon's own.
    public var player: String?
    public var sources: VideoSources = VideoSources()
    /// The limit `videos`.
    public var mostVideos: Int = 0

    public init() {}
  }

  /// What the video thread has yet to take.
  struct Mail {
    var cues: [Cue.Request] = []
    var playbacks: [(playlist: Playlist, queue: FrameQueue)] = []
    var releases: [(decoder: Int, frame: Int)] = []
  }

  struct State {
    var settings: Settings = Settings()
    /// The monotonic time of the stage's time 0, once that has come.
    var origin: Double?
    var mail: Mail = Mail()
    var wakeup: Wakeup?
  }

  private static let programName: String = "lamina-player"

  /// A manual clock waits for each frame, and has no sound.
  let hasManualClock: Bool
  /// Has the stage update its playbacks.
  let wakeStage: @Sendable () -> Void
  let warn: @Sendable (String) -> Void
  let state: Lock<State> = Lock(State())

  public init(
    hasManualClock: Bool, wakeStage: @escaping @Sendable () -> Void, warn: @escaping @Sendable (String) -> Void
  ) {
    self.hasManualClock = hasManualClock
    self.wakeStage = wakeStage
    self.warn = warn
  }

  public var settings: Settings { state.withLock { $0.settings } }
  public var isPlayerInstalled: Bool { access(playerPath, F_OK) == 0 }

  var playerPath: String {
    if let path = settings.player { return path }
    var own = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let length = readlink("/proc/self/exe", &own, own.count)
    let folder = own.prefix(max(length, 0)).reversed().drop { $0 != UInt8(ascii: "/") }.reversed()
    return String(decoding: folder, as: UTF8.self) + Self.programName
  }

  public func configure(_ settings: Settings) { change { $0.settings = settings } }
  public func noteStart(origin: Double) { change { $0.origin = origin } }

  /// Call this before making a clip.
  public func prepare() throws {
    guard isPlayerInstalled else {
      throw RequestError(
        .notAvailable, "video layers need the package \(Self.programName), and \(playerPath) is missing; install it")
    }
    guard state.withLock({ $0.wakeup == nil }) else { return }
    let thread = try VideoThread(service: self)
    let wakeup = thread.wakeup
    _ = try NamedThread(name: "lamina-video") { thread.run() }
    state.withLock { $0.wakeup = wakeup }
  }

  /// Has the frame for `time` decoded, and keeps the decoder for a layer that starts there within a few seconds.
  /// `isProbe` says that most likely none will. `done` is called on the video thread.
  public func cue(
    _ clip: VideoClip, at time: Double, isProbe: Bool, for requester: ObjectIdentifier,
    done: @escaping @Sendable (Result<VideoFrame, any Error>) -> Void
  ) {
    let request = Cue.Request(clip: clip, time: time, isProbe: isProbe, requester: requester, done: done)
    change { $0.mail.cues.append(request) }
  }

  func start(_ playlist: Playlist, into queue: FrameQueue) { change { $0.mail.playbacks.append((playlist, queue)) } }
  func release(frame: Int, of decoder: Int) { change { $0.mail.releases.append((decoder, frame)) } }
  func wake() { change { _ in } }

  private func change(_ body: (inout State) -> Void) {
    let wakeup = state.withLock { state in
      body(&state)
      return state.wakeup
    }
    wakeup?.signal()
  }
}
