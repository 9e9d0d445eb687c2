import Wire

/// A key path: a property, or a part of one, perhaps inside an emitter cell.
public final class PropertyPath: Equatable, Sendable {
  public enum Form: Sendable {
    case vector, frame, component, transform, cells, object, gradient
    /// A variable, taken as the number that it holds.
    case number
  }

  public let name: String
  public let property: Property
  public let kind: ValueKind
  public let form: Form
  public let slot: Int
  /// The lanes of the slot that the path covers.
  public let lanes: Range<Int>
  public let mask: SIMDMask<SIMD4<Int64>>
  /// The names of the cells that lead to the property, outermost first.
  public let cell: [String]
  /// For `variables.NAME`, the name.
  public let variable: String?
  /// Whether a change makes a cached picture of the layer stale.
  public let changesAppearance: Bool

  private init(
    _ name: String, _ property: Property, _ kind: ValueKind, slot: Int, firstLane: Int, cell: [String] = [],
    variable: String? = nil
  ) {
    self.variable = variable
    self.name = name
    self.property = property
    self.kind = kind
    self.slot = slot
    self.cell = cell
    // Padding also moves a text within its bounds.
    changesAppearance =
      !cell.isEmpty || property == .padding
      || ![.placement, .compositing, .layout, .data].contains(property.row.effect)
    lanes = firstLane..<firstLane + kind.width
    let indices = SIMD4<Int64>(0, 1, 2, 3)
    mask = (indices .>= Int64(lanes.lowerBound) .& indices .< Int64(lanes.upperBound))
    form =
      switch property.row.kind {
      case .transform: kind.width == 0 ? .transform : .component
      case .cells: .cells
      case .gradient: .gradient
      case .variables: kind.width > 0 ? .number : .object
      default: property == .frame ? .frame : kind.width > 0 ? .vector : .object
      }
  }

  private static let longestName: Int = 1024
  private static let variablePrefix: String = "variables."
  @inlinable public static var axisCount: Int { 3 }
  /// Translation, rotation and scale, each along every axis.
  @inlinable public static var componentCount: Int { 3 * axisCount }
  /// One bit for each component, and one for the rest.
  @inlinable static var wholeTransformCoverage: UInt16 { 1 << (componentCount + 1) - 1 }

  /// The paths of each property: the whole, then its parts.
  private static let table: [[PropertyPath]] = Property.allCases.map(paths)
  private static let byName: [String: PropertyPath] = Dictionary(
    uniqueKeysWithValues: all.map { ($0.name, $0) })

  /// Every path that a client can name outside a cell.
  public static let all: [PropertyPath] = table.joined().filter { $0.property.row.scope != .derived }

  public static func whole(_ property: Property) -> PropertyPath { table[Int(property.rawValue)][0] }
  /// Looks up a path that the daemon itself names.
  public static func known(_ name: StaticString) -> PropertyPath {
    guard let path = byName["\(name)"] else { preconditionFailure("no key path \(name)") }
    return path
  }

  public static let boundsSize: PropertyPath = known("bounds.size")
  public static let frameParts: [PropertyPath] = [boundsSize, whole(.position)]
  public static let boundsOrigin: PropertyPath = known("bounds.origin")
  public static let rotationZ: PropertyPath = known("transform.rotation.z")

  /// The path that a client names on a layer of `type`.
  public static func parse(_ name: String, on type: LayerType) throws -> PropertyPath {
    if let path = byName[name] {
      try path.requireProperty(of: type)
      return path
    }
    if name.hasPrefix(variablePrefix), name != variablePrefix, type != .cell {
      let variable = String(name.dropFirst(variablePrefix.count))
      return PropertyPath(name, .variables, .variable, slot: Property.variables.slot, firstLane: 0, variable: variable)
    }
    let parts = name.split(separator: ".", maxSplits: 2)
    if parts.count == 3, parts[0] == "emitterCells", type == .emitter || type == .cell, name.utf8.count <= longestName {
      let inner = try parse(String(parts[2]), on: .cell)
      return PropertyPath(
        name, inner.property, inner.kind, slot: inner.slot, firstLane: inner.lanes.lowerBound,
        cell: [String(parts[1])] + inner.cell)
    }
    if structuralNames.contains(name) {
      throw RequestError(
        .unknownField, "\(name.quoted) is not a property; it belongs in a description, for add or apply")
    }
    if let hint = PropertyHints.hint(for: name, on: type) {
      throw RequestError(.unknownField, "unknown property \(name.quoted); \(hint)")
    }
    let known = all.filter { $0.property.row.types.contains(type) }.map(\.name)
    throw RequestError.unknown("property", name, among: known + (type == .cell ? [] : structuralNames))
  }

  public func requireProperty(of type: LayerType) throws {
    let types = cell.isEmpty ? property.row.types : Property.emitterCells.row.types
    guard !types.contains(type) else { return }
    let owners = types.map(\.rawValue.quoted).joined(separator: " or ")
    let advice = type == .cell ? "an emitter cell has none" : "the type here is \(type.rawValue.quoted)"
    let hint = PropertyHints.hint(for: name, on: type).map { "; \($0)" } ?? ""
    throw RequestError(.unknownField, "\(name.quoted) is a property of the type \(owners); \(advice)\(hint)")
  }

  /// Whether the path sets the place or the size of the layer's rectangle.
  public var setsGeometry: Bool {
    property == .frame || property == .position || (property == .bounds && lanes.upperBound > 2)
  }

