import CWayland

/// `wl_data_device_manager`. Programs can copy and paste, within one and between them. A drag is cancelled at once.
final class Clipboard {
  /// Whether the focused client has yet to hear of the selection.
  private var isOutdated: Bool = false
  private var selection: DataSource?
  private weak var informed: Client?

  func offer(in server: ServerLoop) {
    Global(lamina_wl_data_device_manager(), version: 3, in: server) { [unowned self] manager, request in
      guard request.name == "get_data_device" else {
        try DataSource(request.newID(0)).onDestroy = { [unowned self] in if selection?.isAlive == false { select(nil) }
        }
        return
      }
      let device = Resource(lamina_wl_data_device(), request.newID(0)) { [unowned self] in try handle($1) }
      try manager.client.dataDevices.add(device)
      if manager.client === informed { isOutdated = true }
    }
  }

  /// Only the client with the keys hears of the selection, once for any number of changes.
  func update(for client: Client?) {
    if client !== informed { isOutdated = true }
    informed = client
    guard isOutdated, client?.hasRoomForEvents() != false else { return }
    isOutdated = false
    for device in client?.dataDevices.all ?? [] {
      let offer = selection?.makeOffer(through: device)
      device.send { wl_data_device_send_selection($0, offer?.raw) }
    }
  }

  private func handle(_ request: Request) throws {
    let source: DataSource? = request.optional(0)
    guard request.name == "start_drag" else { return select(source) }
    if let icon: Surface = request.optional(2), !icon.take(.dragIcon) {
      throw ProtocolError(WL_DATA_DEVICE_ERROR_ROLE, "the surface has another role")
    }
    source?.send(wl_data_source_send_cancelled)
  }

  private func select(_ source: DataSource?) {
    guard source !== selection else { return }
    exchange(&selection, with: source)?.send(wl_data_source_send_cancelled)
    isOutdated = true
  }
}

/// A `wl_data_source`.
private final class DataSource: Resource {
  /// An offer must fit into the socket of the client that gets it. Further and longer types are ignored.
  private static let mostTypes: Int = 64
  private static let longestType: Int = 255

  private var types: [String] = []
  private let charge: Charge

  init(_ id: NewID) throws {
    charge = try id.client.account.charge(for: "a selection")
    super.init(lamina_wl_data_source(), id)
  }

  override func handle(_ request: Request) throws {
    guard request.name == "offer", types.count < Self.mostTypes, request.string(0).utf8.count <= Self.longestType else {
      return
    }
    types.append(request.string(0))
    try charge.resize(to: types.count * Self.longestType, for: "a selection")
  }

  func makeOffer(through device: Resource) -> Resource {
    let id = NewID(client: device.client, number: 0, version: device.version)
    let offer = Resource(lamina_wl_data_offer(), id) { [weak self] _, request in
      guard request.name == "receive" else { return }
      let pipe = request.descriptor(1)
      guard let self, types.contains(request.string(0)), client.hasRoomForEvents() else { return }
      withExtendedLifetime(pipe) { send { wl_data_source_send_send($0, request.string(0), pipe.raw) } }
    }
    offer.send { raw in
      device.send { wl_data_device_send_data_offer($0, raw) }
      for type in types { wl_data_offer_send_offer(raw, type) }
    }
    return offer
  }
}
