import Memory
import Wire

/// A layer and its subtree as a client described them, checked but not yet part of a scene.
public struct LayerDescription: Sendable {
  public var id: String?
  public var type: LayerType = .layer
  public var assignments: [Assignment] = []
  public var sublayers: [LayerDescription] = []
  /// None or one.
  public var mask: [LayerDescription] = []
  public var animations: [(key: String, animation: Described<Animation>)] = []
  public var behaviors: [(key: String, behavior: Described<Behavior>)] = []
  public var actions: Actions?

  public init() {}

  /// The number of levels below this layer.
  public var height: Int { max(sublayers.reduce(0) { max($0, $1.height + 1) }, mask.first.map { $0.height + 1 } ?? 0) }

  /// Whether it sets `property`, or a part of it.
  public func mentions(_ property: Property) -> Bool { assignments.contains { $0.path.property == property } }
}

/// An animation or a behavior, with the JSON that `dump` gives back and that `apply` compares.
public final class Described<Item: Sendable>: Sendable {
  public let item: Item
  public let source: JSON
  private let memory: Reservation

  public init(_ item: Item, source: JSON, memory: Reservation) {
    self.item = item
    self.source = source
    self.memory = memory
  }
}
