import Wire

/// All that the daemon knows about a property, apart from how to draw it.
public struct PropertyRow: Sendable {
  /// What a change of the property makes stale.
  public enum Effect: Sendable {
    /// Where the layer is drawn. A cached picture of it stays valid.
    case placement
    /// How it mixes with what is behind. A cached picture stays valid.
    case compositing
    case look
    /// The layout of its text, and so its look.
    case typesetting
    /// The time of the layer and its sublayers.
    case clock
  }

  public enum Interpolation: String, Sendable {
    case continuous
    /// The old look fades into the new one.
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

  public let kind: ValueKind
  public let summary: String
  public private(set) var types: [LayerType] = LayerType.layers
  public private(set) var effect: Effect = .look
  public private(set) var interpolation: Interpolation
  public private(set) var scope: Scope = .anyLayer
  private let initial: JSON
  private var exception: (type: LayerType, initial: JSON)?

  init(_ kind: ValueKind, _ initial: JSON, _ summary: String) {
    self.kind = kind
    self.initial = initial
    self.summary = summary
    interpolation = kind.interpolation
  }

  public func defaultValue(for type: LayerType) -> JSON {
    if let exception, exception.type == type { exception.initial } else { initial }
  }

  func of(_ types: LayerType...) -> PropertyRow { changing { $0.types = types } }
  func alsoOfCells() -> PropertyRow { changing { $0.types.append(.cell) } }
  func affecting(_ effect: Effect) -> PropertyRow { changing { $0.effect = effect } }
  func animated(_ interpolation: Interpolation) -> PropertyRow { changing { $0.interpolation = interpolation } }
  func scoped(_ scope: Scope) -> PropertyRow { changing { $0.scope = scope } }
  func defaulting(to initial: JSON, in type: LayerType) -> PropertyRow { changing { $0.exception = (type, initial) } }

  private func changing(_ change: (inout PropertyRow) -> Void) -> PropertyRow {
    var row = self
    change(&row)
    return row
  }
}
