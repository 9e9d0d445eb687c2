import Layers
import Wire

// Look-ups for requests. Errors carry the path of the param at fault.
extension SceneModel {
  /// Oldest first.
  public var sceneNames: [String] { scenes.values.sorted { $0.age < $1.age }.map(\.name) }

  /// Replicated layers count once per copy.
  public var layerCount: Int { Int(load.layers) }

  public func hasScene(named name: String) -> Bool { scenes[name] != nil }

  public func type(of layer: LayerName) -> LayerType? { scenes[layer.scene]?.layersByID[layer.id]?.type }

  /// The output that a scene names. Nil stands for the default one.
  public func outputName(ofScene name: String) -> String? { scenes[name]?.root.state.resolved[object: .output].name }

  /// See `Footprint`.
  public func footprint(scene: String, id: String) throws -> Int { try layer(scene: scene, id: id).load.bytes }

  /// `param` names the param that held the id.
  public func handle(scene: String, id: String, param: String = "id") throws -> LayerHandle {
    try layer(scene: scene, id: id, param: param).handle
  }

  public func snapshot(scene: String, id: String = Commit.rootID) throws -> LayerSnapshot {
    try layer(scene: scene, id: id).snapshot
  }

  /// The same with the values that are derived, such as the frames that layout gives.
  public func resolvedSnapshot(scene: String, id: String) throws -> LayerSnapshot {
    try layer(scene: scene, id: id).resolvedSnapshot
  }

  public func valueQuery(scene: String, id: String, keyPath: String?) throws -> ValueQuery {
    let layer = try layer(scene: scene, id: id)
    guard let keyPath else { return ValueQuery(layer: layer.handle, subject: .everything) }
    if keyPath == "angularVelocity" { return ValueQuery(layer: layer.handle, subject: .angularVelocity) }
    if keyPath == "velocity", layer.type != .emitter { return ValueQuery(layer: layer.handle, subject: .velocity) }
    return try at(.key("keyPath")) {
      let path = try PropertyPath.parse(keyPath, on: layer.type)
      try layer.state.resolved.requireCell(of: path)
      return ValueQuery(layer: layer.handle, subject: .path(path))
    }
  }

  private func layer(scene name: String, id: String, param: String = "id") throws -> ModelLayer {
    let scene = try at(.key("scene")) { try self.scene(name) }
    return try at(.key(param)) { try scene.layer(id) }
  }
}
