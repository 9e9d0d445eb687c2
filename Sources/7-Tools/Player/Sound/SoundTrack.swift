import Platform
import PlayerProtocol

/// Hands a decoder's sound to a speaker shortly before it is due. It has a thread of its own, if there is any sound.
final class SoundTrack: Sendable {
  private struct State {
    /// Nil until the first video frame has been decoded.
    var beginning: (start: Double, origin: Double, isLive: Bool)?
    var timing: SoundTiming?
    var speaker: Speaker?
    var sink: Element?
    var readsAhead: Bool = false
    var isStopped: Bool = false
  }

  private static let buffersAhead: Int = 8
  /// Some minutes of sound.
  private static let mostBuffersAhead: Int = 10_000
  /// In seconds: how long before it is heard a sample goes to the speaker.
  private static let lead: Double = 0.15
  /// In seconds. A live source's sound is timed anew if it comes so far ahead.
  private static let longestLiveLead: Double = 3

  private let state: Lock<State> = Lock(State())
  private let wake: WakeSignal = WakeSignal()

  /// The element into which the sound is decoded.
  func makeSink() throws -> Element {
    let sink = try Element(
      "appsink",
      ["sync": "false", "async": "false", "max-buffers": "\(Self.buffersAhead)", "enable-last-sample": "false"])
    sink.onSample(wake.signal)
    state.withLock { $0.sink = sink }
    _ = try NamedThread(name: "lamina-sound") { [self] in play(from: sink) }
    return sink
  }

  /// `origin` is the stream's time of the first video frame, from which `start` counts.
  func begin(at start: Double, origin: Double, isLive: Bool) { change { $0.beginning = (start, origin, isLive) } }

  func follow(_ timing: SoundTiming, on speaker: Speaker) {
    change { state in
      state.timing = timing
      state.speaker = speaker
    }
  }

  /// The next frame, or the end of the video, may lie behind more sound than the pipeline's queues hold. The daemon
  /// holds its clock until it has that frame, so the sound would never be taken.
  func setReadsAhead(_ readsAhead: Bool) {
    let sink = state.withLock {
      $0.sink != nil && exchange(&$0.readsAhead, with: readsAhead) != readsAhead ? $0.sink : nil
    }
    sink?.set("drop", to: "\(readsAhead)")
    sink?.set("max-buffers", to: "\(readsAhead ? Self.mostBuffersAhead : Self.buffersAhead)")
  }

  func stop() { change { $0.isStopped = true } }

  private func change(_ body: (inout State) -> Void) {
    state.withLock(body)
    wake.signal()
  }

  private func play(from sink: Element) {
    var pending: Sample?
    var liveAnchor: (time: Double, monotonicTime: Double)?
    while case let state = state.withLock({ $0 }), !state.isStopped {
      pending = pending ?? sink.pullSample()
      guard let sample = pending, let (start, origin, isLive) = state.beginning else {
        wake.wait()
        continue
      }
      let time = (sample.time ?? -.infinity) - origin
      let endTime = time + (sample.duration ?? 0)
      let timing = isLive ? state.timing.flatMap { Self.retime($0, for: time, &liveAnchor) } : state.timing
      if endTime <= (isLive ? -.greatestFiniteMagnitude : start) || (isLive && timing == nil) {
        pending = nil
      } else if let timing, timing.rate > 0 {
        let delay = timing.monotonicTime + (time - timing.time) / timing.rate - monotonicTime()
        if delay > Self.lead, wake.wait(seconds: delay - Self.lead) { continue }
        if delay >= 0 { state.speaker?.play(sample, at: time, timing) }
        pending = nil
      } else {
        wake.wait()
      }
    }
    // The last user closes the speaker, which must not happen on the main thread.
    state.withLock { $0.speaker = nil }
  }

  /// A live source's sound is heard `lead` after it arrives. Nil while it is paused.
  private static func retime(
    _ timing: SoundTiming, for time: Double, _ anchor: inout (time: Double, monotonicTime: Double)?
  ) -> SoundTiming? {
    guard timing.rate > 0, time.isFinite else { return nil }
    let now = monotonicTime()
    let kept = anchor.flatMap { (0...longestLiveLead).contains($0.monotonicTime + time - $0.time - now) ? $0 : nil }
    let new = kept ?? (time: time, monotonicTime: now + lead)
    anchor = new
    return SoundTiming(
      channel: timing.channel, time: new.time, monotonicTime: new.monotonicTime, rate: 1, volume: timing.volume)
  }
}
