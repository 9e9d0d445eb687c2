import Geometry
import Layers
import Memory
import Motion

/// A layer as it is shown. Nodes live on the render thread.
public final class Node: Sibling {
  @usableFromInline enum Role { case layer, root, screen }

  /// What has changed since the last frame. The stage sets these, and the renderer clears them.
  public struct Changes: OptionSet, Sendable {
    public let rawValue: UInt8
    @inlinable public init(rawValue: UInt8) { self.rawValue = rawValue }

    /// Where or how strongly the layer shows, but not what.
    @inlinable public static var placement: Changes { Changes(rawValue: 1) }
    /// What the layer itself draws.
    @inlinable public static var appearance: Changes { Changes(rawValue: 2) }
    /// Something in the subtrees of `changedSublayers`.
    @inlinable public static var sublayers: Changes { Changes(rawValue: 4) }
    /// Sublayers came, went or changed places; any of them may have changes.
    @inlinable public static var order: Changes { Changes(rawValue: 8) }
    @inlinable public static var all: Changes { Changes(rawValue: 15) }
    /// Only the parts of its live frame that `LiveContent.damage` lists.
    @inlinable public static var liveDamage: Changes { Changes(rawValue: 16) }
  }

  /// A model value that the stage has set, to be sent as a `WriteBack`.
  struct Divergence {
    let path: PropertyPath
    var isDerived: Bool = false
    var animation: Animation?
  }

  public struct RunningTransition {
    public let transition: Transition
    /// A copy of the subtree as it was shown, or nil if there was nothing before or the node itself is on its way out.
    public let snapshot: Node?
  }

  // What every animated frame touches comes first, to share cache lines.
  /// Not 0 while `ScalarSampler` samples the node.
  var samplerTicket: Int = 0
  /// Nil while the node is in no tree. The parent owns the node, and clears this when it lets go.
  public private(set) unowned(unsafe) var parent: Node?
  public var changes: Changes = .all
  /// Whether an animation is moving it right now.
  public internal(set) var isMoving: Bool = false
  /// Whether it has bindings, and whether any follow it.
  var isBound: Bool = false
  var isFollowed: Bool = false
  @usableFromInline let role: Role
  private var sortedDepth = 0.0
  /// Its place in the parent's `drawOrder`.
  private var drawIndex = 0
  public internal(set) var particles: ParticleSystem?
  public internal(set) var shown: LayerValues
  public var drawn: Drawn = Drawn()

  public internal(set) var model: LayerValues
  @usableFromInline var playbacks: [Playback] = []
  public internal(set) var clock: TimeMap = TimeMap()
  /// How far replicators above shift the time of their copies, in the node's own time.
  var timeSpread: Double = 0
  /// When the node must next be sampled.
  var wakeTime: Double = .infinity
  /// Of `shown` at the last sampling, by which the next one tells whether anything changed.
  var fingerprint: UInt64 = 0
  /// Removed, but still drawn during its `onOrderOut` action.
  public internal(set) var isLeaving: Bool = false
  /// Set by a simulator that owns the position and the z rotation: a `set` of those is then not animated.
  public var isSimulated: Bool = false
  /// Whether it is one of the layers that a Lottie layer plays. Those are in no model.
  public internal(set) var isInComposition: Bool = false
  /// In a composition: whether it or a layer below it shows an image.
  public internal(set) var holdsImages: Bool = false
  /// Whether it is in `Stage.awake`.
  var isAwake: Bool = false
  private var listIndex = 0
  public var siblingPosition: Int = 0

  public private(set) var sublayers: SiblingList<Node> = SiblingList()
  /// Indices into `drawOrder`. They mean nothing while `changes` has `order`.
  public var changedSublayers: [Int] = []
  public private(set) var mask: Node?
  public internal(set) var transition: RunningTransition?
  /// Nil until a `video` or `surface` layer has a frame.
  public internal(set) var live: LiveContent?
  @usableFromInline private(set) var sorted: [Node] = []
  @usableFromInline private(set) var sortedness: Sortedness = .sorted

