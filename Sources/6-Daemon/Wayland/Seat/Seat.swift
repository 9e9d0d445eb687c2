import CWayland
import Geometry
import Windows

/// `wl_seat`. It always has all three devices, since clients of the daemon can stand in for any of them.
final class Seat {
  let keyboard: Keyboard
  private let pointer: Pointer
  private let touch: Touch
  private let clipboard: Clipboard = Clipboard()
  private unowned let server: ServerLoop
  /// The finger that works the pointer, for a program that takes no touches.
  private var pointingFinger: Int?

  init(of server: ServerLoop) {
    self.server = server
    keyboard = Keyboard(of: server)
    pointer = Pointer(of: server)
    touch = Touch(of: server)
  }

  func offer() {
    let capabilities = [WL_SEAT_CAPABILITY_POINTER, WL_SEAT_CAPABILITY_KEYBOARD, WL_SEAT_CAPABILITY_TOUCH]
    Global(lamina_wl_seat(), version: 7, in: server) { [unowned self] seat, request in
      switch request.name {
      case "get_pointer": try pointer.add(request.newID(0))
      case "get_keyboard": try keyboard.add(request.newID(0))
      default: try seat.client.touches.add(Resource(lamina_wl_touch(), request.newID(0)))
      }
    } onBind: { seat in
      seat.send(since: WL_SEAT_NAME_SINCE_VERSION) { wl_seat_send_name($0, "seat0") }
      seat.send { wl_seat_send_capabilities($0, capabilities.reduce(0) { $0 | $1.rawValue }) }
    }
    clipboard.offer(in: server)
  }

  /// Call this when windows may have changed.
  func update() {
    let focused = server.desktop.window(server.desktop.focus)?.keySurface
    // A client should know the selection by the time that it gets the keys.
    clipboard.update(for: focused?.client)
    keyboard.update(focus: focused)
    pointer.update()
    touch.update()
  }

  func take(_ event: WindowPointer, in window: Window?) {
    if case .button(_, isDown: true) = event { notePress(in: window) }
    pointer.take(event, in: window)
  }

  func take(_ event: WindowTouch, finger: Int, in window: Window?) {
    if case .down = event {
      notePress(in: window)
      if pointingFinger == nil, window?.client?.touches.all.isEmpty == true { pointingFinger = finger }
    }
    guard finger == pointingFinger else { return touch.take(event, finger: finger, in: window) }
    switch event {
    case .down(let point):
      pointer.take(.move(point), in: window)
      pointer.take(.button(WindowPointer.primaryButton, isDown: true), in: window)
    case .move(let point): pointer.take(.move(point), in: window)
    case .up:
      pointer.take(.button(WindowPointer.primaryButton, isDown: false), in: window)
      fallthrough
    case .cancel:
      pointer.take(.leave, in: window)
      pointingFinger = nil
    }
  }

  /// For a surface that is about to be destroyed, after which no event can name it.
  func leave(_ surface: Surface) {
    pointer.leave(surface)
    keyboard.leave(surface)
  }

  /// A program closes its own menus when it is pressed beside them.
  private func notePress(in window: Window?) { server.desktop.dismissPopups { $0 !== window?.client } }
}
