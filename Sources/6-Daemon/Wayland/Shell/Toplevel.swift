import CWayland
import Geometry
import Live
import Windows

/// An `xdg_toplevel`. It is a window of its own, or a dialog in the window of its parent.
final class Toplevel: Resource, ShellRole {
  /// What a configure event says.
  private struct Configuration: Equatable {
    /// Zero lets the client choose.
    var size: Size = .zero
    var states: [UInt32] = []
  }

  /// In bytes.
  private static let longestTitle: Int = 255

  let shell: ShellSurface
  private(set) var appID: String = ""
  private(set) var title: String = ""
  private(set) weak var parent: Toplevel?
  /// From back to front.
  private(set) var dialogs: [Toplevel] = []
  /// Made when it is first shown as a window of its own.
  var window: Window?
  /// Higher for one that was mapped later.
  private(set) var age: Int = 0
  private var wantsMaximum: Bool = false
  private var wantsFullscreen: Bool = false
  private var configuration: Configuration?
  /// The size that a dialog has been told, because it chose one that does not fit.
  private var imposedSize: Size = .zero

  init(_ id: NewID, shell: ShellSurface) {
    self.shell = shell
    super.init(lamina_xdg_toplevel(), id)
  }

  /// The toplevel whose window shows this one.
  var root: Toplevel { parent?.root ?? self }

  /// Itself and its dialogs, from back to front.
  var mappedFamily: [Toplevel] { shell.isMapped ? [self] + dialogs.flatMap(\.mappedFamily) : [] }

  /// Where the top left of its geometry is in the window. A dialog is centred.
  var origin: Point {
    let place = Rect(size: root.shell.geometry.size).origin(centering: shell.geometry.size)
    return Point(max(place.x.rounded(.down), 0), max(place.y.rounded(.down), 0))
  }

  override func handle(_ request: Request) throws {
    switch request.name {
    case "set_parent": try setParent(request.optional(0))
    case "set_title": title = Self.shortened(request.string(0), to: Self.longestTitle)
    case "set_app_id": appID = Self.shortened(request.string(0), to: AppIDPattern.longestAppID)
    case "set_fullscreen", "unset_fullscreen":
      wantsFullscreen = request.name == "set_fullscreen"
      configure()
    case "set_maximized", "unset_maximized":
      wantsMaximum = request.name == "set_maximized"
      configure()
    // The scene decides where a window is and how large.
    default: break
    }
  }

  override func didDestroy() {
    shell.roleDidEnd()
    window = nil
  }

  func configure() {
    configuration = nil
    reconfigureIfNeeded()
  }

  /// A client that has stopped reading hears only of the latest change, when it reads again.
  func reconfigureIfNeeded() {
    guard shell.isConfigured else { return }
    let slot = server.desktop.slot(for: root)
    if let slot { shell.surface.placement.setScale(slot.scale) }
    let new = wantedConfiguration(in: slot)
    guard new != configuration, configuration == nil || client.hasRoomForEvents() else { return }
    configuration = new
    new.states.withWaylandArray { states in
      send { xdg_toplevel_send_configure($0, new.size.width.int32, new.size.height.int32, states) }
    }
    shell.finishConfigure()
  }

  /// Some clients wait for a second configure event, which a desktop sends when it activates a new window.
  func didMap() {
    configuration = nil
    age = server.nextID()
    server.desktop.dismissPopups { $0 === client }
    if let parent { parent.dialogs = parent.dialogs.filter { $0 !== self } + [self] }
  }

  /// Its dialogs pass to its own parent, as the protocol asks.
  func didUnmap() {
    for dialog in dialogs { dialog.move(to: parent) }
    move(to: nil)
  }

  /// A window in a layer counts as maximised, so that it takes exactly the layer's size and draws no shadow. In a layer
  /// of no size, or in none, it chooses its own size unless it asks for all the room.
  private func wantedConfiguration(in slot: WindowSlot?) -> Configuration {
    let layerSize = parent == nil ? slot?.size ?? .zero : .zero
    let room = parent == nil ? server.outputs.size(of: slot?.output) : root.shell.geometry.size
    let own = shell.geometry.size
    if parent != nil, own.width > room.width || own.height > room.height {
      imposedSize = Size(min(own.width, room.width), min(own.height, room.height))
    }
    var wanted = Configuration()
    wanted.size = !layerSize.isEmpty ? layerSize.wholeAndDrawable : wantsMaximum || wantsFullscreen ? room : imposedSize
    if !layerSize.isEmpty || wantsMaximum { wanted.states.append(XDG_TOPLEVEL_STATE_MAXIMIZED.rawValue) }
    if wantsFullscreen { wanted.states.append(XDG_TOPLEVEL_STATE_FULLSCREEN.rawValue) }
    if server.desktop.isActive(root) { wanted.states.append(XDG_TOPLEVEL_STATE_ACTIVATED.rawValue) }
    return wanted
  }

  private func setParent(_ new: Toplevel?) throws {
    if let new, sequence(first: new, next: \.parent).contains(where: { $0 === self }) {
      throw ProtocolError(XDG_TOPLEVEL_ERROR_INVALID_PARENT, "a window cannot be its own ancestor")
    }
    // The protocol has a parent that is not mapped count as none.
    move(to: new?.shell.isMapped == true ? new : nil)
  }

  private func move(to new: Toplevel?) {
    guard new !== parent else { return }
    parent?.dialogs.removeAll { $0 === self }
    parent = new
    imposedSize = .zero
    new?.dialogs.append(self)
  }

  private static func shortened(_ text: String, to byteCount: Int) -> String {
    var room = byteCount
    let scalars = text.unicodeScalars.prefix {
      room -= $0.utf8.count
      return room >= 0
    }
    return String(scalars)
  }
}

extension Rect {
  /// The top left of a rectangle of that size in its middle.
  fileprivate func origin(centering size: Size) -> Point { center - Point(size.width, size.height) / 2 }
}

extension Size {
  fileprivate var wholeAndDrawable: Size {
    let longest = Double(LiveBuffer.longestSide)
    return Size(width.rounded().clamped(1, longest), height.rounded().clamped(1, longest))
  }
}
