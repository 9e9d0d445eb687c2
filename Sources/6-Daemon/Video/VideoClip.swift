import Geometry
import Layers
import Live
import Memory
import Platform
import PlayerProtocol
import Wire

/// A file or a URL that layers can play. A file stays open, so it plays on after it has been deleted or replaced.
public final class VideoClip: PreparedVideo {
  private struct State {
    var size: Size = .zero
    var duration: Double?
    /// The frames of cues, by their times.
    var posters: [Double: VideoFrame] = [:]
  }

  /// For the descriptor, and for what each playback keeps about an entry.
  private static let footprint: Int = 4096

  public let name: String
  let source: PlayerSource
  private let service: VideoService
  private let memory: Reservation
  private let state: Lock<State> = Lock(State())
  /// Tells whether a name still stands for the same file.
  public let origin: (any Sendable & Hashable)?

  public convenience init(name: String, file: FileDescriptor, origin: any Sendable & Hashable, service: VideoService)
    throws(RequestError)
  {
    try self.init(name: name, source: .file(file), origin: origin, service: service)
  }

  /// The player gets a copy of an upload, since it can read only what has a descriptor.
  public convenience init(name: String, bytes: [UInt8], origin: any Sendable & Hashable, service: VideoService) throws {
    let memory = try MemoryBudget.shared.reserve(bytes.count, .lasting, for: "the video \(name.quoted)")
    let copy = try SealedMemory.make(named: "lamina-video", copying: bytes)
    try self.init(name: name, source: .file(copy), origin: origin, service: service)
    self.memory.charge(total: Self.footprint + memory.bytes)
  }

  public convenience init(url: String, service: VideoService) throws(RequestError) {
    try self.init(name: url, source: .url(VideoSources.playerURL(url)), origin: nil, service: service)
  }

  private init(name: String, source: PlayerSource, origin: (any Sendable & Hashable)?, service: VideoService)
    throws(RequestError)
  {
    self.name = name
    self.source = source
    self.origin = origin
    self.service = service
    memory = try MemoryBudget.shared.reserve(
      Self.footprint, .lasting, for: "the video \(VideoSources.redacted(name).quoted)")
  }

  public var isFile: Bool { if case .file = source { true } else { false } }
  public var size: Size { state.withLock { $0.size } }

  /// What its container says, once it has been opened.
  var duration: Double? {
    get { state.withLock { $0.duration } }
    set { state.withLock { $0.duration = newValue } }
  }

  /// The first frame of a decoder that waits for a layer to start at `time`.
  public func poster(at time: Double) -> VideoFrame? { state.withLock { $0.posters[time] } }

  func setPoster(_ frame: VideoFrame?, at time: Double) {
    // The old one is released outside the lock.
    _ = state.withLock { state in
      if let frame, state.size == .zero { state.size = frame.size }
      return exchange(&state.posters[time], with: frame)
    }
  }

  public func makePlayback(of playlist: [any PreparedVideo], from position: Double, into stream: LiveStream)
    -> any VideoPlayback
  {
    Playback(Playlist(playlist), from: position, into: stream, service: service)
  }
}

/// The clips of a layer, laid end to end by the durations that their containers give.
public struct Playlist: Sendable {
  let clips: [VideoClip]

  public init(_ entries: [any PreparedVideo]) { clips = entries.compactMap { $0 as? VideoClip } }

  /// Nil unless every clip has one.
  var duration: Double? { clips.reduce(0 as Double?) { sum, clip in clip.duration.flatMap { sum?.advanced(by: $0) } } }

  func position(ofClip index: Int) -> Double { clips[..<index].reduce(0) { $0 + ($1.duration ?? 0) } }

  /// A position past the end comes round again if the list loops.
  func wrapped(_ position: Double, loops: Bool) -> Double {
    guard loops, let duration, duration > 0 else { return min(position, PlayerRequest.latestTime) }
    return position.truncatingRemainder(dividingBy: duration)
  }

  /// The clip at a position, and the time in it. One whose duration is not known takes all later positions.
  func locate(_ position: Double) -> (index: Int, time: Double) {
    var time = position
    for (index, clip) in clips.enumerated().dropLast() {
      guard let duration = clip.duration, time + PlayerRequest.timeTolerance >= duration else { return (index, time) }
      time = max(time - duration, 0)
    }
    return (clips.count - 1, time)
  }

  /// Where a layer with these values begins. Nil for an empty list.
  public func beginning(at position: Double, loops: Bool) -> (clip: VideoClip, time: Double)? {
    guard !clips.isEmpty else { return nil }
    let (index, time) = locate(wrapped(position, loops: loops))
    return (clips[index], time)
  }
}
