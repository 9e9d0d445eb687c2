import Layers
import Memory
import Wire

/// Keeps one edit within the limits: of the scenes as a whole, of work, and of memory.
final class EditBudget {
  /// A change in the transaction, and the step that undoes it.
  private static let bytesPerChange: Int = 200

  /// Reading so many bytes of a variable counts as much work as going over a layer.
  private static let bytesPerVisit: Int = 100

  /// For the transaction's changes and the playbacks that they start.
  let transactionMemory: Reservation = MemoryBudget.shared.charge()
  private let model: SceneModel
  /// The scenes touched, each with its load as the model has it booked.
  private var booked: [ObjectIdentifier: (scene: ModelScene, load: Load)] = [:]
  private var work: Double = 0
  private var snapshotLayers: Double = 0
  private var animationOps: [LayerHandle: Double] = [:]

  init(model: SceneModel) { self.model = model }

  /// Call this before changing a scene. Returns false if it has been called for that scene before.
  func begin(_ scene: ModelScene) -> Bool {
    guard booked[ObjectIdentifier(scene)] == nil else { return false }
    booked[ObjectIdentifier(scene)] = (scene, load(of: scene))
    return true
  }

  /// Brings the model's total load up to date with the scenes touched, whatever the limits say.
  func settle() {
    for entry in booked.values { book(entry.scene) }
    model.memory.charge(total: model.bytes(for: model.load))
  }

  /// Only growth is refused, so that scenes can still be edited down after a limit was lowered.
  func checkLoad(of scene: ModelScene, isRestoring: Bool) throws {
    let growth = book(scene)
    try model.limits.check(
      layers: growth.layers > 0 ? model.load.layers : 0, items: growth.dynamicItems > 0 ? model.load.dynamicItems : 0,
      // Saved state may hold a birth rate that an animation arrived at.
      particles: growth.particles > 0 && !isRestoring ? model.load.particles : 0)
    if growth.videos > 0, model.load.videos > model.limits.videos, !isRestoring {
      throw RequestError.limit("videos", model.limits.videos, "the number of video layers with a source")
    }
    try checkMemory(of: scene)
  }

  /// For use in the middle of an op, which may build more than there is room for.
  func checkMemory(of scene: ModelScene) throws {
    let growth = load(of: scene) - (booked[ObjectIdentifier(scene)]?.load ?? .zero)
    try model.memory.resize(to: model.bytes(for: model.load + growth), .lasting, for: "the memory of the layers")
  }

  /// For use in the middle of an op. If that `mayDropLayers` later, only what it has added is held to the limit.
  func checkLayerCount(of scene: ModelScene, mayDropLayers: Bool) throws {
    let growth = load(of: scene).layers - (booked[ObjectIdentifier(scene)]?.load.layers ?? 0)
    if growth > 0 { try model.limits.check(layers: growth + (mayDropLayers ? 0 : model.load.layers)) }
  }

  func checkMemory(changes: Int, playbacks: Int) throws {
    let bytes = changes * Self.bytesPerChange + playbacks * Footprint.playback
    try transactionMemory.resize(to: bytes, playbacks > 0 ? .lasting : .request, for: "the memory of this commit")
  }

  /// A short op can touch a whole subtree, and a commit of many such would hold everything up for minutes.
  func spend(visits: Double) throws {
    work += visits
    guard work > Double(model.limits.commitWork) else { return }
    throw RequestError.limit("commitWork", model.limits.commitWork, "the number of layers that this commit goes over")
  }

  /// A long value is read again for each layer that uses it.
  func spend(reading json: JSON) throws { try spend(visits: Double(json.footprint / Self.bytesPerVisit)) }

  /// For an op that goes over the animations which earlier ones gave the layer.
  func spendOnAnimations(of layer: ModelLayer) throws {
    let earlier = animationOps[layer.handle] ?? 0
    animationOps[layer.handle] = earlier + 1
    try spend(visits: earlier)
  }

  /// A transition copies the subtree, so a commit may ask for no more copies than there may be layers.
  func reserveSnapshot(of layer: ModelLayer) throws -> Reservation {
    snapshotLayers += layer.load.layers
    try model.limits.check(layers: snapshotLayers)
    return try MemoryBudget.shared.reserve(
      model.bytes(for: layer.load), .lasting, for: "the copy of the layers for a transition")
  }

  private func load(of scene: ModelScene) -> Load { model.scenes[scene.name] === scene ? scene.root.load : .zero }

  /// Returns by how much the scene's load has grown since it was last booked.
  @discardableResult private func book(_ scene: ModelScene) -> Load {
    let load = load(of: scene)
    let growth = load - (booked[ObjectIdentifier(scene)]?.load ?? .zero)
    model.load += growth
    booked[ObjectIdentifier(scene)]?.load = load
    return growth
  }
}
