import CGStreamer
import Platform

typealias Pad = UnsafeMutablePointer<GstPad>

/// GObject's casts, which are macros.
func cast<Target>(_ pointer: UnsafeMutablePointer<some Any>) -> UnsafeMutablePointer<Target> {
  UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: Target.self)
}

/// GLib's own locks order the making of a callback before its calls, but ThreadSanitizer cannot see those.
private let callbackHandOver: Lock<Void> = Lock(())

/// Carries a closure through the `user_data` of a C callback.
final class Callback<Function> {
  let function: Function

  private init(_ function: Function) { self.function = function }

  /// `releaseCallback` gives it up.
  static func retain(_ function: Function) -> gpointer {
    callbackHandOver.withLock { _ in Unmanaged.passRetained(Callback(function)).toOpaque() }
  }

  static func function(in data: gpointer?) -> Function {
    callbackHandOver.withLock { _ in Unmanaged<Callback>.fromOpaque(data!).takeUnretainedValue().function }
  }
}

func releaseCallback(_ data: gpointer?) { Unmanaged<AnyObject>.fromOpaque(data!).release() }

/// A reference to a `GstElement`, which any thread may use.
final class Element: @unchecked Sendable {
  let raw: UnsafeMutablePointer<GstElement>

  init(retaining raw: UnsafeMutablePointer<GstElement>) {
    self.raw = raw
    gst_object_ref_sink(raw)
  }

  convenience init(_ factory: String, _ properties: KeyValuePairs<String, String> = [:]) throws {
    guard let raw = gst_element_factory_make(factory, nil) else {
      throw DecodingError("GStreamer's element \(factory) is not installed")
    }
    self.init(retaining: raw)
    for (name, value) in properties { set(name, to: value) }
  }

  /// From text in the syntax of gst-launch-1.0. A bin gets pads for those that the text leaves unlinked.
  convenience init(parsing description: String, asBin: Bool) throws {
    var error: UnsafeMutablePointer<GError>?
    let raw =
      asBin
      ? gst_parse_bin_from_description_full(description, 1, nil, GST_PARSE_FLAG_FATAL_ERRORS, &error)
      : gst_parse_launch_full(description, nil, GST_PARSE_FLAG_FATAL_ERRORS, &error)
    defer { g_clear_error(&error) }
    guard let raw else { throw DecodingError(error.map { String(cString: $0.pointee.message) } ?? description) }
    self.init(retaining: raw)
  }

  deinit { gst_object_unref(raw) }

  /// Empty for an element that no factory has made.
  var factoryName: String { gst_element_get_factory(raw).map(Self.name) ?? "" }

  static func name(of factory: OpaquePointer) -> String {
    String(cString: UnsafeMutablePointer<GstObject>(factory).pointee.name)
  }

  /// Such as "Codec/Decoder/Video".
  static func classes(of factory: OpaquePointer) -> Set<Substring> {
    Set(gst_element_factory_get_metadata(factory, "klass").map { String(cString: $0).split(separator: "/") } ?? [])
  }

  /// Does nothing if the element has no such property.
  func set(_ name: String, to value: String) { gst_util_set_object_arg(cast(raw), name, value) }

  func child(named name: String) throws -> Element {
    guard let child = gst_bin_get_by_name(cast(raw), name) else { throw DecodingError("there is no element \(name)") }
    defer { gst_object_unref(child) }
    return Element(retaining: child)
  }

  func withSinkPad<Value>(_ body: (Pad) -> Value) -> Value? {
    guard let pad = gst_element_get_static_pad(raw, "sink") else { return nil }
    defer { gst_object_unref(pad) }
    return body(pad)
  }

  /// In nanoseconds, or in bytes.
  func duration(in format: GstFormat) -> Int64? {
    var duration: gint64 = 0
    return gst_element_query_duration(raw, format, &duration) != 0 && duration > 0 ? Int64(duration) : nil
  }

  // MARK: Callbacks, which run on streaming threads

  /// For a signal with one argument.
  func connect(_ signal: String, _ body: @escaping (gpointer) -> Void) {
    let handler: @convention(c) (gpointer, gpointer, gpointer) -> Void = {
      Callback<(gpointer) -> Void>.function(in: $2)($1)
    }
    connect(signal, unsafeBitCast(handler, to: GCallback.self), Callback.retain(body))
  }

  func connect(_ signal: String, _ handler: GCallback, _ callback: gpointer) {
    g_signal_connect_data(raw, signal, handler, callback, { data, _ in releaseCallback(data) }, GConnectFlags(0))
  }

  typealias Probe = (UnsafeMutablePointer<GstPadProbeInfo>) -> GstPadProbeReturn

  func probeSinkPad(_ type: GstPadProbeType, _ body: @escaping Probe) {
    let handler: GstPadProbeCallback = { _, info, data in Callback<Probe>.function(in: data)(info!) }
    _ = withSinkPad { gst_pad_add_probe($0, type, handler, Callback.retain(body), releaseCallback) }
  }

  /// For an appsink. It is called when there is a sample to pull, and at the end.
  func onSample(_ body: @escaping () -> Void) {
    var callbacks = GstAppSinkCallbacks()
    callbacks.eos = { _, data in Callback<() -> Void>.function(in: data)() }
    callbacks.new_sample = { _, data in
      Callback<() -> Void>.function(in: data)()
      return GST_FLOW_OK
    }
    gst_app_sink_set_callbacks(cast(raw), &callbacks, Callback.retain(body), releaseCallback)
  }

  /// For an appsink. Never blocks.
  func pullSample() -> Sample? { gst_app_sink_try_pull_sample(cast(raw), 0).map(Sample.init) }

  /// For a pipeline. Its bus then keeps no messages.
  func onMessage(_ body: @escaping (BusMessage) -> Void) {
    let bus = gst_element_get_bus(raw)
    defer { gst_object_unref(bus) }
    let handler: GstBusSyncHandler = { _, message, data in
      if let message = BusMessage(message!) { Callback<(BusMessage) -> Void>.function(in: data)(message) }
      gst_message_unref(message)
      return GST_BUS_DROP
    }
    gst_bus_set_sync_handler(bus, handler, Callback.retain(body), releaseCallback)
  }
}

/// The messages of a pipeline that matter here.
enum BusMessage {
  case error(String)
  case warning(String)
  /// With a description such as "H.265 decoder".
  case missingPlugin(String)

  fileprivate init?(_ message: UnsafeMutablePointer<GstMessage>) {
    var error: UnsafeMutablePointer<GError>?
    defer { g_clear_error(&error) }
    var text: String { error.map { String(cString: $0.pointee.message) } ?? "" }
    switch message.pointee.type {
    case GST_MESSAGE_ERROR:
      gst_message_parse_error(message, &error, nil)
      self = .error(text)
    case GST_MESSAGE_WARNING:
      gst_message_parse_warning(message, &error, nil)
      self = .warning(text)
    case GST_MESSAGE_ELEMENT where gst_message_has_name(message, "missing-plugin") != 0:
      guard let name = gst_structure_get_string(gst_message_get_structure(message), "name") else { return nil }
      self = .missingPlugin(String(cString: name))
    default: return nil
    }
  }
}
