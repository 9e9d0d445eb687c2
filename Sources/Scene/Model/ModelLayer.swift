import Wire

/// A layer as clients have set it.
final class ModelLayer {
  /// Everything but the layer's place in the tree. An edit is undone by putting the old state back.
  struct State: Sendable {
    var values: LayerValues
    /// The sides of a text layer that were left empty, and so follow its text.
    var fitsText: (width: Bool, height: Bool) = (false, false)
    var actions: Actions?
    var describedAnimations: [JSONObject.Member] = []
    /// Lasting animations that `animate` added; nil stands for a described one that was stopped.
    var addedAnimations: [(key: String?, source: JSON?)] = []
    var describedBehaviors: [JSONObject.Member] = []
    /// The behaviors in force.
    var behaviors: [String: (source: JSON, itemIDs: [String], isDescribed: Bool)] = [:]

    /// The values as they were asked for, before the text gave the layer its size.
    var requested: LayerValues {
      var requested = values
      if fitsText.width { requested.vectors[Property.bounds.slot].z = 0 }
      if fitsText.height { requested.vectors[Property.bounds.slot].w = 0 }
      return requested
    }

    var itemIDs: Set<String> { Set(behaviors.values.lazy.flatMap(\.itemIDs)) }
  }

  let handle: LayerHandle
  let id: String?
  var state: State
  /// The last transaction that set a value, which makes older write-backs stale.
  var lastSet: Int = 0
  private(set) weak var parent: ModelLayer?
  private(set) var sublayers: [ModelLayer] = []
  private(set) var mask: ModelLayer?
  /// Of the whole subtree.
  private(set) var load: Load = Load(layers: 1)
  private var sublayerLoad: Load = .zero
  var itemCount: Int = 0

  init(handle: LayerHandle, id: String?, type: LayerType) {
    self.handle = handle
    self.id = id
    state = State(values: LayerValues(type))
  }

  var type: LayerType { state.values.type }
  var isMask: Bool { parent?.mask === self }
  var depth: Int { parent.map { $0.depth + 1 } ?? 0 }
  var height: Int { max(sublayers.lazy.map { $0.height + 1 }.max() ?? 0, mask.map { $0.height + 1 } ?? 0) }

  func isWithin(_ ancestor: ModelLayer) -> Bool { self === ancestor || parent?.isWithin(ancestor) == true }

  func forEachInSubtree(_ visit: (ModelLayer) throws -> Void) rethrows {
    try visit(self)
    for sublayer in sublayers { try sublayer.forEachInSubtree(visit) }
    try mask?.forEachInSubtree(visit)
  }

  func index(of sublayer: ModelLayer) -> Int? { sublayers.identityIndex(of: sublayer) }

  /// A nil index makes the layer the mask.
  func attach(_ layer: ModelLayer, at index: Int?) {
    if let index {
      sublayers.insert(layer, at: index)
      sublayerLoad += layer.load
    } else {
      mask = layer
    }
    layer.parent = self
    updateLoad()
  }

  /// Returns the index at which `attach` puts the layer back.
  @discardableResult func detach(_ layer: ModelLayer) -> Int? {
    let index = mask === layer ? nil : index(of: layer)
    if let index {
      sublayers.remove(at: index)
      sublayerLoad -= layer.load
    } else {
      mask = nil
    }
    layer.parent = nil
    updateLoad()
    return index
  }

  /// `order` holds the same layers as `sublayers`.
  func reorder(_ order: [ModelLayer]) { sublayers = order }

  func updateLoad() {
    let copies = type == .replicator ? state.values[.instanceCount].clamped(1, Load.cap) : 1
    let particles = type == .emitter ? state.values.steadyParticleCount.clamped(0, Load.cap).rounded() : 0
    var total = Load(
      layers: min(sublayerLoad.layers * copies, Load.cap) + 1,
      dynamicItems: sublayerLoad.dynamicItems + Double(itemCount), particles: sublayerLoad.particles + particles)
    total += mask?.load ?? .zero
    guard total != load else { return }
    if !isMask { parent?.sublayerLoad += total - load }
    load = total
    parent?.updateLoad()
  }
}

/// A named tree of layers.
final class ModelScene {
  static let mainName: String = "main"
  static let rootID: String = "root"

  let name: String
  /// Of two scenes with the same `zPosition`, the higher age is in front.
  let age: Int
  var root: ModelLayer
  var layersByID: [String: ModelLayer]
  /// False until the scene has been on an output; a first size resizes no sublayers.
  var hasBeenSized: Bool = false

  init(name: String, root: ModelLayer) {
    self.name = name
    self.root = root
    age = root.handle.number
    layersByID = [Self.rootID: root]
  }

  func layer(_ id: String) throws -> ModelLayer {
    guard let layer = layersByID[id] else {
      let candidates = layersByID.count > 24 ? Array(layersByID.keys.prefix(2000)) : layersByID.keys.sorted()
      throw RequestError.unknown("layer", id, among: candidates, reason: .noSuchLayer)
    }
    return layer
  }
}
