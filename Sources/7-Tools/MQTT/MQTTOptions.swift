public struct MQTTMessage: Sendable {
  public let topic: String
  public let payload: [UInt8]
  public let isRetained: Bool

  public init(topic: String, payload: [UInt8], isRetained: Bool = false) {
    self.topic = topic
    self.payload = payload
    self.isRetained = isRetained
  }
}

/// How to reach a broker and log in.
public struct MQTTEndpoint: Sendable {
  /// The broker's certificate and host name are always verified.
  public struct TLS: Sendable {
    /// Nil trusts the system's authorities.
    public var caFile: String?
    public var certificateFile: String?
    public var keyFile: String?

    public init(caFile: String?, certificateFile: String?, keyFile: String?) {
      self.caFile = caFile
      self.certificateFile = certificateFile
      self.keyFile = keyFile
    }
  }

  public var host: String
  public var port: UInt16
  public var tls: TLS?
  public var username: String?
  /// It is called for each connection, so that a password can be replaced while the client runs.
  public var password: @Sendable () throws -> String? = { nil }

  public init(host: String, port: UInt16) {
    self.host = host
    self.port = port
  }
}

public struct MQTTSubscription: Sendable {
  public let filter: String
  /// If true, `isRetained` says how a message was published. If false, it says that the message is an old one.
  public let keepsRetainFlag: Bool

  public init(_ filter: String, keepsRetainFlag: Bool) {
    self.filter = filter
    self.keepsRetainFlag = keepsRetainFlag
  }
}

/// What a client tells the broker each time that it connects.
public struct MQTTOptions: Sendable {
  public let endpoint: MQTTEndpoint
  public let clientID: String
  public let will: MQTTMessage
  public let subscriptions: [MQTTSubscription]
  /// Published right after the subscriptions, before any of their messages has been acknowledged.
  public let firstMessage: MQTTMessage

  public init(
    endpoint: MQTTEndpoint, clientID: String, will: MQTTMessage, subscriptions: [MQTTSubscription],
    firstMessage: MQTTMessage
  ) {
    self.endpoint = endpoint
    self.clientID = clientID
    self.will = will
    self.subscriptions = subscriptions
    self.firstMessage = firstMessage
  }
}

public enum MQTTEvent: Sendable {
  /// The retained messages of the subscriptions follow.
  case connected
  /// A connection has ended, or an attempt has failed.
  case disconnected(reason: String)
  case message(MQTTMessage)
  /// The broker does not allow a subscription or a message, and the connection goes on.
  case denied(String)
}
