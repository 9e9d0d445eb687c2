import Wire

/// Has a method for each of `Properties` that returns a changed copy: `.opacity(0.5).cornerRadius(8)`.
@dynamicMemberLookup
public protocol PropertyList: Sendable {
  var fields: JSONObject { get set }
}

extension PropertyList {
  public subscript<V>(dynamicMember property: PropertyPath<V>) -> (V) -> Self {
    { value in with(property, value) }
  }

  /// For a part of a property: `.with(\.position.x, 40)`.
  public func with<V>(_ property: PropertyPath<V>, _ value: V) -> Self {
    with(Properties.name(of: property), value.json)
  }

  /// For anything that has no typed form, such as styled runs. `.null` restores a default.
  public func with(_ keyPath: String, _ value: JSON) -> Self {
    var copy = self
    copy.fields[keyPath] = value
    return copy
  }

  /// Sets one entry of `animations`, `actions` or `behaviors`.
  fileprivate func entry(_ map: String, _ key: String, _ value: JSON) -> Self {
    var entries = fields[map]?.object ?? [:]
    entries[key] = value
    return with(map, .object(entries))
  }
}

/// Values to set on a layer: `Values().opacity(1).position([40, 20])`.
public struct Values: PropertyList, PropertyValue, Equatable {
  public var fields: JSONObject

  public init() { fields = [:] }

  public init?(json: JSON) {
    guard let object = json.object else { return nil }
    fields = object
  }

  public var json: JSON { .object(fields) }
}

// What only the op `set` takes. These have no meaning in `pressed`.
extension Values {
  /// Replaces the layer's mask.
  public func mask(_ mask: Layer) -> Values { with("mask", mask.json) }
  public func withoutMask() -> Values { with("mask", .null) }

  /// How changes of a property animate. The actions of one `Values` together replace all that the layer had.
  public func action<V>(_ property: PropertyPath<V>, _ animation: Animation) -> Values {
    entry("actions", Properties.name(of: property), animation.json)
  }

  public func onOrderIn(_ animation: Animation) -> Values { entry("actions", "onOrderIn", animation.json) }
  public func onOrderOut(_ animation: Animation) -> Values { entry("actions", "onOrderOut", animation.json) }
  public func withoutActions() -> Values { with("actions", .null) }
}

/// The description of a layer and its sublayers.
public struct Layer: PropertyList, Equatable {
  public enum Kind: String, Sendable {
    case layer, text, shape, gradient, transform, replicator, emitter, scroll, lottie, video, surface
  }

  public var fields: JSONObject

  public init(_ id: String? = nil, type: Kind = .layer, @LayerBuilder sublayers: () -> [Layer] = { [] }) {
    let sublayers = sublayers().map(\.json)
    fields = JSONObject(given: [
      "id": id?.json, "type": type == .layer ? nil : type.rawValue.json,
      "sublayers": sublayers.isEmpty ? nil : .array(sublayers),
    ])
  }

  public init(description: JSONObject) { fields = description }

  public static func text(_ string: String, id: String? = nil) -> Layer { Layer(id, type: .text).string(string) }

  /// `path` is SVG path data.
  public static func shape(_ path: String, id: String? = nil) -> Layer { Layer(id, type: .shape).path(path) }

  public static func gradient(_ colors: [Color], id: String? = nil) -> Layer {
    Layer(id, type: .gradient).colors(colors)
  }

  /// `source` is an asset, or a file in an assets folder.
  public static func lottie(_ source: String, id: String? = nil) -> Layer {
    Layer(id, type: .lottie).source(MediaSource([source]))
  }

  public static func video(_ source: MediaSource, id: String? = nil) -> Layer { Layer(id, type: .video).source(source) }

  /// Shows the newest Wayland window whose app id matches. `*` is a wildcard.
  public static func surface(appId: String, id: String? = nil) -> Layer { Layer(id, type: .surface).appId(appId) }

  public var json: JSON { .object(fields) }
  public var id: String? { fields["id"]?.string }
  public var sublayers: [Layer] { (fields["sublayers"]?.array ?? []).compactMap(\.object).map(Layer.init) }

  public func mask(_ mask: Layer) -> Layer { with("mask", mask.json) }

  /// An explicit animation that starts when the layer is added.
  public func animation(_ key: String, _ animation: Animation) -> Layer { entry("animations", key, animation.json) }

  /// How changes of a property animate.
  public func action<V>(_ property: PropertyPath<V>, _ animation: Animation) -> Layer {
    entry("actions", Properties.name(of: property), animation.json)
  }

  public func onOrderIn(_ animation: Animation) -> Layer { entry("actions", "onOrderIn", animation.json) }
  public func onOrderOut(_ animation: Animation) -> Layer { entry("actions", "onOrderOut", animation.json) }
  public func behavior(_ key: String, _ behavior: Behavior) -> Layer { entry("behaviors", key, behavior.json) }
}

/// Lets sublayers be listed with `if` and `for`.
@resultBuilder
public enum LayerBuilder {
  public static func buildExpression(_ layer: Layer) -> [Layer] { [layer] }
  public static func buildExpression(_ layers: [Layer]) -> [Layer] { layers }
  public static func buildBlock(_ parts: [Layer]...) -> [Layer] { buildArray(parts) }
  public static func buildArray(_ parts: [[Layer]]) -> [Layer] { parts.flatMap { $0 } }
  public static func buildOptional(_ part: [Layer]?) -> [Layer] { part ?? [] }
  public static func buildEither(first part: [Layer]) -> [Layer] { part }
  public static func buildEither(second part: [Layer]) -> [Layer] { part }
}
