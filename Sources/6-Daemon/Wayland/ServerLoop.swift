import CWayland
import Glibc
import Live
import Platform
import Windows

/// The Wayland thread's loop. In each turn it reads a little from every client, so none can keep the others waiting.
/// Then it makes frames of what they have committed, and only then sends the replies.
final class ServerLoop {
  /// In seconds: how soon it tries again to accept a client.
  private static let retryInterval: Double = 0.02

  let display: OpaquePointer
  let desktop: Desktop
  let outputs: Outputs = Outputs()
  let dmaBuffers: DMABuffers
  let descriptors: DescriptorCount = DescriptorCount()
  private(set) var clients: [Client] = []

  private let host: WaylandServer.Host
  private let poller: Poller
  private(set) lazy var seat: Seat = Seat(of: self)
  private var commands: [WindowCommand] = []
  /// Nil until the display is open.
  private var screens: WindowScreens?
  private var renderDevice: dev_t?
  private var lastID: Int = 0

  init(host: WaylandServer.Host) throws {
    guard let display = wl_display_create() else { throw SystemError("start the Wayland server") }
    self.display = display
    self.host = host
    poller = try Poller()
    desktop = Desktop(exchange: host.exchange, onChange: host.redraw)
    dmaBuffers = DMABuffers(exchange: host.exchange)
  }

  /// Rising numbers for surfaces, windows and frames.
  func nextID() -> Int {
    lastID += 1
    return lastID
  }

  func nextSerial() -> UInt32 { wl_display_next_serial(display) }
  func warn(_ message: String) { host.warn(message) }

  func run() throws {
    try poller.add(host.exchange.commandWakeup.descriptor)
    try poller.add(wl_event_loop_get_fd(wl_display_get_event_loop(display)))
    while true { try turn() }
  }

  private func turn() throws {
    try waitForWork()
    try takeCommands()
    wl_event_loop_dispatch(wl_display_get_event_loop(display), 0)
    // Whatever happened before a client sent its requests reaches it no later than the replies.
    try takeCommands()
    for window in desktop.windows where window.unfinished != nil { window.submitFrameIfNeeded() }
    repeat {
      clients.removeAll { $0.raw == nil }
      update()
      // This disconnects a client that has gone, or whose socket is full.
      wl_display_flush_clients(display)
      for client in clients where client.hasFailed { client.raw.map(wl_client_destroy) }
    } while clients.contains { $0.raw == nil }
  }

  /// Fences and congested sockets are watched only meanwhile, since a turn may close them.
  private func waitForWork() throws {
    let fences = Set(desktop.windows.compactMap(\.unfinished?.fence.raw))
    let congested = clients.compactMap(\.congestedSocket)
    for fence in fences { try poller.add(fence) }
    for socket in congested { try poller.add(socket, for: .writable) }
    poller.wait(until: nil) { descriptor, _ in
      if descriptor == host.socket.raw { accept() }
      for client in clients where client.congestedSocket == descriptor {
        client.congestedSocket = nil
        client.hasChanged = true
      }
    }
    for descriptor in fences.union(congested) { poller.remove(descriptor) }
  }

  private func update() {
    desktop.update(clients, defaultOutput: outputs.defaultOutput)
    seat.update()
  }

  private func takeCommands() throws {
    host.exchange.commandWakeup.clear()
    host.exchange.receive(into: &commands)
    for command in commands {
      switch command {
      case .renderDevice(let device): renderDevice = device
      case .screens(let new):
        if exchange(&screens, with: new) == nil { try open() }
        desktop.isOutdated = true
        outputs.update(new.outputs, slots: desktop.slots, in: self)
      case .slots(let slots):
        desktop.slots = slots
        outputs.update(screens?.outputs ?? [], slots: slots, in: self)
      case .keyboardLayout(let name): do { try seat.keyboard.setLayout(name) } catch { warn("\(error)") }
      case .focus(let window):
        desktop.focus = window
        desktop.dismissPopups { $0 !== desktop.window(window)?.client }
        update()
      case .key(let key): seat.keyboard.take(key)
      case .touch(let event, let finger, let window): seat.take(event, finger: finger, in: desktop.window(window))
      case .pointer(let event, let window): seat.take(event, in: desktop.window(window))
      case .pressOutside: desktop.dismissPopups { _ in true }
      case .stream(let event, let window): desktop.window(window)?.take(event, isOnScreen: screens?.areReal == true)
      case .release(let buffer): dmaBuffers.takeBack(buffer)
      }
    }
  }

  /// Clients wait until now, so that they find the outputs and the renderer's formats at their first look.
  private func open() throws {
    Compositor.offer(in: self)
    Subsurface.offer(in: self)
    SharedMemory.offer(in: self)
    try DMABuffers.offer(in: self, device: renderDevice)
    Viewport.offer(in: self)
    SurfacePlacement.offerFractionalScale(in: self)
    FrameWaiters.offerPresentation(in: self)
    ShellSurface.offer(in: self)
    Decorations.offer(in: self)
    seat.offer()
    try poller.add(host.socket.raw)
  }

  private func accept() {
    do {
      let raw = try systemCall("accept a program") { Glibc.accept(host.socket.raw, nil, nil) }
      let socket = FileDescriptor(owning: raw)
      guard clients.count < host.mostClients else {
        throw LimitError("a program is refused, as it exceeds the limit clients of \(host.mostClients)")
      }
      clients.append(try Client(socket: socket, of: self))
    } catch {
      warn("\(error)")
      // With no descriptor left, the socket stays readable.
      if (error as? SystemError)?.code == EMFILE { sleep(seconds: Self.retryInterval) }
    }
  }
}
