import Wire

/// How a change animates, if anyone has said.
public enum Action: Sendable {
  case none
  case animate(Animation)

  public var animation: Animation? { if case .animate(let animation) = self { animation } else { nil } }
}

/// A layer's `actions`.
public final class Actions: Sendable {
  /// As described, for `dump`.
  public let source: JSON
  /// The type of layer whose properties they name.
  public let layerType: LayerType
  public let onOrderIn: Animation?
  public let onOrderOut: Animation?
  private let byPath: [String: Action]

  public let footprint: Int

  /// `entries` are by key path, with `onOrderIn` and `onOrderOut` among them.
  public init(_ entries: [String: Action], for layerType: LayerType, source: JSON) {
    var entries = entries
    self.source = source
    self.layerType = layerType
    onOrderIn = entries.removeValue(forKey: "onOrderIn")?.animation
    onOrderOut = entries.removeValue(forKey: "onOrderOut")?.animation
    byPath = entries
    footprint = source.footprint + entries.count * Footprint.action
  }

  /// Searches for the key path, then for its parents. `frame` stands in for the two properties that it sets.
  public func action(for path: PropertyPath) -> Action? {
    guard !byPath.isEmpty else { return nil }
    var name = path.name[...]
    while true {
      if let action = byPath[String(name)] { return action }
      guard let dot = name.lastIndex(of: ".") else { break }
      name = name[..<dot]
    }
    return path.property == .position || path.property == .bounds ? byPath["frame"] : nil
  }
}