  /// The members of a layer description that are not properties.
  public static let structuralNames: [String] = [
    "id", "type", "sublayers", "mask", "animations", "actions", "behaviors",
  ]

  /// Whether a change shifts or scales the layer or its sublayers.
  public var moves: Bool {
    switch property {
    case .frame, .bounds, .position, .zPosition, .anchorPoint, .anchorPointZ, .contentOffset, .transitionProgress: true
    default: property.transformIndex != nil || property == .zoomScale
    }
  }

  /// The same path for an animation or a binding, to which a variable is a number.
  public var asNumber: PropertyPath { variable.map(Self.number) ?? self }

  public static func number(ofVariable name: String) -> PropertyPath {
    PropertyPath(variablePrefix + name, .variables, .real, slot: Property.variables.slot, firstLane: 0, variable: name)
  }

  /// Whether its value is one quantity, and not a choice or several numbers.
  public var isSingleNumber: Bool {
    switch kind {
    case .number, .integer, .angle, .time, .duration, .fontWeight, .uniformScale: true
    default: false
    }
  }

  public var interpolation: PropertyRow.Interpolation { form == .number ? .continuous : property.row.interpolation }

  public var isWholeProperty: Bool { self === Self.whole(property) }

  /// Whole properties first, then `frame`, then key paths, each group by name.
  public static func appliesBefore(_ a: PropertyPath, _ b: PropertyPath) -> Bool {
    func rank(_ path: PropertyPath) -> Int { !path.isWholeProperty ? 2 : path.property == .frame ? 1 : 0 }
    return (rank(a), a.name) < (rank(b), b.name)
  }

  /// The parts of its property that the path writes, as bits; of a transform, three per component and one for the rest.
  @inlinable public var coverage: UInt16 {
    guard !lanes.isEmpty else { return form == .transform ? Self.wholeTransformCoverage : 1 }
    return (1 << UInt16(lanes.count) - 1) << UInt16(lanes.lowerBound + Self.axisCount * (slot - property.slot))
  }

  public func sharesProperty(with other: PropertyPath) -> Bool {
    property.slot == other.property.slot && cell == other.cell && variable == other.variable
  }

  /// Whether the two may write the same number.
  public func overlaps(_ other: PropertyPath) -> Bool {
    if form == .frame || other.form == .frame { return setsGeometry && other.setsGeometry }
    if form == .gradient, GradientProperties.owner(of: other.property)?.whole == property { return true }
    if other.form == .gradient, form != .gradient { return other.overlaps(self) }
    return sharesProperty(with: other) && coverage & other.coverage != 0
  }

  /// Whether writing this path can change the number at `other`. Unlike `overlaps`, it tells the two axes apart.
  public func affects(_ other: PropertyPath) -> Bool {
    guard form == .frame || other.form == .frame else { return overlaps(other) }
    // A frame is read as the box around the transformed bounds.
    if other.form == .frame, property == .transform || property == .anchorPoint { return true }
    return overlaps(other) && lanes.contains { lane in other.lanes.contains { ($0 - lane).isMultiple(of: 2) } }
  }

  /// Whether, in a description that has both, this is applied after `other` and replaces some of what that wrote.
  public func isApplied(over other: PropertyPath) -> Bool {
    guard overlaps(other), Self.appliesBefore(other, self) else { return false }
    return form == .frame && other.form == .frame ? coverage & other.coverage != 0 : affects(other)
  }

  /// Whether it is one of the fixed set of paths, and not one into a cell or to a variable.
  public var isListed: Bool { cell.isEmpty && variable == nil }

  /// Only paths into cells and to variables are made anew for each use.
  @inlinable public static func == (a: PropertyPath, b: PropertyPath) -> Bool {
    a === b || ((!a.cell.isEmpty || a.variable != nil) && a.name == b.name && a.form == b.form)
  }

  private static func paths(of property: Property) -> [PropertyPath] {
    func part(_ suffix: String, _ kind: ValueKind, _ lane: Int, slot: Int = 0) -> PropertyPath {
      PropertyPath(property.key + suffix, property, kind, slot: property.slot + slot, firstLane: lane)
    }
    func axes(_ prefix: String, _ names: [String], _ kind: ValueKind, from lane: Int = 0, slot: Int = 0)
      -> [PropertyPath]
    {
      names.enumerated().map { part("\(prefix).\($1)", kind, lane + $0, slot: slot) }
    }
    let xy = ["x", "y"]
    let xyz = ["x", "y", "z"]
    let extents = ["width", "height"]
    var paths = [part("", property.row.kind, 0)]
    switch property.row.kind {
    case .point: paths += axes("", xy, .real)
    case .size: paths += axes("", extents, .length)
    case .offset: paths += axes("", xy, .real) + axes("", extents, .real)
    case .rect:
      paths += [part(".origin", .point, 0), part(".size", .size, 2)]
      paths += axes(".origin", xy, .real) + axes(".size", extents, .length, from: 2)
    case .transform:
      paths += [part(".translation", .point, 0), part(".rotation", .angle, 2, slot: 1)]
      paths += [part(".scale", .uniformScale, 0, slot: 2)] + axes(".translation", xyz, .real)
      paths += axes(".rotation", xyz, .angle, slot: 1) + axes(".scale", xyz, .real, slot: 2)
    default: break
    }
    return paths
  }

  /// The nine single components of a transform property.
  public static func components(of property: Property) -> ArraySlice<PropertyPath> {
    table[Int(property.rawValue)].suffix(componentCount)
  }
}
