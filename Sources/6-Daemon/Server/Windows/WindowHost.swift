import Geometry
import Platform
import Wayland
import Windows
import Wire

/// The I/O thread's end of the Wayland thread. It exists only with `--wayland`.
final class WindowHost {
  let exchange: WindowExchange
  /// What it adds to `info.features`.
  let features: [String] = ["wayland"]
  private let listener: Listener
  /// What the clients have been told, by window.
  private var announced: [(id: Int, fields: JSONObject)] = []

  init(listener: Listener, settings: Settings) throws {
    self.listener = listener
    exchange = try WindowExchange()
    exchange.send(.keyboardLayout(settings.keyboardLayout))
  }

  /// Readable when `takeEvents` has work.
  var descriptor: Int32 { exchange.listWakeup.descriptor }

  /// `info.surfaces`.
  var json: JSON { .array(exchange.windows.map { .object($0.fields) }) }

  func start(settings: Settings, redraw: @escaping @Sendable () -> Void, log: Log) throws {
    let warnings = Lock(ClientWarnings(log: log))
    try WaylandServer.start(
      WaylandServer.Host(
        exchange: exchange, socket: listener.socket, mostClients: settings.limits.client.clients, redraw: redraw,
        warn: { message in warnings.withLock { $0.warn("wayland", message) } }))
  }

  /// The fields of a `surface` event for each window that has gone, come or changed.
  func takeEvents() -> [JSONObject] {
    exchange.listWakeup.clear()
    let old = announced
    announced = exchange.windows.filter(\.isMapped).map { ($0.id, $0.fields) }
    let gone = old.filter { window in !announced.contains { $0.id == window.id } }.map { window in
      var fields = window.fields
      fields["mapped"] = false
      return fields
    }
    return gone + announced.filter { window in !old.contains { $0 == window } }.map(\.fields)
  }
}

extension OpenWindow {
  fileprivate var fields: JSONObject {
    [
      "appId": .string(appID), "title": .string(title), "size": [.number(size.width), .number(size.height)],
      "mapped": .bool(isMapped),
    ]
  }
}

extension Daemon {
  func announceWindows() {
    for fields in windows?.takeEvents() ?? [] {
      server.broadcast(.surface, of: CollectionOfOne(nil)) { _ in
        .object(JSONObject([("time", .number(timekeeper.now.time))] + fields.members))
      }
    }
  }
}
