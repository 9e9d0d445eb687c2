import CMosquitto
import Platform

/// The functions of libmosquitto that a session needs.
struct LibMosquitto: Sendable {
  typealias Handle = OpaquePointer?
  typealias Context = UnsafeMutableRawPointer?
  typealias Text = UnsafePointer<CChar>?
  typealias Properties = OpaquePointer?

  typealias OnPassphrase = @convention(c) (UnsafeMutablePointer<CChar>?, Int32, Int32, Context) -> Int32
  typealias OnCode = @convention(c) (Handle, Context, Int32) -> Void
  typealias OnPublish = @convention(c) (Handle, Context, Int32, Int32, Properties) -> Void
  typealias OnSubscribe = @convention(c) (Handle, Context, Int32, Int32, UnsafePointer<Int32>?) -> Void
  typealias OnMessage = @convention(c) (Handle, Context, UnsafePointer<mosquitto_message>?) -> Void
  typealias OnLog = @convention(c) (Handle, Context, Int32, Text) -> Void

  let new: @convention(c) (Text, Bool, Context) -> Handle
  let destroy: @convention(c) (Handle) -> Void
  let setOption: @convention(c) (Handle, UInt32, Int32) -> Int32
  let setThreaded: @convention(c) (Handle, Bool) -> Int32
  let setWill: @convention(c) (Handle, Text, Int32, UnsafeRawPointer?, Int32, Bool) -> Int32
  let setCredentials: @convention(c) (Handle, Text, Text) -> Int32
  let setTLS: @convention(c) (Handle, Text, Text, Text, Text, OnPassphrase?) -> Int32
  let addProperty: @convention(c) (UnsafeMutablePointer<Properties>?, Int32, UInt32) -> Int32
  let freeProperties: @convention(c) (UnsafeMutablePointer<Properties>?) -> Void
  let connect: @convention(c) (Handle, Text, Int32, Int32, Text, Properties) -> Int32
  let loop: @convention(c) (Handle, Int32, Int32) -> Int32
  let subscribe: @convention(c) (Handle, UnsafeMutablePointer<Int32>?, Text, Int32, Int32, Properties) -> Int32
  let publish:
    @convention(c) (Handle, UnsafeMutablePointer<Int32>?, Text, Int32, UnsafeRawPointer?, Int32, Bool) -> Int32
  let onConnect: @convention(c) (Handle, OnCode?) -> Void
  let onDisconnect: @convention(c) (Handle, OnCode?) -> Void
  let onPublish: @convention(c) (Handle, OnPublish?) -> Void
  let onSubscribe: @convention(c) (Handle, OnSubscribe?) -> Void
  let onMessage: @convention(c) (Handle, OnMessage?) -> Void
  let onLog: @convention(c) (Handle, OnLog?) -> Void
  private let errorText: @convention(c) (Int32) -> Text
  private let reasonText: @convention(c) (Int32) -> Text

  init() throws(SharedLibrary.Missing) {
    let library = try SharedLibrary("libmosquitto.so.1")
    new = try library.function("mosquitto_new")
    destroy = try library.function("mosquitto_destroy")
    setOption = try library.function("mosquitto_int_option")
    setThreaded = try library.function("mosquitto_threaded_set")
    setWill = try library.function("mosquitto_will_set")
    setCredentials = try library.function("mosquitto_username_pw_set")
    setTLS = try library.function("mosquitto_tls_set")
    addProperty = try library.function("mosquitto_property_add_int32")
    freeProperties = try library.function("mosquitto_property_free_all")
    connect = try library.function("mosquitto_connect_bind_v5")
    loop = try library.function("mosquitto_loop")
    subscribe = try library.function("mosquitto_subscribe_v5")
    publish = try library.function("mosquitto_publish")
    onConnect = try library.function("mosquitto_connect_callback_set")
    onDisconnect = try library.function("mosquitto_disconnect_callback_set")
    onPublish = try library.function("mosquitto_publish_v5_callback_set")
    onSubscribe = try library.function("mosquitto_subscribe_callback_set")
    onMessage = try library.function("mosquitto_message_callback_set")
    onLog = try library.function("mosquitto_log_callback_set")
    errorText = try library.function("mosquitto_strerror")
    reasonText = try library.function("mosquitto_reason_string")
    let initialize: @convention(c) () -> Int32 = try library.function("mosquitto_lib_init")
    _ = initialize()
  }

  /// Throws if a function of the library has failed. Call it before anything else can change `errno`.
  func check(_ status: Int32) throws(MQTTError) {
    // The library has no text for this one.
    if status == MOSQ_ERR_KEEPALIVE.rawValue { throw .silence }
    if status != MOSQ_ERR_SUCCESS.rawValue { throw MQTTError(errorText(status)) }
  }

  /// The broker's refusal, if one of MQTT's reason codes is that.
  func refusal(_ code: Int32) -> MQTTError? { code >= MQTT_RC_UNSPECIFIED.rawValue ? MQTTError(reasonText(code)) : nil }
}

public struct MQTTError: Error, Equatable, CustomStringConvertible {
  static let silence: MQTTError = MQTTError("it does not answer")

  public let description: String

  init(_ description: String) { self.description = description }

  /// The library's texts are sentences, and these are parts of one.
  init(_ text: LibMosquitto.Text) {
    let sentence = text.map { String(cString: $0) } ?? "unknown error"
    description = sentence.hasSuffix(".") ? String(sentence.dropLast()) : sentence
  }
}
