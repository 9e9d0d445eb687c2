import CWayland
import Geometry
import Windows

/// `wl_pointer`. The daemon draws its own arrow, so a client's cursor is not shown.
final class Pointer {
  /// The protocol counts 15 for a click of a wheel, where the daemon scrolls by 60 points.
  private static let pointsPerAxisUnit: Double = 4
  private static let pointsPerClick: Double = 60
  private static let farOutside: Point = Point(-10_000, -10_000)

  private unowned let server: ServerLoop
  private weak var window: Window?
  /// In the window's points.
  private var point: Point = .zero
  /// The surface that it is over, and what that was last told.
  private var focus: (surface: Surface, point: Point)?
  /// While any is down, the pointer stays with its surface.
  private var buttons: Set<Int> = []

  init(of server: ServerLoop) { self.server = server }

  func add(_ id: NewID) throws {
    let resource = Resource(lamina_wl_pointer(), id) { _, request in
      guard let surface: Surface = request.optional(1), !surface.take(.cursor) else { return }
      throw ProtocolError(WL_POINTER_ERROR_ROLE, "the surface has another role")
    }
    try id.client.pointers.add(resource)
    guard let (surface, point) = focus, surface.client === id.client else { return }
    resource.send { enter(surface, at: point, through: $0) }
    resource.send(since: WL_POINTER_FRAME_SINCE_VERSION, wl_pointer_send_frame)
  }

  func take(_ event: WindowPointer, in window: Window?) {
    switch event {
    case .move(let new):
      if window !== self.window { cancelButtons() }
      self.window = window
      point = new
    case .leave:
      cancelButtons()
      self.window = nil
    case .button(let code, let isDown): press(code, isDown: isDown)
    case .wheel(let change): turnWheel(by: change)
    }
    update()
  }

  /// Surfaces can also come, go and move under a pointer that rests.
  func update() {
    if let surface = focus?.surface, window?.frame(of: surface) == nil { buttons = [] }
    let surface = buttons.isEmpty ? window?.surface(at: point)?.surface : focus?.surface
    let new = surface.flatMap { surface in window?.frame(of: surface).map { (surface, point - $0.origin) } }
    guard let (surface, point) = new, surface === focus?.surface else { return moveFocus(to: new) }
    guard point != focus?.point, surface.client.hasRoomForEvents() else { return }
    focus?.point = point
    send { wl_pointer_send_motion($0, eventTime(), point.x.fixed, point.y.fixed) }
  }

  func leave(_ surface: Surface) {
    guard surface === focus?.surface else { return }
    buttons = []
    moveFocus(to: nil)
  }

  private func moveFocus(to new: (surface: Surface, point: Point)?) {
    focus?.surface.send { surface in send { wl_pointer_send_leave($0, server.nextSerial(), surface) } }
    focus = new
    if let (surface, point) = new { send { enter(surface, at: point, through: $0) } }
  }

  private func enter(_ surface: Surface, at point: Point, through pointer: OpaquePointer) {
    surface.send { wl_pointer_send_enter(pointer, server.nextSerial(), $0, point.x.fixed, point.y.fixed) }
  }

  private func press(_ code: Int, isDown: Bool) {
    guard focus != nil, isDown ? buttons.insert(code).inserted : buttons.remove(code) != nil else { return }
    let state = isDown ? WL_POINTER_BUTTON_STATE_PRESSED : WL_POINTER_BUTTON_STATE_RELEASED
    let serial = server.nextSerial()
    send { wl_pointer_send_button($0, serial, eventTime(), UInt32(clamping: code), state.rawValue) }
  }

  /// The protocol cannot cancel a press, but a release far from it is no click.
  private func cancelButtons() {
    guard !buttons.isEmpty else { return }
    send { wl_pointer_send_motion($0, eventTime(), Self.farOutside.x.fixed, Self.farOutside.y.fixed) }
    for code in buttons { press(code, isDown: false) }
  }

  private func turnWheel(by change: Point) {
    guard let client = focus?.surface.client, client.hasRoomForEvents() else { return }
    let axes = [(WL_POINTER_AXIS_HORIZONTAL_SCROLL, change.x), (WL_POINTER_AXIS_VERTICAL_SCROLL, change.y)]
    let isInClicks = axes.allSatisfy { $1.truncatingRemainder(dividingBy: Self.pointsPerClick) == 0 }
    let source = isInClicks ? WL_POINTER_AXIS_SOURCE_WHEEL : WL_POINTER_AXIS_SOURCE_CONTINUOUS
    client.pointers.send(since: WL_POINTER_AXIS_SOURCE_SINCE_VERSION) {
      wl_pointer_send_axis_source($0, source.rawValue)
    }
    for (axis, distance) in axes where distance != 0 {
      if isInClicks {
        client.pointers.send(since: WL_POINTER_AXIS_DISCRETE_SINCE_VERSION) {
          wl_pointer_send_axis_discrete($0, axis.rawValue, (distance / Self.pointsPerClick).int32)
        }
      }
      let value = isInClicks ? distance / Self.pointsPerAxisUnit : distance
      client.pointers.send { wl_pointer_send_axis($0, eventTime(), axis.rawValue, value.fixed) }
    }
    send { _ in }
  }

  /// Sends one frame of events to the client that has the pointer.
  private func send(_ events: (OpaquePointer) -> Void) {
    focus?.surface.client.pointers.send(events)
    focus?.surface.client.pointers.send(since: WL_POINTER_FRAME_SINCE_VERSION, wl_pointer_send_frame)
  }
}
