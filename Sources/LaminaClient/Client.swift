import Platform
import Wire

public typealias JSON = Wire.JSON
public typealias JSONObject = Wire.JSONObject
/// The daemon's refusal of a request. The scene is unchanged.
public typealias RequestError = Wire.RequestError

/// A connection to `laminad` that any number of tasks may share.
///
/// If the daemon goes away, requests under way throw `ConnectionError`, and later ones wait until it is back.
/// Cancelling a task ends its wait, but does not take back a request that has been sent.
public final class Client: Sendable {
  /// The scene that requests are about.
  public let scene: String
  private let exchange: Exchange

  /// - Parameters:
  ///   - socket: By default `$LAMINA_SOCKET`, else the user's socket, else the system's.
  ///   - reconnects: If false, losing the connection closes the client.
  ///   - waitsForDaemon: Whether to wait, rather than throw, if the daemon is not running yet.
  public init(
    socket: String? = nil, scene: String = "main", reconnects: Bool = true, waitsForDaemon: Bool = false
  ) async throws {
    self.scene = scene
    exchange = try Exchange()
    let link = Link(exchange: exchange, socket: socket, reconnects: reconnects, waitsForDaemon: waitsForDaemon)
    _ = try NamedThread(name: "lamina-client") { link.run() }
    try await call("info")
  }

  deinit { close() }

  /// Ends the connection, every request under way and every stream of events.
  public func close() { exchange.end(.closed) }

  /// Any method of the protocol, untyped.
  @discardableResult
  public func call(_ method: String, _ params: JSONObject = [:]) async throws -> JSON {
    var params = params
    params["scene"] = params["scene"] ?? .string(scene)
    return try await exchange.call(method, params)
  }

  /// The events of these kinds from now on, and always `disconnected` and `reconnected`. The stream carries on
  /// after a reconnection, and ends when the client closes.
  ///
  /// - Parameters:
  ///   - scene: By default the client's; `"*"` for all.
  ///   - limit: How many events to keep while nobody reads; past it the oldest are dropped.
  public func events(
    _ kinds: Set<Event.Kind>, scene: String? = nil, keeping limit: Int = 10_000
  ) async throws -> AsyncStream<Event> {
    let events = exchange.listen(for: kinds, scene: scene ?? self.scene, keeping: limit)
    // Requests take effect in order, so once this one is answered the subscription is active.
    try await call("info")
    return events
  }
}
