import Geometry
import Layers

/// A layer whose written-back values have consequences that `DerivePass` has yet to work out.
struct DirtyLayer {
  let layer: ModelLayer
  let oldSize: Size
  var newSize: Size
  var animation: Animation?
  /// The names of the variables that have changed.
  var variables: Set<String> = []
}

// Takes over the model values that the stage has set.
extension SceneModel {
  /// Whether `deriveFromWriteBacks` has work to do.
  public var hasDirtyLayers: Bool { !dirtyLayers.isEmpty }

  /// Returns the scenes that changed.
  @discardableResult public func absorb(_ writeBacks: [WriteBack]) -> Set<String> {
    var changed: Set<String> = []
    var placed: [LayerHandle] = []
    for writeBack in writeBacks {
      // A stale value is dropped: the stage sends it again once it has seen the newer transaction.
      guard let layer = layers[writeBack.layer], layer.state.lastSet <= writeBack.transaction,
        let root = scenes[layer.scene]?.root
      else { continue }
      let path = writeBack.assignment.path
      var value = writeBack.assignment.value
      if path.property == .instanceCount { value = affordable(value, copiesOf: layer) }
      guard layer.state.resolved[path] != value else { continue }
      let oldLoad = root.load
      store(value, at: path, in: layer, from: writeBack)
      load += root.load - oldLoad
      if path.setsGeometry, layer.state.specified.integer(.autoresizingMask) != 0 { placed.append(layer.handle) }
      changed.insert(layer.scene)
    }
    if hasDirtyLayers { placedByStage.formUnion(placed) }
    memory.charge(total: bytes(for: load))
    return changed
  }

  /// Derives from written-back values what `set` would have. Nil means that content is not ready.
  public func deriveFromWriteBacks(content: any ContentProvider) throws -> Transaction? {
    let transaction = try edit(content) { edit in
      for dirty in dirtyLayers.values.sorted(by: { $0.layer.handle.number < $1.layer.handle.number }) {
        guard layers[dirty.layer.handle] != nil, let scene = edit.enterScene(of: dirty.layer) else { continue }
        edit.attempt { try DerivePass(edit: edit, scene: scene).derive(dirty, except: placedByStage) }
      }
    }
    if transaction != nil { forgetDirtyLayers() }
    return transaction
  }

  public func forgetDirtyLayers() {
    dirtyLayers = [:]
    placedByStage = []
  }

  private func store(_ value: Value, at path: PropertyPath, in layer: ModelLayer, from writeBack: WriteBack) {
    let oldSize = layer.state.resolved.bounds.size
    let oldSpecified = layer.state.layout.role == .none ? nil : layer.state.specified
    let oldSpecifiedSize = layer.state.specified.bounds.size
    layer.state.specified[path] = value
    layer.state.resolved[path] = value
    let size = layer.state.resolved.bounds.size
    if layer.type == .text || layer.parent == nil, path.property == .bounds {
      // A side that is computed stays so, unless an animation of its own has changed it.
      let bounds = Property.bounds.slot
      if oldSpecifiedSize.width == 0, writeBack.isDerived || size.width == oldSize.width {
        layer.state.specified.vectors[bounds].z = 0
      }
      if oldSpecifiedSize.height == 0, writeBack.isDerived || size.height == oldSize.height {
        layer.state.specified.vectors[bounds].w = 0
      }
    }
    let needsLayout = oldSpecified.map { layer.absorbIntoLayout(writeBack, oldSpecified: $0) } ?? false
    layer.updateLoad()
    if imageUsers.isBuilt { value.forEachImage { imageUsers.add(layer.handle, using: $0) } }
    let isResized = size != oldSize && (layer.hasChildren || layer.type == .text)
    guard isResized || needsLayout || path.variable != nil || path.property.row.effect == .typesetting else { return }
    var dirty = dirtyLayers[layer.handle] ?? DirtyLayer(layer: layer, oldSize: oldSize, newSize: size)
    dirty.newSize = size
    dirty.animation = writeBack.animation
    if let name = path.variable { dirty.variables.insert(name) }
    dirtyLayers[layer.handle] = dirty
  }

  private func affordable(_ count: Value, copiesOf layer: ModelLayer) -> Value {
    let each = max(layer.sublayers.reduce(0) { $0 + $1.load.layers }, 1)
    let room = (max(Double(limits.layers) - load.layers, 0) / each).rounded(.down)
    return .vector(SIMD4(min(count.vector.x, layer.state.resolved[.instanceCount] + room), 0, 0, 0))
  }
}
