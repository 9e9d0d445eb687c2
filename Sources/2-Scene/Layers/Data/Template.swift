import Wire

/// The description from which a list makes a row for each of its items.
public final class Template: Equatable, Sendable {
  /// A value in the template that uses variables.
  public struct Use: Sendable {
    public let assignment: Assignment
    /// From the top of the template to the value.
    public let path: [PathStep]
    /// The variables of the layers between the value and the row, nearest first.
    public let inner: [Variables]
  }

  public let description: LayerDescription
  public let source: JSON
  /// Those of the top layer. An item's fields override them.
  public let variables: Variables
  /// Without those of nested templates.
  public let uses: [Use]
  public let height: Int
  /// See `Footprint`.
  public let footprint: Int
  private let ids: Set<String>

  public init(_ description: LayerDescription, source: JSON) {
    var uses: [Use] = []
    var footprint = source.footprint
    var ids: Set<String> = []
    func visit(_ layer: LayerDescription, at path: [PathStep], inner: [Variables]) {
      footprint += Footprint.layer
      if let id = layer.id { ids.insert(id) }
      for assignment in layer.assignments {
        footprint += Footprint.object + assignment.value.footprint
        guard case .deferred = assignment.value else { continue }
        uses.append(Use(assignment: assignment, path: path + [.key(assignment.path.name)], inner: inner))
      }
      func descend(to child: LayerDescription, by steps: [PathStep]) {
        let own = child.assignments.variables(from: .empty)
        visit(child, at: path + steps, inner: own.values.isEmpty ? inner : [own] + inner)
      }
      for (index, child) in layer.sublayers.enumerated() { descend(to: child, by: [.key("sublayers"), .index(index)]) }
      for mask in layer.mask { descend(to: mask, by: [.key("mask")]) }
    }
    visit(description, at: [], inner: [])
    self.description = description
    self.source = source
    self.uses = uses
    self.ids = ids
    self.footprint = footprint
    variables = description.assignments.variables(from: .empty)
    height = description.height
  }

  public func variables(for item: Item) -> Variables {
    var values = variables.values
    for (name, value) in item.fields.members where !value.isNull { values[name] = value }
    return Variables(values)
  }

  /// The description of one row. The rows of a list that has no id have none either.
  public func row(for item: Item, key: String, listID: String?) -> LayerDescription {
    let rowID = listID.map { "\($0)/\(key)" }
    func renamed(_ layer: LayerDescription) -> LayerDescription {
      var layer = layer
      layer.id = rowID.flatMap { rowID in layer.id.map { "\(rowID)/\($0)" } }
      if let rowID, let index = layer.assignments.firstIndex(where: { $0.path.property == .bind }) {
        layer.assignments[index] = Assignment(
          path: .whole(.bind), value: bind(layer.assignments[index].value, in: rowID))
      }
      layer.sublayers = layer.sublayers.map(renamed)
      layer.mask = layer.mask.map(renamed)
      return layer
    }
    var row = renamed(description)
    row.id = rowID
    row.assignments.append(Assignment(path: .whole(.variables), value: Value(variables(for: item))))
    row.assignments.append(Assignment(path: .whole(.itemKey), value: .name(key)))
    return row
  }

  /// A binding that names a layer of the template follows that layer of its own row.
  private func bind(_ value: Value, in rowID: String) -> Value {
    let rename: @Sendable (String) -> String? = { [ids, top = description.id] id in
      id == top ? rowID : ids.contains(id) ? "\(rowID)/\(id)" : nil
    }
    @Sendable func renamed(_ value: Value) -> Value {
      value.bindings.map { .bindings($0.renamingSources(rename)) } ?? value
    }
    guard case .deferred(let deferred) = value else { return renamed(value) }
    return .deferred(DeferredValue(source: deferred.source) { renamed(try deferred.read($0, $1)) })
  }

  public static func == (a: Template, b: Template) -> Bool { a === b || a.source == b.source }
}

extension LayerValues {
  public var template: Template? { if case .template(let template) = self[object: .template] { template } else { nil } }
  public var items: ItemList { if case .items(let items) = self[object: .items] { items } else { .empty } }
  /// Nil unless the layer is a row of a list.
  public var itemKey: String? { self[object: .itemKey].name }
}
