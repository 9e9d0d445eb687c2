import Geometry
import Layers
import Wire

/// Reads the items of a shape layer.
///
/// A paint draws all the paths before it in its group, those of inner groups included, and earlier items lie in front.
/// A modifier changes those same paths, also for the paints that came before it. So the whole layer is read first, and
/// its paints are then turned into layers.
struct ShapeReader {
  /// The items of a group, from front to back, and the paths that later items apply to.
  private struct Contents {
    var items: [Item] = []
    var paths: [PlacedPath] = []
  }

  private enum Item {
    case paint(JSON, [PlacedPath])
    case group(JSON, Transform, [Item])
  }

  private static let mostCopies: Double = 1000
  private static let stepsPerItem: Int = 20
  /// The modes of Merge Paths that drawing the paths together stands for: merge and add.
  private static let plainMergeModes: [Int] = [1, 2]
  private static let copiesBelow: Int = 2

  let scope: Scope

  func drafts(of items: [JSON]) throws -> [Draft] {
    try drafts(of: read(items, in: scope).items, by: PaintWriter(scope: scope))
  }

  private func drafts(of items: [Item], by writer: PaintWriter) throws -> [Draft] {
    try items.reversed().flatMap { item -> [Draft] in
      switch item {
      case .paint(let json, let paths): return try writer.drafts(painting: paths, with: json)
      case .group(let json, let transform, let items):
        let inner = try drafts(of: items, by: writer)
        guard !inner.isEmpty else { return [] }
        return try inner.faded(by: scope.settings(opacity: transform.opacity)).placed(
          by: transform.placement(in: scope)
        )
        .blended(by: scope.blendMode(of: json)).named(json.text("nm"))
      }
    }
  }

  private func read(_ items: [JSON], in outer: Scope) throws -> Contents {
    var scope = outer
    var contents = Contents()
    for item in items where !item.flag("hd") {
      try spend(on: contents.paths.count)
      switch item.text("ty") {
      case "gr":
        let inner = item.list("it")
        let transform = inner.last { $0["ty"] == "tr" }.map { Transform($0, in: scope) } ?? Transform()
        try add(read(inner, in: scope.nested()), as: item, transform, to: &contents)
      case "fl", "st", "gf", "gs": contents.items.append(.paint(item, contents.paths))
      case "tm": try Trim(item, in: scope).apply(to: contents.paths.map(\.slot))
      case "rp":
        scope = try scope.nested()
        contents = try repeated(contents, by: item)
      case "mm": if !Self.plainMergeModes.contains(item.integer("mm") ?? 1) { scope.warn("Merge Paths") }
      case "tr", "no": break
      default:
        if let path = scope.primitive(item) {
          contents.paths.append(PlacedPath(slot: PathSlot(path)))
        } else if let modifier = scope.modifier(item) {
          for path in contents.paths { try path.slot.replace(in: scope) { scope.apply(modifier, to: $0) } }
        } else {
          scope.warn("the shape item \((item.text("nm") ?? item.text("ty") ?? "").quoted)")
        }
      }
    }
    return contents
  }

  private func add(_ group: Contents, as json: JSON, _ transform: Transform, to contents: inout Contents) throws {
    try spend(on: group.paths.count)
    contents.items.append(.group(json, transform, group.items))
    let matrix = transform.matrix(scope.budget)
    contents.paths += group.paths.map { PlacedPath(slot: $0.slot, matrices: $0.matrices + [matrix].compactMap(\.self)) }
  }

  private func spend(on paths: Int) throws {
    scope.budget.spend(Self.stepsPerItem + paths)
    try scope.budget.reserve(Footprint.object)
  }

  // MARK: Repeaters

  private func repeated(_ original: Contents, by json: JSON) throws -> Contents {
    let repeater = Repeater(json, in: scope)
    let numbers = Array(0..<Int(ceilingOf: repeater.mostCopies.clamped(0, Self.mostCopies)))
    var contents = Contents()
    for number in json.integer("m") == Self.copiesBelow ? numbers : numbers.reversed() {
      var slots: [ObjectIdentifier: PathSlot] = [:]
      let copy = try Contents(items: copy(original.items, &slots), paths: copy(original.paths, &slots))
      try add(copy, as: [:], repeater.transform(ofCopy: number), to: &contents)
    }
    return contents
  }

  /// Each copy has slots of its own, since a later trim may treat the copies differently.
  private func copy(_ paths: [PlacedPath], _ slots: inout [ObjectIdentifier: PathSlot]) throws -> [PlacedPath] {
    try paths.map { path in
      try spend(on: 0)
      let slot = slots[ObjectIdentifier(path.slot)] ?? path.slot.copy()
      slots[ObjectIdentifier(path.slot)] = slot
      return PlacedPath(slot: slot, matrices: path.matrices)
    }
  }

  private func copy(_ items: [Item], _ slots: inout [ObjectIdentifier: PathSlot]) throws -> [Item] {
    try items.map { item in
      try spend(on: 0)
      switch item {
      case .paint(let json, let paths): return .paint(json, try copy(paths, &slots))
      case .group(let json, let transform, let items): return .group(json, transform, try copy(items, &slots))
      }
    }
  }
}
