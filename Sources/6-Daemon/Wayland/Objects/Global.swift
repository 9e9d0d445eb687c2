import CWayland

/// An interface that clients can bind. It lasts as long as the server.
final class Global {
  private let interface: Interface
  private unowned let server: ServerLoop
  private let handler: Resource.Handler?
  private let onBind: (Resource) throws -> Void

  @discardableResult init(
    _ interface: Interface, version: Int32, in server: ServerLoop, handler: Resource.Handler? = nil,
    onBind: @escaping (Resource) throws -> Void = { _ in }
  ) {
    self.interface = interface
    self.server = server
    self.handler = handler
    self.onBind = onBind
    wl_global_create(server.display, interface, version, Unmanaged.passRetained(self).toOpaque()) {
      client, global, version, id in
      guard let global else { return }
      Unmanaged<Global>.fromOpaque(global).takeUnretainedValue().bind(for: client, version: version, id: id)
    }
  }

  private func bind(for raw: OpaquePointer?, version: UInt32, id: UInt32) {
    guard let client = server.clients.first(where: { $0.raw == raw }) else { return }
    let resource = Resource(interface, NewID(client: client, number: id, version: Int(version)), handler: handler)
    do { try onBind(resource) } catch { client.fail(error, in: resource) }
  }
}
