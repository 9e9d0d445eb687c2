import PlayerProtocol
import Wire

/// Why a decoder gives no more frames.
enum DecoderFailure {
  case badSource(String)
  case noMemory(RequestError)
  /// The player has crashed or hung, perhaps over another source.
  case playerLost(String)
  /// The player could not be started.
  case noPlayer(String)

  func error(for clip: VideoClip) -> RequestError {
    switch self {
    case .badSource(let cause), .playerLost(let cause): .badVideo(clip.name, cause)
    case .noMemory(let error): error
    case .noPlayer(let cause): RequestError(.notAvailable, RequestError.badVideo(clip.name, cause).message)
    }
  }
}

/// A decoder in the player, which is closed when this is released. Users say here what they want of it, and
/// `PlayerLink` tells the player.
final class RemoteDecoder {
  let clip: VideoClip
  /// The time of the frame with which it begins.
  let start: Double
  /// Those that have arrived, for the user to take.
  var frames: [VideoFrame] = []
  var sound: SoundTiming?
  private(set) var isLive: Bool = false
  private(set) var hasEnded: Bool = false
  private(set) var failure: DecoderFailure?
  /// The frames that are wanted and have not arrived.
  private(set) var owedFrames: Int = 0
  /// On the monotonic clock: since when a frame has been owed and none has come.
  private(set) var owedSince: Double?

  private let number: Int
  private var importer: FrameImporter
  private var unsentWants: Int = 0
  private var sentSound: SoundTiming?

  init(number: Int, clip: VideoClip, start: Double, service: VideoService) {
    self.number = number
    self.clip = clip
    self.start = start
    importer = FrameImporter(name: clip.name) { service.release(frame: $0, of: number) }
  }

  func want(_ count: Int) {
    guard count > 0, !hasEnded, failure == nil else { return }
    owedFrames += count
    unsentWants += count
  }

  func fail(_ cause: DecoderFailure) {
    if failure == nil, !hasEnded { failure = cause }
    owedSince = nil
  }

  // MARK: For the link

  /// Gives `send` the requests for what has changed.
  func takeRequests(now: Double, _ send: (PlayerRequest) -> Void) {
    if let sound, exchange(&sentSound, with: sound) != sound { send(.sound(decoder: number, sound)) }
    guard unsentWants > 0, !hasEnded, failure == nil else { return }
    send(.want(decoder: number, count: exchange(&unsentWants, with: 0)))
    owedSince = owedSince ?? now
  }

  func noteOpened(duration: Double?, isLive: Bool) {
    self.isLive = isLive && !clip.isFile
    clip.duration = duration
  }

  func noteEnd() {
    hasEnded = failure == nil
    owedSince = nil
  }

  /// Throws if the player has broken the protocol.
  func take(_ shared: SharedFrame, now: Double) throws {
    guard failure == nil else { return }
    guard owedFrames > 0, !hasEnded else { throw RequestError(.invalidValue, "a frame was not asked for") }
    owedFrames -= 1
    owedSince = owedFrames > 0 ? now : nil
    do {
      frames.append(try importer.frame(from: shared))
    } catch let error as RequestError {
      fail(.noMemory(error))
    } catch {
      fail(.badSource("\(error)"))
    }
  }
}
