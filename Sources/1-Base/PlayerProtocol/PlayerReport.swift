import Wire

/// What the player tells the daemon. A decoder sends `opened`, its frames, and then `ended`. It may fail at any point.
public enum PlayerReport: Sendable, PlayerMessage {
  /// The first report, once the player is able to decode.
  case hello(version: Int)
  /// The frames of a live source are sent when they are to be shown.
  case opened(decoder: Int, duration: Double?, isLive: Bool)
  case frame(decoder: Int, SharedFrame)
  case ended(decoder: Int)
  case failed(decoder: Int, message: String)
  /// For the log. Playback goes on.
  case warning(String)
  case pong

  /// Of this protocol.
  public static let version: Int = 1
  /// In bytes.
  private static let longestMessage: Int = 1024

  public var packet: Packet {
    switch self {
    case .hello(let version): Packet("hello", nil, ["version": JSON(version)])
    case .opened(let decoder, let duration, let isLive):
      Packet("opened", decoder, ["duration": duration.map(JSON.number) ?? .null, "live": .bool(isLive)])
    case .frame(let decoder, let frame): Packet("frame", decoder, frame.fields, descriptors: frame.planes.map(\.memory))
    case .ended(let decoder): Packet("ended", decoder)
    case .failed(let decoder, let message): Packet("failed", decoder, ["message": Self.shortened(message)])
    case .warning(let message): Packet("warning", nil, ["message": Self.shortened(message)])
    case .pong: Packet("pong")
    }
  }

  public init(_ packet: Packet) throws {
    switch try packet.type {
    case "hello": self = .hello(version: try packet["version"].asInteger(in: Packet.counts))
    case "opened":
      let duration = try packet["duration"].isNull ? nil : packet["duration"].asNumber(in: 0...PlayerRequest.latestTime)
      self = try .opened(decoder: packet.decoder, duration: duration, isLive: packet["live"].asBool())
    case "frame": self = try .frame(decoder: packet.decoder, SharedFrame(packet))
    case "ended": self = .ended(decoder: try packet.decoder)
    case "failed": self = try .failed(decoder: packet.decoder, message: packet["message"].asString())
    case "warning": self = .warning(try packet["message"].asString())
    case "pong": self = .pong
    default: throw packet["type"].mismatch("a report")
    }
  }

  private static func shortened(_ message: String) -> JSON {
    .string(String(decoding: message.utf8.prefix(longestMessage), as: UTF8.self))
  }
}
