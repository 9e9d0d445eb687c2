import Platform
import Wire

/// What the daemon asks of the player. A decoder delivers the frames of one source in order, as they are wanted. All
/// times in a source are in seconds from its first frame.
public enum PlayerRequest: Sendable, PlayerMessage {
  /// The first frame is the one that is shown at `start`. The daemon chooses the number, and never uses it again.
  case open(decoder: Int, PlayerSource, start: Double, hasSound: Bool)
  /// Allows so many more frames. A live source drops those that are not wanted.
  case want(decoder: Int, count: Int)
  /// The frame's memory may be written again.
  case release(decoder: Int, frame: Int)
  case sound(decoder: Int, SoundTiming)
  /// The memory of frames that have not been released is left as it is.
  case close(decoder: Int)
  case ping

  /// In seconds. A frame that begins so soon after a time is the frame of that time, since Matroska rounds to 1 ms.
  public static let timeTolerance: Double = 0.0006
  /// In seconds: the latest time in any source.
  public static let latestTime: Double = 1e9

  public var packet: Packet {
    switch self {
    case .open(let decoder, let source, let start, let hasSound):
      var packet = Packet("open", decoder, ["start": .number(start), "sound": .bool(hasSound)])
      switch source {
      case .file(let file): packet.descriptors = [file]
      case .url(let url): packet.fields["url"] = .string(url)
      }
      return packet
    case .want(let decoder, let count): return Packet("want", decoder, ["count": JSON(count)])
    case .release(let decoder, let frame): return Packet("release", decoder, ["frame": JSON(frame)])
    case .sound(let decoder, let timing):
      let fields: JSONObject = [
        "channel": JSON(timing.channel), "time": .number(timing.time), "at": .number(timing.monotonicTime),
        "rate": .number(timing.rate), "volume": .number(timing.volume),
      ]
      return Packet("sound", decoder, fields)
    case .close(let decoder): return Packet("close", decoder)
    case .ping: return Packet("ping")
    }
  }

  public init(_ packet: Packet) throws {
    switch try packet.type {
    case "open":
      let source: PlayerSource = try packet.descriptors.first.map { .file($0) } ?? .url(packet["url"].asString())
      let start = try packet["start"].asNumber(in: 0...Self.latestTime)
      self = try .open(decoder: packet.decoder, source, start: start, hasSound: packet["sound"].asBool())
    case "want": self = try .want(decoder: packet.decoder, count: packet["count"].asInteger(in: Packet.counts))
    case "release": self = try .release(decoder: packet.decoder, frame: packet["frame"].asInteger(in: Packet.counts))
    case "sound":
      let timing = try SoundTiming(
        channel: packet["channel"].asInteger(in: Packet.counts), time: packet["time"].asNumber(),
        monotonicTime: packet["at"].asNumber(), rate: packet["rate"].asNumber(), volume: packet["volume"].asNumber())
      self = try .sound(decoder: packet.decoder, timing)
    case "close": self = try .close(decoder: packet.decoder)
    case "ping": self = .ping
    default: throw packet["type"].mismatch("a request")
    }
  }
}

public enum PlayerSource: Sendable {
  /// It is read with `pread`, so any number of decoders can share it. Nothing that it names is opened.
  case file(FileDescriptor)
  case url(String)
}

/// When and how loudly a decoder's sound is heard.
public struct SoundTiming: Equatable, Sendable {
  /// The decoders of one channel play through one output, so that there is no gap between them.
  public let channel: Int
  /// This time in the source is heard at `monotonicTime`. A live source keeps its own time.
  public let time: Double
  public let monotonicTime: Double
  /// 0 pauses.
  public let rate: Double
  public let volume: Double

  public init(channel: Int, time: Double, monotonicTime: Double, rate: Double, volume: Double) {
    self.channel = channel
    self.time = time
    self.monotonicTime = monotonicTime
    self.rate = rate
    self.volume = volume
  }
}
