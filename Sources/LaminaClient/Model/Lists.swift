import Wire

/// A variable that holds values of the type `V`: `let accent = Variable<Color>("accent")`.
public struct Variable<V: PropertyValue>: Sendable {
  public let name: String
  private let fallback: V?

  /// Without a default, a layer that uses the variable is refused unless it or a layer around it defines one.
  public init(_ name: String, default fallback: V? = nil) {
    self.name = name
    self.fallback = fallback
  }

  /// The reference to it.
  public var json: JSON { .object(JSONObject(given: ["var": name.json, "default": fallback?.json])) }
}

/// The name alone says which variable is meant.
extension Variable: Hashable {
  public static func == (one: Variable, other: Variable) -> Bool { one.name == other.name }
  public func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

extension Properties {
  /// A variable as a key path, to get, set, animate or bind it: `\.[speed]`.
  public subscript<V>(variable: Variable<V>) -> Property<V> { Property("variables.\(variable.name)") }
}

extension PropertyList {
  /// Makes a property follow a variable: `.using(accent, for: \.backgroundColor)`.
  public func using<V>(_ variable: Variable<V>, for property: PropertyPath<V>) -> Self {
    with(Properties.name(of: property), variable.json)
  }

  /// The same for a property that can also be nil, such as `contents`.
  public func using<V>(_ variable: Variable<V>, for property: PropertyPath<V?>) -> Self {
    with(Properties.name(of: property), variable.json)
  }

  /// Defines one variable, and leaves the layer's others as they are.
  public func variable<V>(_ variable: Variable<V>, _ value: V) -> Self { with(\.[variable], value) }
}

/// One entry of a list: `Item("a").with(title, "Door open")`.
public struct Item: PropertyValue, Equatable {
  public var fields: JSONObject

  /// An item without an id goes by its index.
  public init(_ id: String? = nil) { fields = JSONObject(given: ["id": id?.json]) }

  public init?(json: JSON) {
    guard let object = json.object else { return nil }
    fields = object
  }

  public var json: JSON { .object(fields) }

  /// Gives a variable its value in the item's row.
  public func with<V>(_ variable: Variable<V>, _ value: V) -> Item {
    var copy = self
    copy.fields[variable.name] = value.json
    return copy
  }

  /// Makes a variable of the item's row follow another, such as a colour of the theme.
  public func using<V>(_ other: Variable<V>, for variable: Variable<V>) -> Item {
    with(Variable<JSON>(variable.name), other.json)
  }
}

extension Layer: PropertyValue {
  public init?(json: JSON) {
    guard let object = json.object else { return nil }
    self.init(description: object)
  }
}
