import Geometry
import Layers

extension World {
  /// What has changed since the last update.
  struct Changes {
    /// Nil removes a behavior.
    var behaviors: [String: Behavior?] = [:]
    var layers: Set<String> = []
    var hasNewBounds: Bool = false
    /// Items whose layers have gone.
    var forgotten: [Item] = []

    var isEmpty: Bool { behaviors.isEmpty && layers.isEmpty && !hasNewBounds }
  }

  /// Adds or replaces a behavior, or removes it for nil.
  public func setBehavior(_ behavior: Behavior?, forKey key: String) { changes.behaviors[key] = .some(behavior) }

  func removeAllBehaviors() { changes.behaviors = behaviors.mapValues { _ in nil } }

  /// Notes that a layer has come, gone, or changed its size or its anchor point.
  public func noteChange(ofLayer id: String) {
    if behaviorKeys[id] != nil { changes.layers.insert(id) }
  }

  /// Notes that a layer has gone, so that a new one with its id starts afresh.
  func forget(_ id: String) {
    if let item = itemsByID.removeValue(forKey: id) { changes.forgotten.append(item) }
    noteChange(ofLayer: id)
  }

  /// Brings bodies, joints and boundaries in line with what has changed, at a cost that follows the items concerned.
  /// `placement` describes a layer, and gives nil for one that is gone; only a new item takes its pose from there.
  /// Returns the items that have left, because their layers have gone or no behavior names them any more.
  @discardableResult public func update(placement: (String) -> Placement?) -> [Item] {
    guard !changes.isEmpty else { return [] }
    let due = exchange(&changes, with: Changes())
    let keys = due.behaviors.keys.sorted()
    let ids = register(keys.map { ($0, due.behaviors[$0] ?? nil) }, also: due.layers.sorted())

    let walled = due.hasNewBounds ? Set(keys).union(walls.keys).sorted() : keys
    let rooms = walled.map(buildWalls)
    var leaving = due.forgotten
    for id in ids {
      if behaviorKeys[id] != nil, let placement = placement(id) {
        item(id, at: placement).adopt(influences(on: id), placement)
      } else if let item = itemsByID.removeValue(forKey: id) {
        leaving.append(item)
      }
    }
    for (key, room) in zip(walled, rooms) where room.old != room.new {
      for id in behaviors[key]?.itemIDs ?? [] { itemsByID[id]?.follow(walls: room.old, to: room.new) }
    }
    updateJoints(Set(keys + due.layers.flatMap { behaviorKeys[$0] ?? [] }).sorted())
    for item in leaving { item.body.destroy() }
    if !leaving.isEmpty { items.removeAll { itemsByID[$0.id] !== $0 } }

    for key in keys { behaviors[key].map(applyImpulse) }
    wake()
    return leaving
  }

  /// Takes over new behaviors. Returns the layers that they and the old ones name, and `others`, each once.
  private func register(_ new: [(key: String, behavior: Behavior?)], also others: [String]) -> [String] {
    var ids = others
    // Collected first, so that an item with many behaviors has its list rebuilt only once.
    var keyChanges: [String: (lost: Set<String>, gained: [String])] = [:]
    for (key, behavior) in new {
      let (before, after) = (behaviors[key]?.itemIDs ?? [], behavior?.itemIDs ?? [])
      behaviors[key] = behavior
      ids += after
      guard before != after else { continue }
      ids += before
      for id in before { keyChanges[id, default: ([], [])].lost.insert(key) }
      for id in after { keyChanges[id, default: ([], [])].gained.append(key) }
    }
    for (id, change) in keyChanges {
      let keys = (behaviorKeys[id] ?? []).filter { !change.lost.contains($0) } + change.gained
      behaviorKeys[id] = keys.isEmpty ? nil : keys.sorted()
    }
    var seen: Set<String> = []
    return ids.filter { seen.insert($0).inserted }
  }

  private func item(_ id: String, at placement: Placement) -> Item {
    if let item = itemsByID[id] { return item }
    let item = Item(id: id, at: placement, in: solver)
    itemsByID[id] = item
    items.append(item)
    return item
  }

  /// Returns what the reference bounds of that behavior enclosed before, and what they enclose now.
  private func buildWalls(forKey key: String) -> (old: Rect, new: Rect) {
    guard case .collision(let collision) = behaviors[key] else {
      walls.removeValue(forKey: key)?.build(nil, bounds: bounds, in: solver)
      return (.null, .null)
    }
    let built = walls[key] ?? Walls(in: solver)
    let old = built.room
    built.build(collision.mode == .items ? nil : collision, bounds: bounds, in: solver)
    walls[key] = built
    return (old, built.room)
  }

  private func influences(on id: String) -> Influences {
    var sum = Influences()
    for key in behaviorKeys[id] ?? [] {
      switch behaviors[key] {
      case .gravity(let gravity): sum.gravity = sum.gravity + gravity.direction * Influences.unitGravity
      case .collision(let collision):
        guard let group = walls[key]?.group else { continue }
        if collision.mode != .boundaries { sum.groups.withItems.append(group) }
        if collision.mode != .items { sum.groups.withBoundaries.append(group) }
      case .snap(let snap): sum.snap = snap
      case .push(let push): if push.active, push.mode == .continuous { sum.push.add(push) }
      case .item(let properties): sum.material.adopt(properties)
      case .field(let field): sum.fields.append(Field(field))
      case .attachment(let pin): if pin.kind == .pin, pin.to == nil { sum.axle = pin.anchor }
      case nil: break
      }
    }
    return sum
  }

  private func updateJoints(_ keys: [String]) {
    var hasLostAny = false
    for key in keys {
      let old = jointsByKey.removeValue(forKey: key)
      if case .attachment(let attachment) = behaviors[key], let item = itemsByID[attachment.item],
        case let other = attachment.to.flatMap({ itemsByID[$0] }), (other == nil) == (attachment.to == nil)
      {
        if let old, old.continues(as: attachment, item: item, other: other) {
          old.attachment = attachment
          jointsByKey[key] = old
          continue
        }
        let joint = AttachmentJoint(key: key, attachment, item: item, other: other)
        jointsByKey[key] = joint
        joints.append(joint)
      }
      old?.disconnect()
      hasLostAny = hasLostAny || old != nil
    }
    if hasLostAny { joints.removeAll { jointsByKey[$0.key] !== $0 } }
  }

  /// The effects that a behavior has once, each time it is set.
  private func applyImpulse(by behavior: Behavior) {
    switch behavior {
    case .push(let push) where push.active && push.mode == .instantaneous:
      var thrust = Thrust()
      thrust.add(push)
      for id in push.items { itemsByID[id]?.applyImpulse(thrust) }
    case .item(let properties):
      for item in properties.items.compactMap({ itemsByID[$0] }) {
        item.setVelocity(
          item.motion.velocity + properties.addVelocity, spin: item.angularVelocity + properties.addAngularVelocity)
      }
    default: break
    }
  }
}
