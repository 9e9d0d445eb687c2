import CWayland
import Geometry

/// What a toplevel and a popup have in common.
protocol ShellRole: Resource {
  /// Sends the role's part of a configure sequence, and has `ShellSurface.finishConfigure` end it.
  func configure()
  func didMap()
  func didUnmap()
}

/// An `xdg_surface`.
final class ShellSurface: Resource {
  let surface: Surface
  /// The `xdg_wm_base`, on which some errors are reported.
  let base: Resource
  private(set) var role: (any ShellRole)?
  /// From back to front.
  var popups: [Popup] = []
  /// Whether the client has made its first commit, which asks for a configure event.
  private(set) var isConfigured: Bool = false
  private(set) var isMapped: Bool = false
  private var lastSerial: UInt32 = 0

  static func offer(in server: ServerLoop) {
    Global(lamina_xdg_wm_base(), version: 3, in: server) { base, request in
      switch request.name {
      case "create_positioner": Positioner(request.newID(0))
      case "get_xdg_surface": try ShellSurface(request.newID(0), surface: request.object(1), base: base)
      default: break
      }
    }
  }

  @discardableResult private init(_ id: NewID, surface: Surface, base: Resource) throws {
    guard surface.shell == nil, [nil, .toplevel, .popup].contains(surface.role) else {
      throw ProtocolError(XDG_WM_BASE_ERROR_ROLE, "the surface has another role")
    }
    guard !surface.hasAnyBuffer else {
      throw ProtocolError(XDG_WM_BASE_ERROR_INVALID_SURFACE_STATE, "the surface has a buffer already")
    }
    self.surface = surface
    self.base = base
    super.init(lamina_xdg_surface(), id)
    surface.shell = self
  }

  /// The part of the surface and its subsurfaces that counts as the window, which leaves out shadows. Unless the client
  /// says otherwise it begins with the surface, so that this stays in place when a subsurface moves.
  var geometry: Rect {
    let extent = surface.placedTree(at: .zero).reduce(Rect.null) { $0.union($1.frame) }
    let visible = surface.current.windowGeometry?.intersection(extent) ?? .null
    return visible.isEmpty ? Rect(size: Size(max(extent.maxX, 0), max(extent.maxY, 0))) : visible
  }

  /// Its surfaces and those of its popups from back to front, with the top left of its geometry at `origin`.
  func placedSurfaces(at origin: Point) -> [PlacedSurface] {
    guard isMapped else { return [] }
    return surface.placedTree(at: origin - geometry.origin)
      + popups.flatMap { $0.shell.placedSurfaces(at: origin + $0.frame.origin) }
  }

  override func handle(_ request: Request) throws {
    switch request.name {
    case "get_toplevel":
      try claim(.toplevel)
      role = Toplevel(request.newID(0), shell: self)
    case "get_popup":
      try claim(.popup)
      role = try Popup(request.newID(0), shell: self, parent: request.optional(1), positioner: request.object(2))
    case "set_window_geometry":
      guard !request.rect(0).isEmpty else { throw ProtocolError(XDG_SURFACE_ERROR_INVALID_SIZE, "the window is empty") }
      surface.pending.windowGeometry = request.rect(0)
    default:
      guard request.uint(0) <= lastSerial else {
        throw ProtocolError(XDG_SURFACE_ERROR_INVALID_SERIAL, "no configure event had the serial \(request.uint(0))")
      }
      (role as? Popup)?.acknowledge(request.uint(0))
    }
  }

  override func willDestroy() throws {
    guard role != nil else { return }
    throw ProtocolError(XDG_SURFACE_ERROR_DEFUNCT_ROLE_OBJECT, "its toplevel or popup must be destroyed first")
  }

  override func didDestroy() {
    unmap()
    surface.shell = nil
  }

  /// Returns the event's serial.
  @discardableResult func finishConfigure() -> UInt32 {
    lastSerial &+= 1
    send { xdg_surface_send_configure($0, lastSerial) }
    return lastSerial
  }

  func didCommit() {
    guard let role else { return }
    if !exchange(&isConfigured, with: true) { role.configure() }
    guard surface.hasBuffer != isMapped else { return }
    if isMapped { return unmap() }
    isMapped = true
    role.didMap()
  }

  func roleDidEnd() {
    unmap()
    role = nil
  }

  /// The client has to begin again with a first commit.
  func unmap() {
    isConfigured = false
    isMapped = false
    for popup in popups.reversed() { popup.dismiss() }
    role?.didUnmap()
  }

  private func claim(_ kind: Surface.Role) throws {
    guard role == nil else {
      throw ProtocolError(XDG_SURFACE_ERROR_ALREADY_CONSTRUCTED, "it has a role object already")
    }
    guard surface.take(kind) else {
      throw ProtocolError(XDG_WM_BASE_ERROR_ROLE, "the surface had another role", on: base)
    }
  }
}
