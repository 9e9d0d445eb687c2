import Geometry
import Scene

extension World {
  /// Brings bodies, joints and boundaries in line with the behaviors. `placement` describes a layer, and gives nil for
  /// one that is gone; only a new item takes its pose from there. An item that no behavior names any more leaves.
  public func update(placement: (String) -> Placement?) {
    let ordered = behaviors.sorted { $0.key < $1.key }
    let placements = admitItems(of: ordered.map(\.value), placement)
    let leaving = items.filter { itemsByID[$0.id] !== $0 }
    items = placements.map(\.item)
    buildWalls(for: ordered)
    let influences = influences(of: ordered)
    for (item, placement) in placements { item.adopt(influences[item.id] ?? Influences(), placement) }
    matchTies(to: ordered)
    for item in leaving { item.body.destroy() }
    wake()
    for (key, behavior) in ordered where freshKeys.contains(key) { kick(by: behavior) }
    freshKeys = []
  }

  /// Forgets a layer that has left the tree, so that a new one with its id starts afresh. Call `update` afterwards.
  func forget(_ id: String) { itemsByID[id] = nil }

  private func admitItems(
    of behaviors: [Behavior], _ placement: (String) -> Placement?
  ) -> [(item: Item, placement: Placement)] {
    var admitted: [(item: Item, placement: Placement)] = []
    var next: [String: Item] = [:]
    absentIDs = []
    for id in behaviors.flatMap(\.itemIDs) where next[id] == nil {
      guard let placement = placement(id) else {
        absentIDs.insert(id)
        continue
      }
      let item = itemsByID[id] ?? Item(id: id, at: placement, in: solver)
      next[id] = item
      admitted.append((item, placement))
    }
    itemsByID = next
    return admitted
  }

  private func buildWalls(for behaviors: [(key: String, value: Behavior)]) {
    var unused = Dictionary(uniqueKeysWithValues: walls)
    let previous = walls
    walls = []
    for case (let key, .collision(let collision)) in behaviors {
      let built = unused.removeValue(forKey: key) ?? Walls(in: solver)
      let previousRoom = built.room
      built.build(collision.mode == .items ? nil : collision, bounds: bounds, in: solver)
      walls.append((key, built))
      for id in collision.items { itemsByID[id]?.follow(walls: previousRoom, to: built.room) }
    }
    for (key, old) in previous where unused[key] != nil { old.build(nil, bounds: bounds, in: solver) }
  }

  private func influences(of behaviors: [(key: String, value: Behavior)]) -> [String: Influences] {
    let groups = Dictionary(uniqueKeysWithValues: walls.map { ($0.key, $0.walls.group) })
    var all = itemsByID.mapValues { _ in Influences() }
    for (key, behavior) in behaviors {
      func each(_ change: (inout Influences) -> Void) {
        for id in behavior.itemIDs { if let index = all.index(forKey: id) { change(&all.values[index]) } }
      }
      switch behavior {
      case .gravity(let gravity): each { $0.gravity = $0.gravity + gravity.direction * Influences.unitGravity }
      case .collision(let collision):
        guard let group = groups[key] else { continue }
        if collision.mode != .boundaries { each { $0.groups.withItems.append(group) } }
        if collision.mode != .items { each { $0.groups.withBoundaries.append(group) } }
      case .snap(let snap): each { $0.snap = snap }
      case .push(let push): if push.active, push.mode == .continuous { each { $0.push.add(push) } }
      case .item(let properties): each { $0.material.adopt(properties) }
      case .field(let description):
        let field = Field(description)
        each { $0.fields.append(field) }
      case .attachment(let tie): if tie.kind == .pin, tie.to == nil { each { $0.axle = tie.anchor } }
      }
    }
    return all
  }

  private func matchTies(to behaviors: [(key: String, value: Behavior)]) {
    var unused = Dictionary(uniqueKeysWithValues: ties.map { ($0.key, $0) })
    let previous = ties
    ties = []
    for case (let key, .attachment(let attachment)) in behaviors {
      let other = attachment.to.flatMap { itemsByID[$0] }
      guard let item = itemsByID[attachment.item], (other == nil) == (attachment.to == nil) else { continue }
      if let tie = unused[key], tie.continues(as: attachment, item: item, other: other) {
        unused[key] = nil
        tie.attachment = attachment
        ties.append(tie)
      } else {
        ties.append(Tie(key: key, attachment, item: item, other: other))
      }
    }
    for tie in previous where unused[tie.key] != nil { tie.unfasten() }
  }

  /// The effects that a behavior has once, each time it is set.
  private func kick(by behavior: Behavior) {
    switch behavior {
    case .push(let push) where push.active && push.mode == .instantaneous:
      var thrust = Thrust()
      thrust.add(push)
      for id in push.items { itemsByID[id]?.kick(thrust) }
    case .item(let properties):
      for item in properties.items.compactMap({ itemsByID[$0] }) {
        item.setVelocity(
          item.motion.velocity + properties.addVelocity, spin: item.angularVelocity + properties.addAngularVelocity)
      }
    default: break
    }
  }
}