  /// Unique among all nodes, copies included.
  public let serial: Int
  let handle: LayerHandle?
  public internal(set) var id: String?
  public let scene: String
  /// Orders scenes of the same `zPosition`.
  var age: Int = 0
  /// For a snapshot: how many copies are nested in it, itself included.
  var generation: Int = 0
  var actions: Actions?
  var links: NodeLinks?
  /// What a snapshot, or a subtree that is leaving, takes of the limit `memoryBytes`.
  var memory: Reservation?
  /// The model values that the stage has set.
  var divergences: [Divergence] = []
  /// Whether it is in `Stage.diverged`.
  var awaitsWriteBack: Bool = false
  /// The position, or the offset of a scroll layer, while a finger holds it. `apply` then leaves it alone.
  public var heldPath: PropertyPath?
  /// Written by a simulator, and reported by `get`.
  public var velocity: Point = .zero
  public var angularVelocity: Double = 0
  /// The sum of all `Change.shiftContent` so far.
  var contentShift: Point = .zero
  public var stacking: Stacking = .normal { didSet { if stacking != oldValue { parent?.listDidChange() } } }

  /// Past this, an insertion sort gives way to a full one.
  private static let mostSwapsPerSublayer: Int = 8

  @usableFromInline enum Sortedness { case sorted, depthChanged, listChanged }

  init(serial: Int, handle: LayerHandle? = nil, scene: String = "", role: Role = .layer, values: LayerValues) {
    self.serial = serial
    self.handle = handle
    self.scene = scene
    self.role = role
    model = values
    shown = values
  }

  deinit {
    for sublayer in sublayers { sublayer.parent = nil }
    mask?.parent = nil
  }

  @inlinable public var isRoot: Bool { role == .root }
  @inlinable public var isScreen: Bool { role == .screen }
  @inlinable public var isAnimated: Bool { !playbacks.isEmpty }

  /// Whether the shown value is still on its way to the model's.
  public func isAnimatingChange(of path: PropertyPath) -> Bool {
    playbacks.contains { !$0.isEndless && !$0.hasStopped && $0.paths.contains(where: path.overlaps) }
  }

  /// The sublayers from back to front.
  @inlinable public var drawOrder: [Node] {
    if sortedness != .sorted { sort() }
    return sorted
  }

  /// From the node's coordinates to its parent's, with depth.
  @inlinable public var matrixToParent: Matrix { placing(shown.matrix) }

  /// Whether `shown.planarPlacement` is all that places the node in its parent.
  @inlinable @inline(__always) public var isPlacedInPlane: Bool {
    !isRoot && shown.hasPlanarTransform && parent?.shown.transformsSublayers != true
  }

  /// Adds to a layer's own matrix what this node's parent does to its sublayers.
  @inlinable public func placing(_ matrix: Matrix) -> Matrix {
    guard let parent else { return matrix }
    if isRoot { return fitting(matrix, on: parent) }
    guard parent.shown.transformsSublayers else { return matrix }
    return parent.shown.sublayerMatrix.map { matrix * $0 } ?? matrix
  }

  /// Where a root lies on its screen, whose `contentsRect` is the output's viewport.
  public func fit(on screen: Node) -> SceneFit {
    SceneFit(root: model, room: screen.shown.bounds.size, viewport: screen.shown.rect(.contentsRect))
  }

  @usableFromInline func fitting(_ matrix: Matrix, on screen: Node) -> Matrix {
    let fit = fit(on: screen)
    return matrix * .scale(fit.scale, fit.scale, 1) * .translation(fit.origin.x, fit.origin.y, 0)
  }

  /// The mask, if the layer shows only where that draws.
  public var limitingMask: Node? { (shown.choice(.maskMode) as MaskMode).isInverted ? nil : mask }

