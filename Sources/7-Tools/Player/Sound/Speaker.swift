import CGStreamer
import Platform
import PlayerProtocol

/// The sound output of one layer. It opens the device only for sound that is audible, and a failure of the device
/// leaves the pictures alone.
final class Speaker: Sendable {
  private struct Output {
    let pipeline: Element
    let source: Element
    let volume: Element
  }

  private static let sinkVariable: String = "LAMINA_AUDIO_SINK"
  /// In seconds: when to try a device again that has failed.
  private static let retryDelay: Double = 5

  private let reporter: Reporter
  private let output: Lock<Output?> = Lock(nil)
  /// When the output last failed, until it has been replaced.
  private let failureTime: Lock<Double?> = Lock(nil)

  fileprivate init(reporter: Reporter) { self.reporter = reporter }

  deinit { output.withLock(Self.close) }

  /// `time` is the sample's time in its source.
  func play(_ sample: Sample, at time: Double, _ timing: SoundTiming) {
    output.withLock { output in
      if let failed = failureTime.withLock({ $0 }) {
        Self.close(&output)
        guard monotonicTime() >= failed + Self.retryDelay else { return }
        failureTime.withLock { $0 = nil }
      }
      if output == nil, timing.volume > 0 { output = open() }
      guard let output else { return }
      output.volume.set("volume", to: "\(timing.volume)")
      Self.push(sample, at: time, timing, to: output.source)
    }
  }

  /// The pipeline's running time is the monotonic clock, so a segment says all of when a sample is heard.
  private static func push(_ sample: Sample, at time: Double, _ timing: SoundTiming, to source: Element) {
    // The timing of a clip that is yet to begin has a time below 0.
    let start = max(timing.time, 0)
    guard time >= start else { return }
    var segment = GstSegment()
    gst_segment_init(&segment, GST_FORMAT_TIME)
    segment.rate = timing.rate
    segment.start = GstClockTime(seconds: start)
    segment.base = GstClockTime(seconds: timing.monotonicTime + (start - timing.time) / timing.rate)
    let buffer = gst_buffer_copy(sample.buffer)
    defer { gst_buffer_unref(buffer) }
    buffer?.pointee.pts = GstClockTime(seconds: time)
    buffer?.pointee.dts = .none
    let timed = Sample(owning: gst_sample_new(buffer, sample.caps, &segment, nil))
    withExtendedLifetime(timed) { _ = gst_app_src_push_sample(cast(source.raw), timed.raw) }
  }

  private func open() -> Output? {
    let description = """
      appsrc name=source is-live=true format=time handle-segment-change=true leaky-type=downstream max-buffers=200 \
      max-bytes=0 ! audioconvert ! scaletempo ! audioconvert ! audioresample ! volume name=volume ! audioconvert ! \
      \(environmentVariable(Self.sinkVariable) ?? "autoaudiosink")
      """
    do {
      let pipeline = try Element(parsing: description, asBin: false)
      let output = try Output(
        pipeline: pipeline, source: pipeline.child(named: "source"), volume: pipeline.child(named: "volume"))
      pipeline.onMessage { [reporter, failureTime] in Self.take($0, reporter, failureTime) }
      let clock = gst_system_clock_obtain()
      defer { gst_object_unref(clock) }
      gst_pipeline_use_clock(cast(pipeline.raw), clock)
      gst_pipeline_set_latency(cast(pipeline.raw), 0)
      gst_element_set_start_time(pipeline.raw, .none)
      gst_element_set_base_time(pipeline.raw, 0)
      gst_element_set_state(pipeline.raw, GST_STATE_PLAYING)
      return output
    } catch {
      Self.take(.error("\(error)"), reporter, failureTime)
      return nil
    }
  }

  private static func take(_ message: BusMessage, _ reporter: Reporter, _ failureTime: Lock<Double?>) {
    switch message {
    case .error(let text):
      reporter.send(.warning("there is no sound: \(text)"))
      failureTime.withLock { $0 = monotonicTime() }
    // autoaudiosink only warns if it finds no device.
    case .warning(let text): reporter.send(.warning("the sound may not be heard: \(text)"))
    case .missingPlugin: break
    }
  }

  private static func close(_ output: inout Output?) {
    if let old = output.take() { gst_element_set_state(old.pipeline.raw, GST_STATE_NULL) }
  }
}

/// The speakers that decoders use, by channel. It belongs to the main thread.
final class Speakers {
  private struct Entry {
    weak var speaker: Speaker?
  }

  private let reporter: Reporter
  private var entries: [Int: Entry] = [:]

  init(reporter: Reporter) { self.reporter = reporter }

  subscript(channel: Int) -> Speaker {
    if let known = entries[channel]?.speaker { return known }
    entries = entries.filter { $0.value.speaker != nil }
    let speaker = Speaker(reporter: reporter)
    entries[channel] = Entry(speaker: speaker)
    return speaker
  }
}
