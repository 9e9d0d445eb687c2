import Layers
import Wire

/// Checks that every item gives a template the variables that it needs. Most items of a long list have no row yet, and
/// when they scroll into view there is no request left to refuse.
struct ItemChecker {
  let edit: Edit
  let template: Template
  let items: ItemList
  /// The scope inside the list.
  let outer: VariableScope

  /// Checks the items in `range`, which errors count from its start. Given `names`, it checks only the values that may
  /// use those variables. With `blamesTemplate`, a value that is wrong whatever the item is an error in the template.
  func check(_ range: Range<Int>, blamesTemplate: Bool, using names: Set<String>? = nil) throws {
    guard !range.isEmpty else { return }
    try edit.budget.spend(visits: Double(template.uses.count))
    for use in template.uses {
      guard case .deferred(let value) = use.assignment.value else { continue }
      var scope = scope(inside: use.inner)
      var asked: [String] = []
      let shared = Result { try Self.fill(value, withoutItemIn: scope, names: &asked) }
      guard names.map(asked.isAmong) ?? true else { continue }
      guard asked.contains(where: items.hasField) else {
        do {
          try read(shared.get(), as: value)
        } catch is RequestError where !blamesTemplate {
          try checkEach(range, for: use, value, in: scope)
        } catch var error as RequestError {
          // The fields of an item make good suggestions for a misspelt name.
          scope.levels.insert(.item(items[range.lowerBound]), at: use.inner.count)
          if case .failure(let better as RequestError) = Result(catching: { try scope.fill(value, names: &asked) }) {
            error = better
          }
          throw RequestError(error.reason, error.message, path: [.key("template")] + use.path + error.path)
        }
        continue
      }
      try checkEach(range, for: use, value, in: scope)
    }
  }

  /// What a value at the top of the template is in every row. Nil if the items may make it differ.
  func sharedValue(of assignment: Assignment) -> Value? {
    guard case .deferred(let value) = assignment.value else { return assignment.value }
    var asked: [String] = []
    guard let json = try? Self.fill(value, withoutItemIn: scope(inside: []), names: &asked),
      !asked.contains(where: items.hasField)
    else { return nil }
    return try? value.value(from: json, image: edit.model.imageSlot)
  }

  /// This fails for each value that needs an item, so the error is kept cheap.
  private static func fill(_ value: DeferredValue, withoutItemIn outer: VariableScope, names: inout [String]) throws
    -> JSON
  {
    var scope = outer
    scope.suggestsNames = false
    return try scope.fill(value, names: &names)
  }

  /// The scope of a value in the template, without an item.
  private func scope(inside inner: [Variables]) -> VariableScope {
    outer.adding((inner + [template.variables]).map(VariableScope.Level.variables))
  }

  private func checkEach(_ range: Range<Int>, for use: Template.Use, _ value: DeferredValue, in shared: VariableScope)
    throws
  {
    try edit.budget.spend(visits: Double(range.count))
    var scope = shared
    scope.levels.insert(.variables(.empty), at: use.inner.count)
    var asked: [String] = []
    var lastRead: JSON?
    for index in range {
      let item = items[index]
      scope.levels[use.inner.count] = .item(item)
      asked.removeAll(keepingCapacity: true)
      do {
        let json = try scope.fill(value, names: &asked)
        if json != exchange(&lastRead, with: json) { try read(json, as: value) }
      } catch let error as RequestError {
        let field = asked.first { item.fields[$0] != nil }.map { [PathStep.key($0)] } ?? []
        let place = RequestError(error.reason, "", path: use.path + error.path).pathText
        let path: [PathStep] = [.key("items"), .index(index - range.lowerBound)] + field
        throw RequestError(error.reason, "in \(place) of the template, \(error.message)", path: path)
      }
    }
  }

  /// Images are not loaded until a row needs them, so one slot stands in for all.
  private func read(_ json: JSON, as value: DeferredValue) throws {
    try edit.budget.spend(reading: json)
    _ = try value.value(from: json) { [edit] _, _ in edit.lists.placeholderImage(in: edit.model) }
  }
}
