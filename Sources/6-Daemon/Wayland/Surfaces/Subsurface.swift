import CWayland

/// A `wl_subsurface`.
final class Subsurface: Resource {
  let surface: Surface
  /// Nil once either surface has been destroyed.
  private weak var parent: Surface?
  private var isSynchronized: Bool = true

  static func offer(in server: ServerLoop) {
    Global(lamina_wl_subcompositor(), version: 1, in: server) { _, request in
      try Subsurface(request.newID(0), surface: request.object(1), parent: request.object(2))
    }
  }

  @discardableResult private init(_ id: NewID, surface: Surface, parent: Surface) throws {
    guard surface.subsurface?.isAlive != true, surface.shell == nil, surface.take(.subsurface) else {
      throw ProtocolError(WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE, "the surface has a role already")
    }
    guard !sequence(first: parent, next: { $0.subsurface?.parent }).contains(where: { $0 === surface }) else {
      throw ProtocolError(WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE, "a surface cannot be its own ancestor")
    }
    self.surface = surface
    self.parent = parent
    super.init(lamina_wl_subsurface(), id)
    surface.subsurface = self
    parent.pending.stack.append(SurfaceState.Layer(child: self))
  }

  /// Whether its commits take effect only with its parent's.
  var waitsForParent: Bool { parent.map { isSynchronized || $0.subsurface?.waitsForParent == true } ?? false }

  override func handle(_ request: Request) throws {
    guard let parent, let index = parent.pending.stack.firstIndex(where: { $0.child === self }) else { return }
    switch request.name {
    case "set_position": parent.pending.stack[index].position = request.point(0)
    case "set_sync": isSynchronized = true
    case "set_desync":
      isSynchronized = false
      if !waitsForParent { surface.applyCachedCommits() }
    default:
      let sibling: Surface = try request.object(0)
      var stack = parent.pending.stack
      let layer = stack.remove(at: index)
      guard let place = stack.firstIndex(where: { ($0.child?.surface ?? parent) === sibling }) else {
        throw ProtocolError(WL_SUBSURFACE_ERROR_BAD_SURFACE, "the surface is neither a sibling nor the parent")
      }
      stack.insert(layer, at: request.name == "place_above" ? place + 1 : place)
      parent.pending.stack = stack
    }
  }

  override func didDestroy() { unlink() }

  func unlink() {
    parent?.remove(self)
    parent = nil
  }
}
