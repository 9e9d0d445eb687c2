import Platform
import PlayerProtocol

/// Delivers the frames of one source to the daemon, on a thread of its own.
final class ClipDecoder: Sendable {
  private struct Orders {
    var wanted: Int = 0
    var isClosed: Bool = false
    /// By number, what keeps the memory of the frames that the daemon has.
    var lent: [Int: Sample] = [:]
  }

  private struct Closed: Error {}

  /// In seconds. Without a signal, a pipeline can have failed to open, or be waiting for its sound to be taken.
  private static let longestWaitForFrame: Double = 0.25

  let sound: SoundTrack?
  private let number: Int
  private let start: Double
  private let reporter: Reporter
  private let wake: WakeSignal = WakeSignal()
  private let orders: Lock<Orders> = Lock(Orders())

  init(number: Int, start: Double, hasSound: Bool, reporter: Reporter) {
    self.number = number
    self.start = start
    self.reporter = reporter
    sound = hasSound ? SoundTrack() : nil
  }

  // MARK: On the main thread

  func run(_ source: PlayerSource) {
    reportingFailure { _ = try NamedThread(name: "lamina-decoder") { [self] in reportingFailure { try play(source) } } }
  }

  func want(_ count: Int) {
    orders.withLock { $0.wanted += count }
    wake.signal()
  }

  func release(_ frame: Int) { _ = orders.withLock { $0.lent.removeValue(forKey: frame) } }

  func close() {
    orders.withLock { $0.isClosed = true }
    wake.signal()
  }

  // MARK: On its own thread

  private func reportingFailure(_ body: () throws -> Void) {
    do {
      try body()
    } catch is Closed {
    } catch {
      reporter.send(.failed(decoder: number, message: "\(error)"))
    }
  }

  private func play(_ source: PlayerSource) throws {
    let allocator = SharedAllocator()
    defer { allocator.close() }
    let pipeline = try DecodingPipeline(source: source, sound: sound, allocator: allocator, wake: wake)
    defer {
      sound?.stop()
      pipeline.stop()
    }
    pipeline.start()
    let reader = try FrameReader(pipeline: pipeline) { [self] in
      if try !wait(seconds: Self.longestWaitForFrame) { sound?.setReadsAhead(true) }
    }
    let isLive = pipeline.isLive
    reporter.send(.opened(decoder: number, duration: isLive ? nil : reader.duration, isLive: isLive))
    sound?.begin(at: start, origin: reader.origin, isLive: isLive)
    if !isLive {
      try reader.skip(to: start)
    } else if reader.hasRegularTimes {
      pipeline.deliverInRealTime()
    }
    try deliverFrames(from: reader, of: pipeline, by: FrameExporter(allocator: allocator), isLive: isLive)
    reporter.send(.ended(decoder: number))
    // The sound plays on.
    while true { try wait() }
  }

  private func deliverFrames(
    from reader: FrameReader, of pipeline: DecodingPipeline, by exporter: FrameExporter, isLive: Bool
  ) throws {
    var count = 0
    while let decoded = try reader.next() {
      sound?.setReadsAhead(false)
      while !isLive, !isFrameWanted { try wait() }
      guard isFrameWanted else { continue }
      var (frame, owner) = try exporter.export(decoded.sample, containerColors: pipeline.containerColors)
      count += 1
      frame.number = count
      frame.time = decoded.time
      frame.endTime = decoded.endTime
      frame.setOrientation(tag: pipeline.orientation)
      orders.withLock { orders in
        orders.wanted -= 1
        orders.lent[count] = owner
      }
      reporter.send(.frame(decoder: number, frame))
    }
  }

  private var isFrameWanted: Bool { orders.withLock { $0.wanted > 0 } }

  /// Sleeps until the pipeline or the daemon has done something. Returns false if neither has in time.
  @discardableResult private func wait(seconds: Double = .infinity) throws -> Bool {
    if orders.withLock({ $0.isClosed }) { throw Closed() }
    return wake.wait(seconds: seconds)
  }
}

extension SharedFrame {
  /// The tag is "rotate-DEGREES" or "flip-rotate-DEGREES".
  fileprivate mutating func setOrientation(tag: String?) {
    let words = tag?.split(separator: "-") ?? []
    isMirrored = words.first == "flip"
    quarterTurns = ["0", "90", "180", "270"].firstIndex { $0 == words.last ?? "" } ?? 0
  }
}
