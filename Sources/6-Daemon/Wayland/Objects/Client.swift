import CWayland
import Glibc
import Platform

/// One program's connection.
final class Client {
  /// Clients reuse the ids of their objects, so the highest id tells how many they have had at once.
  private static let mostObjects: UInt32 = 1 << 16
  private static let firstServerID: UInt32 = 0xFF00_0000
  private static let bytesPerObject: Int = 512
  /// For libwayland's four ring buffers, and the client's own records.
  private static let bytesPerConnection: Int = 32 << 10
  private static let displayID: UInt32 = 1

  unowned let server: ServerLoop
  /// Nil once it has begun to disconnect.
  private(set) var raw: OpaquePointer?
  let account: Account
  var surfaces: [Surface] = []
  let pointers: ResourceList = ResourceList()
  let touches: ResourceList = ResourceList()
  let keyboards: ResourceList = ResourceList()
  let dataDevices: ResourceList = ResourceList()
  /// By the name of the output.
  var outputs: [String: ResourceList] = [:]
  /// Whether it has sent a request since its windows were last brought up to date.
  var hasChanged: Bool = false
  /// Set while events are being held back for it.
  var congestedSocket: Int32?
  private(set) var hasFailed: Bool = false

  private let objects: Charge
  private var highestIDs: (own: UInt32, server: UInt32) = (0, 0)
  private var listeners: [Listener] = []
  private var processID: pid_t = 0

  init(socket: FileDescriptor, of server: ServerLoop) throws {
    self.server = server
    account = Account(sharing: server.descriptors)
    objects = try account.charge(bytes: Self.bytesPerConnection, for: "a connection")
    let descriptor = try systemCall("take a client's socket") { fcntl(socket.raw, F_DUPFD_CLOEXEC, 0) }
    guard let raw = wl_client_create(server.display, descriptor) else {
      close(descriptor)
      throw SystemError("take a client")
    }
    self.raw = raw
    wl_client_get_credentials(raw, &processID, nil, nil)
    listeners = [
      Listener(attach: { wl_client_add_destroy_listener(raw, $0) }, body: { [unowned self] _ in self.raw = nil }),
      // This also sees the registries, which libwayland makes by itself.
      Listener(attach: { wl_client_add_resource_created_listener(raw, $0) }, body: { [unowned self] in count($0) }),
    ]
  }

  /// False while it is not reading. libwayland disconnects a client whose socket is full, so ask before an event that
  /// can be left out or put off. The server takes another turn as soon as there is room again.
  func hasRoomForEvents() -> Bool {
    guard let raw else { return false }
    var request = pollfd(fd: wl_client_get_fd(raw), events: Int16(POLLOUT), revents: 0)
    if poll(&request, 1, 0) == 0 { congestedSocket = request.fd }
    return request.revents != 0
  }

  /// Tells the client and the log. It is disconnected at the end of the server's turn.
  func fail(_ error: any Error, in resource: Resource? = nil) {
    guard let raw, !exchange(&hasFailed, with: true) else { return }
    let breach = error as? ProtocolError
    let message = breach?.message ?? "\(error)"
    if let breach, let object = breach.object.flatMap({ wl_client_get_object(raw, $0) }) ?? resource?.raw {
      lamina_post_error(object, breach.code, message)
    } else if let display = wl_client_get_object(raw, Self.displayID) {
      let code = breach == nil ? WL_DISPLAY_ERROR_NO_MEMORY : WL_DISPLAY_ERROR_INVALID_OBJECT
      lamina_post_error(display, code.rawValue, message)
    }
    server.warn("the program with the process id \(processID) is disconnected: \(message)")
  }

  private func count(_ resource: OpaquePointer?) {
    let id = wl_resource_get_id(resource)
    if id < Self.firstServerID {
      highestIDs.own = max(highestIDs.own, id)
    } else {
      highestIDs.server = max(highestIDs.server, id - Self.firstServerID + 1)
    }
    let count = highestIDs.own + highestIDs.server
    do {
      guard count <= Self.mostObjects else { throw LimitError("it has more than \(Self.mostObjects) objects") }
      try objects.resize(to: Self.bytesPerConnection + Int(count) * Self.bytesPerObject, for: "an object")
    } catch {
      fail(error)
    }
  }
}
