import Geometry
import Layers

/// A layer as clients have set it.
final class ModelLayer: Sibling {
  /// Everything but the layer's place in the tree. An edit is undone by putting the old state back.
  struct State {
    /// What clients asked for, and what `dump` gives back.
    var specified: LayerValues
    /// The same with what `DerivePass` computes. The stage has these.
    var resolved: LayerValues
    /// The specified values that come from variables.
    var variableUses: [VariableUse] = []
    /// Nil unless the layer is a row of a list.
    var item: Item?
    var motion: LayerMotion = LayerMotion()
    /// How many of the behaviors in force name each item.
    var itemCounts: [String: Int] = [:]
    var layout: LayoutState = LayoutState()
    /// Whether its schedule hides it.
    var isOffSchedule: Bool = false
    /// The last transaction that set a value, which makes older write-backs stale.
    var lastSet: Int = 0
  }

  /// Where a layer is in its parent.
  enum Place {
    /// Nil is in front of all siblings.
    case below(ModelLayer?)
    case mask
  }

  let handle: LayerHandle
  let id: String?
  /// The name of its scene.
  let scene: String
  var state: State
  /// The `UndoLog.epoch` in which the state was last saved.
  var savedEpoch: Int = 0
  var siblingPosition: Int = 0
  /// Nil unless the layer has had a template.
  var list: ListBox?
  /// The parent clears this when it lets go. A weak reference would slow down every retain and release.
  private(set) unowned(unsafe) var parent: ModelLayer?
  private(set) var sublayers: SiblingList<ModelLayer> = SiblingList()
  private(set) var mask: ModelLayer?
  /// Of the whole subtree.
  private(set) var load: Load = Load(layers: 1)
  private var sublayerLoad: Load = .zero
  /// Of this layer alone.
  private var ownLoad: Load = Load(layers: 1)
  private var copies: Double = 1

  init(handle: LayerHandle, id: String?, type: LayerType, scene: String) {
    self.scene = scene
    self.handle = handle
    self.id = id
    let values = LayerValues(type)
    state = State(specified: values, resolved: values)
  }

  deinit {
    for sublayer in sublayers { sublayer.parent = nil }
    mask?.parent = nil
  }

  var type: LayerType { state.specified.type }
  var isMask: Bool { parent?.mask === self }
  var depth: Int { parent.map { $0.depth + 1 } ?? 0 }
  var height: Int { max(sublayers.reduce(0) { max($0, $1.height + 1) }, mask.map { $0.height + 1 } ?? 0) }

  var hasChildren: Bool { !sublayers.isEmpty || mask != nil }
  var hasDrawing: Bool { ownLoad.drawings > 0 }

  /// Nil for a layer without a parent.
  var place: Place? { parent.map { $0.mask === self ? .mask : .below($0.sublayers.element(after: self)) } }

  /// With the values that the stage has, and the rows of a list in place of its template and items.
  var resolvedSnapshot: LayerSnapshot {
    var values = state.resolved
    if list != nil {
      values[object: .template] = .none
      values[object: .items] = .none
    }
    return LayerSnapshot(
      handle: handle, id: id, values: values, motion: state.motion,
      sublayers: sublayers.map(\.resolvedSnapshot), mask: mask.map { [$0.resolvedSnapshot] } ?? [])
  }

  var snapshot: LayerSnapshot {
    LayerSnapshot(
      handle: handle, id: id, values: state.specified, overrides: overrides, motion: state.motion,
      sublayers: ownSublayers.map(\.snapshot), mask: mask.map { [$0.snapshot] } ?? [])
  }

  /// A scroll layer whose description gives no offset begins at the start of its content, which need not be 0.
  var overrides: [Assignment] {
    let uses = state.variableUses.map(\.assignment)
    guard type == .scroll, state.specified.bounds.origin == .zero, startOffset != .zero else { return uses }
    return [Assignment(path: .whole(.contentOffset), value: .vector(.zero))] + uses
  }

  func isWithin(_ ancestor: ModelLayer) -> Bool { self === ancestor || parent?.isWithin(ancestor) == true }

  /// The sublayers, then the mask.
  func forEachChild(_ visit: (ModelLayer) throws -> Void) rethrows {
    for sublayer in sublayers { try visit(sublayer) }
    if let mask { try visit(mask) }
  }

  func forEachInSubtree(_ visit: (ModelLayer) throws -> Void) rethrows {
    try visit(self)
    try forEachChild { try $0.forEachInSubtree(visit) }
  }

  func sublayer(at index: Int) -> ModelLayer? { sublayers.element(at: index) }

  func attach(_ layer: ModelLayer, at place: Place) {
    switch place {
    case .below(let sibling):
      sublayers.insert(layer, before: sibling)
      sublayerLoad += layer.load
    case .mask: mask = layer
    }
    layer.parent = self
    updateSubtreeLoad()
  }

  func detach(_ layer: ModelLayer) {
    if mask === layer {
      mask = nil
    } else {
      sublayers.remove(layer)
      sublayerLoad -= layer.load
    }
    layer.parent = nil
    updateSubtreeLoad()
  }

  /// `order` holds the same layers as `sublayers`.
  func reorder(_ order: [ModelLayer]) { sublayers = SiblingList(order) }

  /// Returns the entry that the key had before.
  func replaceBehavior(forKey key: String, with entry: LayerMotion.BehaviorEntry?) -> LayerMotion.BehaviorEntry? {
    let old = exchange(&state.motion.behaviors[key], with: entry)
    for id in old?.behavior.item.itemIDs ?? [] {
      state.itemCounts[id] = state.itemCounts[id].flatMap { $0 > 1 ? $0 - 1 : nil }
    }
    for id in entry?.behavior.item.itemIDs ?? [] { state.itemCounts[id, default: 0] += 1 }
    updateLoad()
    return old
  }

  /// Call this after changing `state`.
  func updateLoad() {
    let values = state.resolved
    let particles = type == .emitter ? values.steadyParticleCount.clamped(0, Load.cap).rounded() : 0
    var bytes = Footprint.layer + (id?.utf8.count ?? 0) + (state.motion.actions?.footprint ?? 0)
    // Layout changes the resolved values without a new count.
    bytes += state.layout.role == .none ? values.footprint : state.specified.footprint + Footprint.layoutBox
    bytes += state.itemCounts.count * Footprint.dynamicItem + state.variableUses.count * Footprint.variableUse
    var draws = type == .text || type == .shape || values[object: .shadowPath] != .none
    if draws { bytes += Footprint.rasterSource }
    if type == .gradient { bytes += Footprint.gradient }
    values.forEachImage { _ in draws = true }
    let composition = type == .lottie ? values.composition : nil
    bytes += composition?.playingBytes ?? 0
    ownLoad = Load(
      layers: 1 + Double(composition?.layerCount ?? 0), dynamicItems: Double(state.itemCounts.count),
      particles: particles, bytes: bytes,
      drawings: draws ? 1 : 0, variableUsers: state.variableUses.isEmpty && values.template == nil ? 0 : 1,
      schedules: values.schedule == nil ? 0 : 1, videos: type == .video && values[object: .source] != .none ? 1 : 0)
    copies = type == .replicator ? values[.instanceCount].clamped(1, Load.cap) : 1
    updateSubtreeLoad()
  }

  private func updateSubtreeLoad() {
    var total = sublayerLoad
    total.layers = min(total.layers * copies, Load.cap)
    total += ownLoad + (mask?.load ?? .zero)
    guard total != load else { return }
    if !isMask { parent?.sublayerLoad += total - load }
    load = total
    parent?.updateSubtreeLoad()
  }
}
