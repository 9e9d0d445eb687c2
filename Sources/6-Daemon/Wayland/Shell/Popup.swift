import CWayland
import Geometry

/// An `xdg_popup`: a menu or a tooltip.
final class Popup: Resource, ShellRole {
  let shell: ShellSurface
  /// In the geometry of its parent.
  private(set) var frame: Rect = Rect(size: .zero)
  /// Whether it takes the keys, and closes on a press outside its window.
  private(set) var isGrabbing: Bool = false
  /// Nil once it has been dismissed.
  private weak var parent: ShellSurface?
  private var rules: PlacementRules
  /// The frame of the last configure event. The popup moves there once the client has acknowledged that.
  private var offered: (frame: Rect, serial: UInt32)?

  init(_ id: NewID, shell: ShellSurface, parent: ShellSurface?, positioner: Positioner) throws {
    // The popup itself has no role yet, so this also rules out cycles.
    guard let parent, parent.role != nil else {
      throw ProtocolError(XDG_WM_BASE_ERROR_INVALID_POPUP_PARENT, "a popup needs a window as parent", on: shell.base)
    }
    self.shell = shell
    self.parent = parent
    rules = try positioner.completeRules(reportingTo: shell.base)
    super.init(lamina_xdg_popup(), id)
    parent.popups.append(self)
  }

  override func handle(_ request: Request) throws {
    if request.name == "grab" {
      guard !shell.isMapped else { throw ProtocolError(XDG_POPUP_ERROR_INVALID_GRAB, "the popup is mapped already") }
      isGrabbing = true
    } else {
      rules = try (request.object(0) as Positioner).completeRules(reportingTo: shell.base)
      guard shell.isConfigured else { return }
      send { xdg_popup_send_repositioned($0, request.uint(1)) }
      configure()
    }
  }

  override func didDestroy() {
    shell.roleDidEnd()
    parent?.popups.removeAll { $0 === self }
  }

  func configure() {
    guard let new = wantedFrame else { return }
    send { xdg_popup_send_configure($0, new.minX.int32, new.minY.int32, new.width.int32, new.height.int32) }
    offered = (new, shell.finishConfigure())
    if !shell.isMapped { frame = new }
  }

  /// A reactive popup follows changes of its window.
  func reconfigureIfNeeded() { if rules.isReactive, shell.isMapped, wantedFrame != offered?.frame { configure() } }

  func acknowledge(_ serial: UInt32) { if let offered, offered.serial == serial { frame = offered.frame } }

  func didMap() {}
  func didUnmap() {}

  func dismiss() {
    guard let parent else { return }
    for popup in shell.popups.reversed() { popup.dismiss() }
    parent.popups.removeAll { $0 === self }
    self.parent = nil
    send(xdg_popup_send_popup_done)
  }

  /// It is kept within its window, since that is all that a layer shows.
  private var wantedFrame: Rect? {
    var origin = Point.zero
    var ancestor = parent
    while let popup = ancestor?.role as? Popup {
      origin = origin + popup.frame.origin
      ancestor = popup.parent
    }
    guard let toplevel = ancestor?.role as? Toplevel else { return nil }
    return rules.place(within: Rect(origin: -(origin + toplevel.origin), size: toplevel.root.shell.geometry.size))
  }
}

extension ShellSurface {
  /// Its popups and theirs, from back to front.
  var allPopups: [Popup] { popups.flatMap { [$0] + $0.shell.allPopups } }
}
