import CMosquitto
import Platform

/// One connection to a broker. One thread calls `run`, and any thread may publish.
final class Session: @unchecked Sendable {
  private static let atLeastOnce: Int32 = 1
  private static let keepAliveSeconds: Int32 = 30
  private static let handshakeSeconds: Double = 30
  private static let longestWaitMilliseconds: Int32 = 5000
  /// The library holds a whole packet in memory, so the broker is told to send none that is larger.
  private static let mostPacketBytes: UInt32 = 64 << 20
  /// Publishing fails while so much waits for the broker's acknowledgement.
  private static let mostUnacknowledged: (messages: Int, bytes: Int) = (10_000, 16 << 20)
  private static let mostLoggedErrors: Int = 8
  private static let systemAuthorities: String = "/etc/ssl/certs"

  private struct Outbox {
    /// By message id.
    var messages: [Int32: (topic: String, bytes: Int)] = [:]
    var bytes: Int = 0
  }

  private let library: LibMosquitto
  private let options: MQTTOptions
  private let deliver: (Session, MQTTEvent) -> Void
  private var handle: LibMosquitto.Handle = nil
  private let outbox: Lock<Outbox> = Lock(Outbox())
  /// The library gives the cause of a TLS failure only in its log, which it may write on any thread.
  private let loggedErrors: Lock<[String]> = Lock([])

  // Only for the thread that calls `run`.
  private var isConnected: Bool = false
  private var refusal: MQTTError?
  private var requestedFilters: [Int32: String] = [:]

  init(library: LibMosquitto, options: MQTTOptions, deliver: @escaping (Session, MQTTEvent) -> Void) {
    self.library = library
    self.options = options
    self.deliver = deliver
  }

  deinit { library.destroy(handle) }

  /// Connects, and delivers events until the connection ends. Returns the reason for that.
  func run() -> String {
    do {
      try configure()
      try connect()
      let deadline = monotonicTime() + Self.handshakeSeconds
      while isConnected || monotonicTime() < deadline {
        try library.check(library.loop(handle, Self.longestWaitMilliseconds, 1))
      }
      throw MQTTError.silence
    } catch {
      if let refusal { return "it says: \(refusal)" }
      return (["\(error)"] + loggedErrors.withLock { $0 }).joined(separator: "; ")
    }
  }

  func publish(_ message: MQTTMessage) throws(MQTTError) {
    try outbox.withLock { outbox throws(MQTTError) in
      guard outbox.messages.count < Self.mostUnacknowledged.messages, outbox.bytes < Self.mostUnacknowledged.bytes
      else { throw MQTTError("the broker is too far behind") }
      var id: Int32 = 0
      let size = Int32(clamping: message.payload.count)
      try library.check(
        library.publish(handle, &id, message.topic, size, message.payload, Self.atLeastOnce, message.isRetained))
      outbox.messages[id] = (message.topic, message.payload.count)
      outbox.bytes += message.payload.count
    }
  }

  private func configure() throws {
    let startsClean = true
    handle = library.new(options.clientID, startsClean, Unmanaged.passUnretained(self).toOpaque())
    guard handle != nil else { throw SystemError("make an MQTT client") }
    setCallbacks()
    try library.check(library.setThreaded(handle, true))
    try library.check(library.setOption(handle, MOSQ_OPT_PROTOCOL_VERSION.rawValue, MQTT_PROTOCOL_V5))
    try library.check(library.setOption(handle, MOSQ_OPT_TCP_NODELAY.rawValue, 1))
    let will = options.will
    try library.check(
      library.setWill(handle, will.topic, Int32(will.payload.count), will.payload, Self.atLeastOnce, will.isRetained))
    try library.check(library.setCredentials(handle, options.endpoint.username, options.endpoint.password()))
    guard let tls = options.endpoint.tls else { return }
    let authorities = tls.caFile == nil ? Self.systemAuthorities : nil
    // Without this, OpenSSL would ask at the terminal for the passphrase of an encrypted key.
    let noPassphrase: LibMosquitto.OnPassphrase = { _, _, _, _ in 0 }
    try library.check(library.setTLS(handle, tls.caFile, authorities, tls.certificateFile, tls.keyFile, noPassphrase))
  }