  /// The sublayers, then the mask.
  var children: [Node] { Array(sublayers) + (mask.map { [$0] } ?? []) }

  public func forEachInSubtree(_ visit: (Node) -> Void) {
    visit(self)
    for sublayer in sublayers { sublayer.forEachInSubtree(visit) }
    mask?.forEachInSubtree(visit)
  }

  /// Tells the renderer, by way of each ancestor.
  func mark(_ new: Changes) {
    let wasClean = changes.isEmpty
    changes.formUnion(new)
    if isFollowed { links?.graph.noteChange(of: self) }
    guard let parent else { return }
    if shown.mayDiffer(.zPosition) || sortedDepth != 0, shown[.zPosition] != sortedDepth, parent.sortedness == .sorted {
      parent.sortedness = .depthChanged
      parent.mark(.order)
    }
    guard wasClean else { return }
    if parent.mask === self { return parent.mark(.appearance) }
    if !parent.changes.contains(.order) { parent.changedSublayers.append(drawIndex) }
    if !parent.changes.contains(.sublayers) { parent.mark(.sublayers) }
  }

  // MARK: The tree

  /// Nil puts the node in front of all.
  func insert(_ node: Node, below sibling: Node?) {
    sublayers.insert(node, before: sibling)
    node.parent = self
    node.changes = .all
    listDidChange()
  }

  func setMask(_ node: Node) {
    mask?.detach()
    mask = node
    node.parent = self
    node.changes = .all
    mark(.appearance)
  }

  func detach() {
    guard let old = parent else { return }
    parent = nil
    old.drawn.vacated = old.drawn.vacated.union(drawn.extent)
    drawn.extent = .null
    if old.mask === self {
      old.mask = nil
      old.mark(.appearance)
    } else {
      old.sublayers.remove(self)
      old.listDidChange()
    }
  }

  /// Puts `wanted` in that order. Any other sublayer stays just in front of the one that it followed.
  func reorder(_ wanted: [Node]) {
    let isWanted = Set(wanted.map(\.serial))
    var followers: [Int?: [Node]] = [:]
    var leader: Int?
    for node in sublayers {
      if isWanted.contains(node.serial) { leader = node.serial } else { followers[leader, default: []].append(node) }
    }
    let order = (followers[nil] ?? []) + wanted.flatMap { [$0] + (followers[$0.serial] ?? []) }
    for (old, new) in zip(sublayers, order) where old !== new { new.changes.insert(.placement) }
    sublayers = SiblingList(order)
    listDidChange()
  }

  private func listDidChange() {
    sortedness = .listChanged
    changedSublayers.removeAll(keepingCapacity: true)
    mark(.order)
  }

  @usableFromInline func sort() {
    func isBehind(_ a: Node, _ b: Node) -> Bool { (a.sortedDepth, a.listIndex) < (b.sortedDepth, b.listIndex) }
    if sortedness == .listChanged {
      sorted.removeAll(keepingCapacity: true)
      sorted.append(contentsOf: sublayers)
    }
    for (index, node) in sublayers.enumerated() {
      node.listIndex = index + Int(node.stacking.rawValue) * sorted.count
      node.sortedDepth = node.shown[.zPosition].clamped(-.infinity, .infinity)
    }
    // Depths change little between frames, so an insertion sort is quick, and it needs no buffer.
    var swapsLeft = Self.mostSwapsPerSublayer * sorted.count
    for var index in sorted.indices where swapsLeft > 0 {
      while index > 0, isBehind(sorted[index], sorted[index - 1]) {
        sorted.swapAt(index, index - 1)
        index -= 1
        swapsLeft -= 1
      }
    }
    if swapsLeft <= 0 { sorted.sort(by: isBehind) }
    for (index, node) in sorted.enumerated() { node.drawIndex = index }
    sortedness = .sorted
  }
}
