import CWayland
import Geometry
import Live
import Windows

/// A `wl_surface`.
final class Surface: Resource {
  /// A surface keeps its first role for life.
  enum Role: String { case subsurface, toplevel, popup, cursor, dragIcon }

  /// This also bounds the depth of subsurfaces, popups and dialogs.
  private static let mostPerClient: Int = 256

  /// Unique among all surfaces.
  let id: Int
  var pending: SurfaceState = SurfaceState()
  var pendingUpdate: SurfaceUpdate = SurfaceUpdate()
  private(set) var current: SurfaceState = SurfaceState()
  private(set) var role: Role?
  weak var subsurface: Subsurface?
  weak var shell: ShellSurface?
  weak var viewport: Resource?
  let picture: SurfacePicture = SurfacePicture()
  let waiters: FrameWaiters = FrameWaiters()
  let placement: SurfacePlacement = SurfacePlacement()
  /// Whether a commit has taken effect since its window's last frame.
  var hasNews: Bool = false

  /// In the surface's points, until the commit says how they map to pixels.
  private var pendingDamage: Damage = Damage()
  /// The commits of a synchronised subsurface, which wait for its parent's.
  private var cached: (state: SurfaceState, update: SurfaceUpdate)?
  /// It becomes a `BufferUse` only with the commit, since a buffer that is replaced before that is not released.
  private var attached: Buffer??

  @discardableResult init(_ id: NewID) throws {
    guard id.client.surfaces.count < Self.mostPerClient else {
      throw LimitError("it has more than \(Self.mostPerClient) surfaces")
    }
    self.id = id.client.server.nextID()
    super.init(lamina_wl_surface(), id)
    if isAlive { client.surfaces.append(self) }
  }

  var size: Size { current.mapping.surfaceSize }
  var hasBuffer: Bool { current.mapping.bufferSize != nil }
  /// Whether a buffer is attached or committed.
  var hasAnyBuffer: Bool { hasBuffer || (attached ?? nil) != nil }

  /// Returns false if it has had another role.
  func take(_ new: Role) -> Bool {
    role = role ?? new
    return role == new
  }

  override func handle(_ request: Request) throws {
    switch request.name {
    case "attach":
      attached = .some(request.optional(0))
      if let shell, role == nil, hasAnyBuffer {
        throw ProtocolError(XDG_SURFACE_ERROR_UNCONFIGURED_BUFFER, "a buffer came before the role", on: shell)
      }
    case "damage": pendingDamage.add(request.rect(0))
    case "damage_buffer": pendingUpdate.damage.add(request.rect(0))
    case "frame": pendingUpdate.callbacks.append(Resource(lamina_wl_callback(), request.newID(0)))
    case "set_opaque_region": pending.opaqueRegion = (request.optional(0) as RegionObject?)?.value
    case "set_input_region": pending.inputRegion = (request.optional(0) as RegionObject?)?.value
    case "set_buffer_transform":
      guard let transform = LiveOrientation(waylandTransform: request.int(0)) else {
        throw ProtocolError(WL_SURFACE_ERROR_INVALID_TRANSFORM, "\(request.int(0)) is no transform")
      }
      pending.mapping.transform = transform
    case "set_buffer_scale":
      guard request.int(0) > 0 else {
        throw ProtocolError(WL_SURFACE_ERROR_INVALID_SCALE, "\(request.int(0)) is no scale")
      }
      pending.mapping.scale = Double(request.int(0))
    case "commit": try commit()
    default: break
    }
  }

  override func willDestroy() { server.seat.leave(self) }

  override func didDestroy() {
    client.surfaces.removeAll { $0 === self }
    subsurface?.unlink()
    shell?.unmap()
    for layer in pending.stack { layer.child?.unlink() }
    exchange(&pendingUpdate, with: SurfaceUpdate()).abandon()
    cached.take()?.update.abandon()
    waiters.abandon()
    picture.attach(nil, damage: Damage())
    current = SurfaceState()
  }

  /// A subsurface goes at once, and not with the next commit.
  func remove(_ child: Subsurface) {
    pending.stack.removeAll { $0.child === child }
    cached?.state.stack.removeAll { $0.child === child }
    current.stack.removeAll { $0.child === child }
  }

  /// Has the cached commits take effect, and then those of the subsurfaces that waited for them.
  func applyCachedCommits() {
    guard let (state, update) = cached.take() else { return }
    current = state
    hasNews = true
    if let buffer = update.buffer { picture.attach(buffer, damage: update.damage) }
    waiters.add(update)
    for child in current.stack.compactMap(\.child) { child.surface.applyCachedCommits() }
    shell?.didCommit()
  }

  /// The surface and its subsurfaces that have buffers, from back to front.
  func placedTree(at origin: Point) -> [PlacedSurface] {
    guard hasBuffer else { return [] }
    return current.stack.flatMap { layer in
      layer.child?.surface.placedTree(at: origin + layer.position)
        ?? [PlacedSurface(surface: self, frame: Rect(origin: origin, size: size))]
    }
  }

  private func commit() throws {
    if let buffer = attached.take() {
      pendingUpdate.buffer = .some(buffer.map(BufferUse.init))
      pending.mapping.bufferSize = buffer?.size
      pending.mapping.isUpsideDown = buffer?.isUpsideDown ?? false
    }
    if let viewport { try Viewport.check(pending.mapping, of: viewport) }
    var update = exchange(&pendingUpdate, with: SurfaceUpdate())
    for rect in exchange(&pendingDamage, with: Damage()).rects { update.damage.add(pending.mapping.pixels(of: rect)) }
    if pending.mapping != (cached?.state ?? current).mapping || pending.mapping.isUpsideDown {
      update.damage = .everything
    }
    var merged = cached.take()?.update ?? SurfaceUpdate()
    merged.merge(update)
    cached = (pending, merged)
    if subsurface?.waitsForParent != true { applyCachedCommits() }
  }
}

/// A surface in a window.
struct PlacedSurface: Equatable {
  let surface: Surface
  /// In the window's points.
  let frame: Rect

  var inputArea: InputArea { InputArea(frame: frame, region: surface.current.inputRegion?.region) }

  static func == (a: PlacedSurface, b: PlacedSurface) -> Bool { a.surface === b.surface && a.frame == b.frame }
}