  private func connect() throws(MQTTError) {
    var properties: LibMosquitto.Properties = nil
    defer { library.freeProperties(&properties) }
    let sizeLimit = Int32(MQTT_PROP_MAXIMUM_PACKET_SIZE.rawValue)
    try library.check(library.addProperty(&properties, sizeLimit, Self.mostPacketBytes))
    let endpoint = options.endpoint
    try library.check(
      library.connect(handle, endpoint.host, Int32(endpoint.port), Self.keepAliveSeconds, nil, properties))
  }

  private static func of(_ context: LibMosquitto.Context) -> Session? {
    context.map { Unmanaged<Session>.fromOpaque($0).takeUnretainedValue() }
  }

  private func setCallbacks() {
    library.onConnect(handle) { _, context, code in Session.of(context)?.takeConnectionAnswer(code) }
    library.onDisconnect(handle) { _, context, code in Session.of(context)?.noteRefusal(code) }
    library.onPublish(handle) { _, context, id, code, _ in Session.of(context)?.takeAcknowledgement(of: id, code) }
    library.onSubscribe(handle) { _, context, id, _, codes in
      if let codes { Session.of(context)?.takeSubscriptionAnswer(to: id, codes.pointee) }
    }
    library.onMessage(handle) { _, context, message in
      if let message { Session.of(context)?.take(message.pointee) }
    }
    library.onLog(handle) { _, context, level, text in
      if level == MOSQ_LOG_ERR { Session.of(context)?.noteLogged(MQTTError(text)) }
    }
  }

  private func noteLogged(_ error: MQTTError) {
    loggedErrors.withLock { $0 = ($0 + [error.description]).suffix(Self.mostLoggedErrors) }
  }

  private func noteRefusal(_ code: Int32) { refusal = refusal ?? library.refusal(code) }

  private func takeConnectionAnswer(_ code: Int32) {
    guard code == MQTT_RC_SUCCESS.rawValue else { return noteRefusal(code) }
    isConnected = true
    deliver(self, .connected)
    do {
      for subscription in options.subscriptions { try subscribe(to: subscription) }
      try publish(options.firstMessage)
    } catch {
      deliver(self, .denied("cannot subscribe: \(error)"))
    }
  }

  private func subscribe(to subscription: MQTTSubscription) throws(MQTTError) {
    var id: Int32 = 0
    let flags = subscription.keepsRetainFlag ? Int32(MQTT_SUB_OPT_RETAIN_AS_PUBLISHED.rawValue) : 0
    try library.check(library.subscribe(handle, &id, subscription.filter, Self.atLeastOnce, flags, nil))
    requestedFilters[id] = subscription.filter
  }

  private func takeSubscriptionAnswer(to id: Int32, _ code: Int32) {
    guard let filter = requestedFilters.removeValue(forKey: id), let refusal = library.refusal(code) else { return }
    deliver(self, .denied("cannot subscribe to \(filter): \(refusal)"))
  }

  private func takeAcknowledgement(of id: Int32, _ code: Int32) {
    let topic: String? = outbox.withLock { outbox in
      guard let sent = outbox.messages.removeValue(forKey: id) else { return nil }
      outbox.bytes -= sent.bytes
      return sent.topic
    }
    guard let topic, let refusal = library.refusal(code) else { return }
    deliver(self, .denied("cannot publish to \(topic): \(refusal)"))
  }

  private func take(_ message: mosquitto_message) {
    guard let topic = message.topic else { return }
    let payload = Array(UnsafeRawBufferPointer(start: message.payload, count: Int(message.payloadlen)))
    deliver(self, .message(MQTTMessage(topic: String(cString: topic), payload: payload, isRetained: message.retain)))
  }
}
