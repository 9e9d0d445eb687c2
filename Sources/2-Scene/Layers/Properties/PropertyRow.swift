import Geometry
import Wire

/// All that the daemon knows about a property, apart from how to draw it.
public struct PropertyRow: Sendable {
  /// What a change of the property makes stale.
  public enum Effect: Sendable {
    /// Where the layer is drawn. A cached picture of it stays valid.
    case placement
    /// How it mixes with what is behind. A cached picture stays valid.
    case compositing
    /// What the layer draws.
    case appearance
    /// The layout of its text, and so its appearance.
    case typesetting
    /// The frames that layout gives.
    case layout
    /// The time of the layer and its sublayers.
    case clock
    /// Nothing that is drawn. The model makes other changes from it.
    case data
  }

  public enum Interpolation: String, Sendable {
    case continuous
    /// The old picture fades into the new one.
    case crossFade
    /// Changes at once when set; an explicit animation switches it halfway.
    case discrete
    case none
  }

  public enum Scope: Sendable {
    case anyLayer, rootOnly
    /// Computed by the daemon, and unknown to clients.
    case derived
  }

  /// What a number whose default is null holds until it is set. In arithmetic it is as good as 0.
  public static let unset: Double = -1e-12

  public let kind: ValueKind
  public let summary: String
  public private(set) var types: [LayerType] = LayerType.layers
  public private(set) var effect: Effect = .appearance
  public private(set) var interpolation: Interpolation
  public private(set) var scope: Scope = .anyLayer
  private let initial: JSON
  private var exception: (types: [LayerType], initial: JSON)?

  init(_ kind: ValueKind, _ initial: JSON, _ summary: String) {
    self.kind = kind
    self.initial = initial
    self.summary = summary
    interpolation = kind.interpolation
  }

  public func defaultValue(for type: LayerType) -> JSON {
    if let exception, exception.types.contains(type) { exception.initial } else { initial }
  }

  /// For a kind that is stored as a vector.
  func defaultVector(for type: LayerType) -> SIMD4<Double> {
    let initial = defaultValue(for: type)
    var vector = SIMD4<Double>.zero
    switch (initial, kind) {
    case (.null, .dimension), (.string("auto"), .dimension), (.null, .ratio): break
    case (.null, .number): vector.x = Self.unset
    case (.number(let number), _): vector.x = number
    case (.bool(let isOn), _): vector.x = isOn ? 1 : 0
    case (.string(let name), .choice(let names)) where names.contains(name):
      vector.x = Double(names.prefix { $0 != name }.count)
    case (.string(let name), .color):
      guard let color = try? Color(css: name) else { preconditionFailure("the default \(name) is not a colour") }
      vector = SIMD4(color)
    case (.array(let set), .flags(let names)):
      for bit in names.indices where set.contains(.string(names[bit][0])) { vector.x += Double(1 << bit) }
    case (.array(let numbers), _):
      for (lane, number) in numbers.compactMap(\.number).enumerated() { vector[lane] = number }
    default: preconditionFailure("the default \(initial.text) is not of the kind \(kind)")
    }
    return vector
  }

  public func of(_ types: LayerType...) -> PropertyRow { changing { $0.types = types } }
  func alsoOfCells() -> PropertyRow { changing { $0.types.append(.cell) } }
  func affecting(_ effect: Effect) -> PropertyRow { changing { $0.effect = effect } }
  public func animated(_ interpolation: Interpolation) -> PropertyRow { changing { $0.interpolation = interpolation } }
  func scoped(_ scope: Scope) -> PropertyRow { changing { $0.scope = scope } }
  func defaulting(to initial: JSON, in types: LayerType...) -> PropertyRow {
    changing { $0.exception = (types, initial) }
  }

  private func changing(_ change: (inout PropertyRow) -> Void) -> PropertyRow {
    var row = self
    change(&row)
    return row
  }
}
