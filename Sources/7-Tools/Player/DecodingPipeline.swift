import CGStreamer
import Platform
import PlayerProtocol

/// The GStreamer pipeline of one source. It keeps no time: it decodes as fast as its frames are pulled.
final class DecodingPipeline {
  /// What streaming threads find out.
  private struct Findings {
    var error: String?
    /// The reason for an error that may follow.
    var cause: String?
    var hasVideo: Bool = false
    var hasSound: Bool = false
    var isAdaptive: Bool = false
    var source: Element?
    var demuxer: Element?
    var containerColors: String?
  }

  /// The results of decodebin's signal `autoplug-select`, which have no public header.
  private enum Choice: Int32 { case use, expose, skip }

  private typealias Chooser = (OpaquePointer) -> Choice

  /// For a camera. GStreamer's default is two seconds.
  private static let jitterMilliseconds: Int = 300
  /// One processor is left to the daemon, and each thread of a decoder takes a frame's memory.
  private static let threadCount: Int = min(max(usableProcessorCount() - 1, 1), 4)

  private let pipeline: Element
  private let sink: Element
  private let source: PlayerSource
  private let sound: SoundTrack?
  private let wake: WakeSignal
  private let findings: Lock<Findings> = Lock(Findings())

  /// `wake` is signalled when there is a frame, an end or an error. Call `stop` afterwards.
  init(source: PlayerSource, sound: SoundTrack?, allocator: SharedAllocator, wake: WakeSignal) throws {
    self.source = source
    self.sound = sound
    self.wake = wake
    pipeline = try Element("pipeline")
    sink = try Element("appsink", ["sync": "false", "max-buffers": "1", "enable-last-sample": "false"])
    let uri = if case .url(let url) = source { url } else { "appsrc://" }
    let decoder = try Element("uridecodebin", ["uri": uri])
    gst_bin_add(cast(pipeline.raw), decoder.raw)
    gst_bin_add(cast(pipeline.raw), sink.raw)
    sink.onSample(wake.signal)
    sink.probeSinkPad(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, allocator.answerAllocationQuery)
    pipeline.onMessage { [weak self] in self?.take($0) }
    connectSignals(of: decoder)
  }

  /// The colorimetry that was taken out of the stream, for one that has none of its own.
  var containerColors: String? { findings.withLock { $0.containerColors } }
  var duration: Double? { pipeline.duration(in: GST_FORMAT_TIME).flatMap { GstClockTime($0).seconds } }
  var hasEnded: Bool { gst_app_sink_is_eos(cast(sink.raw)) != 0 }

  /// Whether the source goes on in real time, as a camera or a broadcast does. Ask this after the first frame.
  var isLive: Bool {
    guard case .url = source else { return false }
    let query = gst_query_new_latency()
    defer { gst_query_unref(query) }
    var isLive: gboolean = 0
    if sink.withSinkPad({ gst_pad_peer_query($0, query) }) == 1 { gst_query_parse_latency(query, &isLive, nil, nil) }
    let (isAdaptive, element) = findings.withLock { ($0.isAdaptive, $0.source) }
    let hasLength = duration != nil || (!isAdaptive && element?.duration(in: GST_FORMAT_BYTES) != nil)
    return isLive != 0 || !hasLength
  }

