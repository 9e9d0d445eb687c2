import Layers
import Wire

/// The variables that one layer can see, nearest first.
struct VariableScope {
  enum Level {
    case variables(Variables)
    case item(Item)

    subscript(name: String) -> JSON? {
      switch self {
      case .variables(let variables): variables.values[name]
      case .item(let item): item.fields[name].flatMap { $0.isNull ? nil : $0 }
      }
    }
  }

  /// The most references that may lead from a property to its value.
  private static let longestChain: Int = 32

  var levels: [Level] = []
  /// Finding a similar name is costly, so a caller that expects a variable to be missing turns it off.
  var suggestsNames: Bool = true

  /// The scope inside `layer`.
  init(_ layer: ModelLayer?) {
    var next = layer
    while let layer = next {
      if case .variables(let variables) = layer.state.specified[object: .variables] {
        levels.append(.variables(variables))
      }
      next = layer.parent
    }
  }

  func adding(_ nearer: [Level]) -> VariableScope {
    var scope = self
    scope.levels = nearer + levels
    return scope
  }

  /// The value with its variables filled in. `names` gains those that were looked up, also if this throws.
  func fill(_ value: DeferredValue, names: inout [String]) throws -> JSON { try fill(value.source, names: &names) }

  private func fill(_ json: JSON, names: inout [String]) throws -> JSON {
    if json.array != nil { return .array(try json.asList { try fill($0, names: &names) }) }
    guard json["var"] == nil, var object = json.object else { return try follow(json, names: &names) }
    for (index, (key, member)) in object.members.enumerated() {
      object.members[index].value = try at(.key(key)) { try fill(member, names: &names) }
    }
    return .object(object)
  }

  /// A variable that stands for another is looked up from where it is defined, as in CSS.
  private func follow(_ start: JSON, names: inout [String]) throws -> JSON {
    var json = start
    var level = 0
    var definition: String?
    for _ in 0...Self.longestChain {
      guard let reference = VariableReference(json) else { return json }
      names.append(reference.name)
      // A variable that names itself means the one further out.
      let first = reference.name == definition ? level + 1 : level
      if let found = (first..<levels.count).first(where: { levels[$0][reference.name] != nil }) {
        json = levels[found][reference.name] ?? .null
        level = found
        definition = reference.name
      } else {
        guard let fallback = reference.fallback else { throw unknown(reference.name) }
        json = fallback
      }
    }
    let name = VariableReference(start)?.name ?? ""
    throw RequestError(
      .invalidValue, "the variable \(name.quoted) leads through a cycle, or more than \(Self.longestChain) others")
  }

  private func unknown(_ name: String) -> RequestError {
    guard suggestsNames else { return RequestError(.invalidValue, "unknown variable") }
    let known = levels.flatMap { level in
      switch level {
      case .variables(let variables): Array(variables.values.keys)
      case .item(let item): item.fields.members.map(\.key)
      }
    }
    var error = RequestError.unknown("variable", name, among: Set(known).sorted(), reason: .invalidValue)
    if known.isEmpty { error.message += "; define it in \"variables\" here or further up, or give a \"default\"" }
    return error
  }
}

extension DeferredValue {
  /// Reads `json`, which is the source with its variables filled in. An error names the variable.
  func value(from json: JSON, image: @escaping (String, ImageSlot.Kind) throws -> ImageSlot) throws -> Value {
    do {
      return try read(json, image)
    } catch let error as RequestError {
      guard let name = VariableReference(source)?.name else { throw error }
      let place = error.path.isEmpty ? "" : " at \(error.pathText)"
      throw RequestError(error.reason, "the variable \(name.quoted) does not fit\(place): \(error.message)")
    }
  }
}
