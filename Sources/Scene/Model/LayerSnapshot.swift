import Wire

/// A subtree of the model at one moment. Taking it is cheap, and any thread can then write it out.
public struct LayerSnapshot: Sendable {
  private let id: String?
  private let state: ModelLayer.State
  private let sublayers: [LayerSnapshot]
  private let mask: [LayerSnapshot]

  init(_ layer: ModelLayer) {
    (id, state) = (layer.id, layer.state)
    sublayers = layer.sublayers.map(LayerSnapshot.init)
    mask = layer.mask.map { [LayerSnapshot($0)] } ?? []
  }

  public var isTransient: Bool { state.values.flag(.transient) }

  /// A description that `apply` accepts, and that changes nothing.
  public var dump: JSON {
    var values = state.requested
    let isRoot = id == ModelScene.rootID
    if isRoot { values.plainFrame = .zero }
    var members: [JSONObject.Member] = id.map { [("id", .string($0))] } ?? []
    if values.type != .layer { members.append(("type", .string(values.type.rawValue))) }
    for (key, json) in values.described {
      members.append(isRoot && key == "bounds" ? ("bounds.origin", JSON(values.bounds.origin)) : (key, json))
    }
    for (key, map) in [("animations", state.describedAnimations), ("behaviors", state.describedBehaviors)]
    where !map.isEmpty {
      members.append((key, .object(JSONObject(map))))
    }
    if let actions = state.actions { members.append(("actions", actions.source)) }
    if let mask = mask.first { members.append(("mask", mask.dump)) }
    if !sublayers.isEmpty { members.append(("sublayers", .array(sublayers.map(\.dump)))) }
    return .object(JSONObject(members))
  }

  /// The ops that bring a scene back in a commit that is restoring: its dump, and what later ops made of its
  /// animations and behaviors.
  public var restoringOps: [JSON] {
    var ops: [JSON] = [["op": "apply", "layer": dump]]
    appendLaterOps(to: &ops)
    return ops
  }

  private func appendLaterOps(to ops: inout [JSON]) {
    if let id = id.map(JSON.string) {
      for (key, source) in state.addedAnimations {
        var op: JSONObject = ["op": source == nil ? "stop" : "animate", "id": id]
        (op["key"], op["animation"]) = (key.map(JSON.string), source)
        ops.append(.object(op))
      }
      let keys = Set(state.behaviors.keys).union(state.describedBehaviors.map(\.key))
      for key in keys.sorted() where state.behaviors[key]?.isDescribed != true {
        ops.append(["op": "behave", "id": id, "key": .string(key), "behavior": state.behaviors[key]?.source ?? .null])
      }
    }
    for child in sublayers + mask { child.appendLaterOps(to: &ops) }
  }
}