  /// The value of the tag `image-orientation`, such as "rotate-90".
  var orientation: String? {
    sink.withSinkPad { pad in
      var index: guint = 0
      while let event = gst_pad_get_sticky_event(pad, GST_EVENT_TAG, index) {
        defer { gst_event_unref(event) }
        var tags: UnsafeMutablePointer<GstTagList>?
        var value: UnsafePointer<gchar>?
        gst_event_parse_tag(event, &tags)
        gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &value)
        if let value { return String(cString: value) }
        index += 1
      }
      return nil
    } ?? nil
  }

  func start() {
    if gst_element_set_state(pipeline.raw, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE {
      fail("it cannot be opened")
    }
  }

  /// Returns when no streaming thread runs any more.
  func stop() { gst_element_set_state(pipeline.raw, GST_STATE_NULL) }

  /// Has each frame held back until its time.
  func deliverInRealTime() { sink.set("sync", to: "true") }

  /// Nil if no frame is ready. The frames that were decoded before an error come first.
  func pull() throws -> Sample? {
    if let sample = sink.pullSample() { return sample }
    let isDamaged = hasDemuxerGivenUp
    if let error = findings.withLock({ $0.error }) { throw DecodingError(error) }
    if isDamaged { throw DecodingError("it is damaged, or has no track that can be played") }
    return nil
  }

  /// decodebin loses the error of a demuxer that fails while it is being started, and nothing else tells of that.
  private var hasDemuxerGivenUp: Bool {
    guard let demuxer = findings.withLock({ $0.hasVideo ? nil : $0.demuxer }) else { return false }
    return demuxer.withSinkPad(gst_pad_get_task_state) == GST_TASK_PAUSED && demuxer.raw.pointee.numsrcpads == 0
  }

  /// Returns false if the source cannot seek.
  func seek(to time: Double) -> Bool {
    gst_element_get_state(pipeline.raw, nil, nil, GstClockTime(seconds: 1))
    let flags = GstSeekFlags(GST_SEEK_FLAG_FLUSH.rawValue | GST_SEEK_FLAG_ACCURATE.rawValue)
    return gst_element_seek_simple(sink.raw, GST_FORMAT_TIME, flags, gint64(GstClockTime(seconds: time))) != 0
  }

  // MARK: On streaming threads

  private func connectSignals(of decoder: Element) {
    decoder.connect("pad-added") { [unowned self] in link($0.assumingMemoryBound(to: GstPad.self)) }
    decoder.connect("source-setup") { [unowned self] in
      configure(source: Element(retaining: $0.assumingMemoryBound(to: GstElement.self)))
    }

    let onLastPad: @convention(c) (gpointer, gpointer) -> Void = { Callback<() -> Void>.function(in: $1)() }
    let requireVideo: () -> Void = { [unowned self] in
      if !findings.withLock({ $0.hasVideo }) { fail("it has no video track") }
    }
    decoder.connect("no-more-pads", unsafeBitCast(onLastPad, to: GCallback.self), Callback.retain(requireVideo))

    let onElement: @convention(c) (gpointer, gpointer, gpointer, gpointer) -> Void = {
      Callback<(Element) -> Void>.function(in: $3)(Element(retaining: $2.assumingMemoryBound(to: GstElement.self)))
    }
    let prepare: (Element) -> Void = { [unowned self] in configure(inner: $0) }
    decoder.connect("deep-element-added", unsafeBitCast(onElement, to: GCallback.self), Callback.retain(prepare))

    let onChoice: @convention(c) (gpointer, gpointer, gpointer, OpaquePointer, gpointer) -> Int32 = {
      Callback<Chooser>.function(in: $4)($3).rawValue
    }
    let choose: Chooser = { [unowned self] in self.choose($0) }
    decoder.connect("autoplug-select", unsafeBitCast(onChoice, to: GCallback.self), Callback.retain(choose))
  }

  /// Only a URL that the configuration allows may lead to the network, so a file gets no demuxer that fetches.
  private func choose(_ factory: OpaquePointer) -> Choice {
    let classes = Element.classes(of: factory)
    if classes.contains("Demuxer"), !classes.isDisjoint(with: ["Adaptive", "Network"]) {
      guard case .url = source else {
        fail("it is a playlist or a description of a stream, and not a video; give the stream's URL as the source")
        return .skip
      }
      findings.withLock { $0.isAdaptive = true }
    }
    return sound == nil && classes.isSuperset(of: ["Decoder", "Audio"]) ? .expose : .use
  }

  private func configure(source element: Element) {
    findings.withLock { $0.source = element }
    if element.factoryName == "rtspsrc" { element.set("latency", to: "\(Self.jitterMilliseconds)") }
    guard case .file(let file) = source else { return }
    FileFeeder.feed(element, from: file) { [weak self] in self?.fail($0.description) }
  }

  private func configure(inner element: Element) {
    let name = element.factoryName
    if gst_element_get_factory(element.raw).map(Element.classes)?.contains("Demuxer") == true {
      findings.withLock { $0.demuxer = element }
    }
    // Otherwise decodebin holds a camera's frames back while it waits for more tracks.
    if name == "multipartdemux" { element.set("single-stream", to: "true") }
    if name.hasPrefix("avdec_") { element.set("max-threads", to: "\(Self.threadCount)") }
    guard name == "h264parse" || name == "h265parse" else { return }
    element.probeSinkPad(GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM) { [weak self] info in
      if let colors = FrameColors.removeLimitedColorimetry(info) {
        self?.findings.withLock { $0.containerColors = colors }
      }
      return GST_PAD_PROBE_OK
    }
  }

  /// The first video track and the first sound track are played.
  private func link(_ pad: Pad) {
    guard let caps = gst_pad_get_current_caps(pad) ?? gst_pad_query_caps(pad, nil) else { return }
    defer { gst_caps_unref(caps) }
    do {
      if caps.mediaType == "video/x-raw", !findings.withLock({ exchange(&$0.hasVideo, with: true) }) {
        guard caps.string("interlace-mode") ?? "progressive" != "progressive" else { return link(pad, to: sink) }
        let filter = try Element(parsing: "videoconvert ! deinterlace", asBin: true)
        add(filter, after: pad, before: sink)
      } else if caps.mediaType == "audio/x-raw", let sound, !findings.withLock({ exchange(&$0.hasSound, with: true) }) {
        add(try sound.makeSink(), after: pad)
      } else {
        add(try Element("fakesink", ["sync": "false", "async": "false"]), after: pad)
      }
    } catch {
      fail("\(error)")
    }
  }

  private func add(_ element: Element, after pad: Pad, before next: Element? = nil) {
    gst_bin_add(cast(pipeline.raw), element.raw)
    if let next { gst_element_link(element.raw, next.raw) }
    gst_element_sync_state_with_parent(element.raw)
    link(pad, to: element)
  }

  private func link(_ pad: Pad, to element: Element) { _ = element.withSinkPad { gst_pad_link(pad, $0) } }

  private func take(_ message: BusMessage) {
    switch message {
    case .error(let text): fail(text)
    case .missingPlugin(let name): findings.withLock { $0.cause = $0.cause ?? "GStreamer has no \(name)" }
    case .warning: break
    }
  }

  private func fail(_ text: String) {
    findings.withLock { $0.error = $0.error ?? ($0.hasVideo ? nil : $0.cause) ?? text }
    wake.signal()
  }
}
