import Geometry
import Wire

extension LayerValues {
  /// The value at a key path. A cell that does not exist reads as a default one, and ignores writes.
  public subscript(path: PropertyPath) -> Value {
    get { (path.cell.isEmpty ? self : cell(at: path.cell[...]) ?? LayerValues(.cell)).localValue(path) }
    set { withCell(at: path.cell[...]) { $0.setLocalValue(path, newValue) } }
  }

  /// The same, as `get` reports it.
  public func reported(_ path: PropertyPath) -> Value {
    switch path.form {
    case .frame: .vector(frame)
    case .transform: .transform(self[path].transform.resolved(for: size))
    default: self[path]
    }
  }

  public func cell(at names: ArraySlice<String>) -> LayerValues? {
    guard let name = names.first else { return self }
    return cells.first { $0[object: .name].name == name }?.cell(at: names.dropFirst())
  }

  /// Throws unless the layer has the cell that the path leads through, or the number that it names.
  public func requireCell(of path: PropertyPath) throws {
    if path.form == .number, let name = path.variable, number(named: name) == nil {
      throw RequestError(.invalidValue, "this layer has no variable \(name.quoted) that holds a number")
    }
    for level in path.cell.indices where cell(at: path.cell[...level]) == nil {
      let names = cell(at: path.cell[..<level])?.cells.compactMap { $0[object: .name].name } ?? []
      throw RequestError.unknown("emitter cell", path.cell[level], among: names, reason: .invalidValue)
    }
  }

  /// Key paths find a cell by its name.
  public static func checkCellName(_ name: String, isTaken: Bool) throws {
    guard isTaken || name.contains(".") else { return }
    throw RequestError(.invalidValue, "a cell's name must be unique in its list, with no dot")
  }

  @inlinable public mutating func withCell(at names: ArraySlice<String>, _ body: (inout LayerValues) -> Void) {
    guard let name = names.first else { return body(&self) }
    guard let index = cells.firstIndex(where: { $0[object: .name].name == name }) else { return }
    cells[index].withCell(at: names.dropFirst(), body)
  }

  /// The whole slot that holds a numeric path, of this layer and not of its cells.
  @inlinable @inline(__always) public func vector(_ path: PropertyPath) -> SIMD4<Double> {
    switch path.form {
    case .frame: plainFrame
    case .number: SIMD4(path.variable.flatMap(number) ?? 0, 0, 0, 0)
    case .component where vectors[path.property.slot].w != 0:
      self[transform: path.property].components[path.slot - path.property.slot]
    default: vectors[path.slot]
    }
  }

  @inlinable @inline(__always) public mutating func setVector(
    _ path: PropertyPath, _ value: SIMD4<Double>, lanes: SIMDMask<SIMD4<Int64>>
  ) {
    if path.form == .frame { return plainFrame.replace(with: value, where: lanes) }
    if path.form == .number { return show(value.x, forVariable: path.variable ?? "") }
    if path.form == .component, vectors[path.property.slot].w != 0 {
      self[transform: path.property] = self[transform: path.property].components
    }
    vectors[path.slot].replace(with: value, where: lanes)
  }

  private func localValue(_ path: PropertyPath) -> Value {
    switch path.form {
    case .vector, .frame, .component, .number: .vector(SIMD4.zero.replacing(with: vector(path), where: path.mask))
    case .transform: .transform(self[transform: path.property])
    case .cells: .cells(cells)
    case .gradient: gradient(at: path)
    case .object where path.property == .variables:
      path.variable.map { shownVariables.values[$0].map(Value.data) ?? .none } ?? Value(shownVariables)
    case .object: self[blend: path.property].resolved
    }
  }

  private mutating func setLocalValue(_ path: PropertyPath, _ value: Value) {
    switch path.form {
    case .vector, .frame, .component: setVector(path, value.vector, lanes: path.mask)
    case .number: self[object: .variables] = Value(variables.setting(path.variable ?? "", to: .number(value.vector.x)))
    case .transform: self[transform: path.property] = value.transform
    case .gradient: setGradient(at: path, to: value)
    case .cells: if case .cells(let list) = value { cells = list }
    case .object:
      self[object: path.property] = path.variable.map { Value(variables.setting($0, to: value.data)) } ?? value
    }
  }
}

extension PropertyPath {
  public func defaultValue(on type: LayerType) -> Value { LayerValues(type)[self] }

  /// The nearest value that a client could have set.
  public func clamping(_ value: Value) -> Value {
    switch (value, kind) {
    case (.vector(let vector), _):
      let whole = property.row.kind.width > 0 ? property.row.kind : kind
      return .vector(SIMD4.zero.replacing(with: whole.clamping(vector), where: mask))
    case (.transform(var transform), _):
      for index in 0..<TransformValue.slotCount { transform[index] = ValueKind.real.clamping(transform[index]) }
      return .transform(transform)
    case (.outline(let outline), _):
      let path = outline.path.clampedToRange
      return path == outline.path ? value : .outline(SharedPath(path))
    case (.list(let list), .numbers(let range)):
      return .list(list.map { SIMD4($0.x.clamped(range.lowerBound, range.upperBound), 0, 0, 0) })
    case (.list(let list), _): return .list(list.map(ValueKind.color.clamping))
    default: return value
    }
  }
}

extension Path {
  public var clampedToRange: Path {
    func clamp(_ point: Point) -> Point {
      let limit = Self.largestCoordinate
      return Point(point.x.clamped(-limit, limit), point.y.clamped(-limit, limit))
    }
    return Path(segments: segments.map { $0.mapPoints(clamp) })
  }
}
