import CWayland

typealias Interface = UnsafePointer<wl_interface>

/// A breach of the protocol, which ends the client's connection.
struct ProtocolError: Error {
  let code: UInt32
  let message: String
  /// The id of the object whose interface defines the code. Nil is the one that got the request.
  let object: UInt32?

  init(_ code: some RawRepresentable<UInt32>, _ message: String, on object: Resource? = nil) {
    self.code = code.rawValue
    self.message = message
    self.object = object?.raw.map(wl_resource_get_id)
  }
}

/// The identity of an object that is about to be made.
struct NewID {
  let client: Client
  /// 0 has the server choose.
  let number: UInt32
  let version: Int
}

/// One object of one client. libwayland keeps it alive until it is destroyed, and it sends nothing after that.
///
/// An object with state of its own is a subclass, and any other passes a closure for its requests. The requests
/// `destroy` and `release` are handled here.
class Resource {
  typealias Handler = (Resource, Request) throws -> Void

  let client: Client
  let version: Int
  /// Nil once it is destroyed.
  private(set) var raw: OpaquePointer?
  var onDestroy: (() -> Void)?
  private var handler: Handler?

  @discardableResult init(_ interface: Interface, _ id: NewID, handler: Handler? = nil) {
    client = id.client
    version = id.version
    self.handler = handler
    raw = client.raw.flatMap { wl_resource_create($0, interface, Int32(id.version), id.number) }
    guard let raw else {
      client.fail(LimitError("its object \(id.number) could not be made"))
      return
    }
    wl_resource_set_dispatcher(
      raw,
      { _, target, _, message, arguments in
        if let message { Resource.of(OpaquePointer(target))?.dispatch(message.pointee, arguments) }
        return 0
      }, nil, Unmanaged.passRetained(self).toOpaque(), { Resource.of($0)?.finish() })
  }

  static func of(_ raw: OpaquePointer?) -> Resource? {
    raw.flatMap(wl_resource_get_user_data).map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  var isAlive: Bool { raw != nil }
  var server: ServerLoop { client.server }

  func handle(_ request: Request) throws { try handler?(self, request) }

  /// Called before the client's own request to destroy it, which it may refuse.
  func willDestroy() throws {}

  /// When a client disconnects, its objects are destroyed in any order.
  func didDestroy() {}

  /// Sends events, if the object exists and its version has them.
  func send(since firstVersion: Int32 = 1, _ events: (OpaquePointer) -> Void) {
    if let raw, version >= firstVersion { events(raw) }
  }

  func destroy() { if let raw { wl_resource_destroy(raw) } }

  private func dispatch(_ message: wl_message, _ arguments: UnsafeMutablePointer<wl_argument>?) {
    let request = Request(name: String(cString: message.name), arguments: arguments, target: self)
    client.hasChanged = true
    do {
      guard request.name == "destroy" || request.name == "release" else { return try handle(request) }
      try willDestroy()
      destroy()
    } catch {
      client.fail(error, in: self)
    }
  }

  private func finish() {
    raw = nil
    handler = nil
    didDestroy()
    onDestroy.take()?()
    Unmanaged.passUnretained(self).release()
  }
}

/// The objects of one kind that a client has.
final class ResourceList {
  /// Each gets a copy of every event.
  private static let longest: Int = 64

  private(set) var all: [Resource] = []

  func add(_ resource: Resource) throws {
    guard all.count < Self.longest else { throw LimitError("it has more than \(Self.longest) objects of one device") }
    all.append(resource)
    resource.onDestroy = { [weak self] in self?.all.removeAll { !$0.isAlive } }
  }

  func send(since firstVersion: Int32 = 1, _ events: (OpaquePointer) -> Void) {
    for resource in all { resource.send(since: firstVersion, events) }
  }
}

extension Array where Element: BitwiseCopyable {
  func withWaylandArray(_ body: (UnsafeMutablePointer<wl_array>) -> Void) {
    withUnsafeBytes { bytes in
      var array = wl_array(size: bytes.count, alloc: 0, data: UnsafeMutableRawPointer(mutating: bytes.baseAddress))
      body(&array)
    }
  }
}
