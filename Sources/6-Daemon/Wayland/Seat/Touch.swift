import CWayland
import Geometry
import Windows

/// `wl_touch`. A finger stays with the surface that it came down on.
final class Touch {
  private struct Contact {
    let surface: Surface
    /// The lowest that was free, since some clients use it as an index.
    let id: Int32
  }

  private unowned let server: ServerLoop
  /// By finger.
  private var contacts: [Int: Contact] = [:]

  init(of server: ServerLoop) { self.server = server }

  func take(_ event: WindowTouch, finger: Int, in window: Window?) {
    switch event {
    case .down(let point):
      guard let placed = window?.surface(at: point) else { return }
      var id: Int32 = 0
      while contacts.values.contains(where: { $0.id == id }) { id += 1 }
      contacts[finger] = Contact(surface: placed.surface, id: id)
      let (serial, local) = (server.nextSerial(), point - placed.frame.origin)
      placed.surface.send { surface in
        send(to: placed.surface) {
          wl_touch_send_down($0, serial, eventTime(), surface, id, local.x.fixed, local.y.fixed)
        }
      }
    case .move(let point):
      guard let contact = contacts[finger], let frame = window?.frame(of: contact.surface),
        contact.surface.client.hasRoomForEvents()
      else { return }
      let local = point - frame.origin
      send(to: contact.surface) { wl_touch_send_motion($0, eventTime(), contact.id, local.x.fixed, local.y.fixed) }
    case .up: lift(finger)
    case .cancel:
      guard let client = contacts[finger]?.surface.client else { return }
      // The event ends all of a client's touches.
      contacts = contacts.filter { $0.value.surface.client !== client }
      client.touches.send(wl_touch_send_cancel)
    }
  }

  /// Lifts the fingers whose surfaces have been destroyed.
  func update() { for (finger, contact) in contacts where !contact.surface.isAlive { lift(finger) } }

  private func lift(_ finger: Int) {
    guard let contact = contacts.removeValue(forKey: finger) else { return }
    let serial = server.nextSerial()
    send(to: contact.surface) { wl_touch_send_up($0, serial, eventTime(), contact.id) }
  }

  private func send(to surface: Surface, _ event: (OpaquePointer) -> Void) {
    surface.client.touches.send(event)
    surface.client.touches.send(wl_touch_send_frame)
  }
}
