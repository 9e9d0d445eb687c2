import Layers
import Wire

extension LayerSnapshot {
  /// A description that `apply` accepts, and that changes nothing. It leaves out animations of emitter cells that have
  /// been replaced, and items of behaviors that are no longer sublayers, since a description may not name those.
  public var dump: JSON {
    let items = motion.describedBehaviors.isEmpty ? [] : Set(sublayers.compactMap(\.id))
    var members = ownMembers { $0.source(keeping: items) }
    if let mask = mask.first { members.append(("mask", mask.dump)) }
    if !sublayers.isEmpty { members.append(("sublayers", .array(sublayers.map(\.dump)))) }
    return .object(JSONObject(members))
  }

  /// The params of a commit that brings a scene back when it is restoring: the description of its root, and what later
  /// ops made of its animations and behaviors. It is written layer by layer, which takes little memory.
  public func savedText(scene: String, endingWith ops: [JSONObject] = []) -> [UInt8] {
    var text: [UInt8] = Array(#"{"scene":"#.utf8)
    JSON.string(scene).write(to: &text)
    text += #","ops":[{"op":"apply","layer":"#.utf8
    writeDescription(to: &text)
    text += "}".utf8
    writeLaterOps(to: &text)
    for op in ops { Self.write(op, to: &text) }
    text += "]}".utf8
    return text
  }

  /// All but the mask and the sublayers.
  private func ownMembers(behaviorSource: (Described<Behavior>) -> JSON?) -> [JSONObject.Member] {
    var values = values.withoutSecret
    let isRoot = id == Commit.rootID
    if isRoot { values.plainFrame = .zero }
    var members: [JSONObject.Member] = id.map { [("id", .string($0))] } ?? []
    if values.type != .layer { members.append(("type", .string(values.type.rawValue))) }
    for (key, json) in values.described {
      let member = isRoot && key == "bounds" ? ("bounds.origin", JSON(values.bounds.origin)) : (key, json)
      if !comesFromVariable(member.0) { members.append(member) }
    }
    for override in overrides where (try? values.requireCell(of: override.path)) != nil {
      members.removeAll { $0.key == override.path.name }
      members.append((override.path.name, override.path.json(override.value, on: values.type)))
    }
    let animations = motion.describedAnimations.filter { hasCells(of: $1.item) }.map { ($0, $1.source) }
    if !animations.isEmpty { members.append(("animations", .object(JSONObject(animations)))) }
    let behaviors = motion.describedBehaviors.compactMap { key, behavior in behaviorSource(behavior).map { (key, $0) } }
    if !behaviors.isEmpty { members.append(("behaviors", .object(JSONObject(behaviors)))) }
    if let actions = motion.actions { members.append(("actions", source(of: actions))) }
    return members
  }

  /// Whether the key path names a part of a value that follows a variable. Written out, it would stop following.
  private func comesFromVariable(_ key: String) -> Bool {
    guard !overrides.isEmpty, let path = try? PropertyPath.parse(key, on: values.type) else { return false }
    return overrides.contains { $0.value.isDeferred && path.isApplied(over: $0.path) }
  }

  private func source(of actions: Actions) -> JSON {
    guard let onOrderIn = actions.onOrderIn, !hasCells(of: onOrderIn), var members = actions.source.object else {
      return actions.source
    }
    members["onOrderIn"] = nil
    return .object(members)
  }

  private func hasCells(of animation: Animation) -> Bool {
    (try? animation.forEachProperty { try values.requireCell(of: $0.path) }) != nil
  }

  private func writeDescription(to text: inout [UInt8]) {
    let members = ownMembers { $0.source }
    JSON.object(JSONObject(members)).write(to: &text)
    // The object is opened again for the mask and the sublayers.
    text.removeLast()
    var separator = members.isEmpty ? "" : ","
    if let mask = mask.first {
      text += #"\#(separator)"mask":"#.utf8
      mask.writeDescription(to: &text)
      separator = ","
    }
    for (index, sublayer) in sublayers.enumerated() {
      text += (index == 0 ? #"\#(separator)"sublayers":["# : ",").utf8
      sublayer.writeDescription(to: &text)
    }
    text += (sublayers.isEmpty ? "}" : "]}").utf8
  }

  private static func write(_ op: JSONObject, to text: inout [UInt8]) {
    text += ",".utf8
    JSON.object(op).write(to: &text)
  }

  private func writeLaterOps(to text: inout [UInt8]) {
    func write(_ op: JSONObject) { Self.write(op, to: &text) }
    if let id = id.map(JSON.string) {
      for (key, animation) in motion.addedAnimations {
        let source = animation.flatMap { hasCells(of: $0.item) ? $0.source : nil }
        guard source != nil || key != nil else { continue }
        var op: JSONObject = ["op": source == nil ? "stop" : "animate", "id": id]
        op["key"] = key.map(JSON.string)
        op["animation"] = source
        write(op)
      }
      let keys = Set(motion.behaviors.keys).union(motion.describedBehaviors.map(\.key))
      for key in keys.sorted() where motion.behaviors[key]?.isDescribed != true {
        write([
          "op": "behave", "id": id, "key": .string(key), "behavior": motion.behaviors[key]?.behavior.source ?? .null,
        ])
      }
    }
    for child in sublayers + mask { child.writeLaterOps(to: &text) }
  }
}

extension Described<Behavior> {
  /// The source with only these items. Nil if the behavior is about one particular item that is not among them.
  fileprivate func source(keeping ids: Set<String>) -> JSON? {
    guard !item.itemIDs.allSatisfy(ids.contains) else { return source }
    guard var members = source.object, members["items"] != nil else { return nil }
    members["items"] = JSON(strings: item.itemIDs.filter(ids.contains))
    return .object(members)
  }
}
