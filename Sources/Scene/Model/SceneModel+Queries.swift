import Wire

/// A checked `get`, for the stage to answer.
public struct ValueQuery: Sendable {
  enum Subject: Sendable {
    case everything, velocity, angularVelocity
    case path(PropertyPath)
  }

  let layer: LayerHandle
  let subject: Subject
}

// Look-ups for requests. Errors carry the path of the param at fault.
extension SceneModel {
  /// `param` names the param that held the id.
  public func handle(scene: String, id: String, param: String = "id") throws -> LayerHandle {
    try layer(scene: scene, id: id, param: param).handle
  }

  public func snapshot(scene: String, id: String = "root") throws -> LayerSnapshot {
    LayerSnapshot(try layer(scene: scene, id: id))
  }

  public func valueQuery(scene: String, id: String, keyPath: String?) throws -> ValueQuery {
    let layer = try layer(scene: scene, id: id)
    guard let keyPath else { return ValueQuery(layer: layer.handle, subject: .everything) }
    if keyPath == "angularVelocity" { return ValueQuery(layer: layer.handle, subject: .angularVelocity) }
    if keyPath == "velocity", layer.type != .emitter { return ValueQuery(layer: layer.handle, subject: .velocity) }
    return try at(.key("keyPath")) {
      let path = try PropertyPath.parse(keyPath, on: layer.type)
      try layer.state.values.requireCell(of: path)
      return ValueQuery(layer: layer.handle, subject: .path(path))
    }
  }

  private func layer(scene name: String, id: String, param: String = "id") throws -> ModelLayer {
    let scene = try at(.key("scene")) { try self.scene(name) }
    return try at(.key(param)) { try scene.layer(id) }
  }
}
