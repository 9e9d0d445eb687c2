import Wire

/// The `variables` of one layer. A variable has no kind of its own: each property that uses it reads it anew.
public final class Variables: Equatable, Sendable {
  /// Also the most fields of an item.
  public static let mostNames: Int = 4096
  public static let empty: Variables = Variables([:])

  public let values: [String: JSON]
  /// See `Footprint`.
  public let footprint: Int

  public convenience init(_ values: [String: JSON]) {
    self.init(values, footprint: values.reduce(0) { $0 + Self.footprint(of: $1.value, named: $1.key) })
  }

  private init(_ values: [String: JSON], footprint: Int) {
    self.values = values
    self.footprint = footprint
  }

  /// Sorted by name.
  public var json: JSON { .object(JSONObject(values.sorted { $0.key < $1.key }.map { ($0, $1) })) }

  /// Nil removes the variable.
  public func setting(_ name: String, to value: JSON?) -> Variables {
    var values = values
    let old = exchange(&values[name], with: value)
    return Variables(
      values, footprint: footprint + Self.footprint(of: value, named: name) - Self.footprint(of: old, named: name))
  }

  /// The names that are new, gone or different.
  public func namesChanged(from old: Variables) -> Set<String> {
    guard old !== self else { return [] }
    return Set(values.keys).union(old.values.keys).filter { values[$0] != old.values[$0] }
  }

  public static func check(count: Int) throws {
    guard count > mostNames else { return }
    throw RequestError(.limitExceeded, "a layer may have at most \(mostNames) variables, and an item as many fields")
  }

  public static func == (a: Variables, b: Variables) -> Bool { a === b || a.values == b.values }

  private static func footprint(of value: JSON?, named name: String) -> Int {
    value.map { Footprint.variable + name.utf8.count + $0.footprint } ?? 0
  }
}

extension LayerValues {
  public var variables: Variables { self[object: .variables].variables }
}

extension Value {
  public var variables: Variables { if case .variables(let variables) = self { variables } else { .empty } }

  /// A layer without variables stores nothing.
  public init(_ variables: Variables) { self = variables.values.isEmpty ? .none : .variables(variables) }
}

extension [Assignment] {
  /// The variables of a layer that had `old`, once these assignments have been made.
  public func variables(from old: Variables) -> Variables {
    var values: [String: JSON]?
    var whole = old
    for assignment in self where assignment.path.property == .variables {
      guard let name = assignment.path.variable else {
        whole = assignment.value.variables
        values = nil
        continue
      }
      if values == nil { values = whole.values }
      values?[name] = assignment.value.data
    }
    return values.map(Variables.init) ?? whole
  }
}
