import Geometry

/// One rule of a simulation, as a client described it. Lengths are points in the layer that holds the behavior.
public enum Behavior: Equatable, Sendable {
  case gravity(Gravity)
  case collision(Collision)
  case snap(Snap)
  case push(Push)
  case attachment(Attachment)
  case item(ItemProperties)
  case field(ForceField)

  /// No number in a behavior may be larger. The solver works in single precision, which still resolves a tenth of a
  /// point at this distance.
  public static let reach: Double = 1e6

  /// Every layer that the behavior names, each once.
  public var itemIDs: [String] {
    switch self {
    case .gravity(let gravity): gravity.items
    case .collision(let collision): collision.items
    case .snap(let snap): [snap.item]
    case .push(let push): push.items
    case .attachment(let attachment): [attachment.item] + (attachment.to.map { [$0] } ?? [])
    case .item(let properties): properties.items
    case .field(let field): field.items
    }
  }

}

/// A constant acceleration.
public struct Gravity: Equatable, Sendable {
  public var items: [String] = []
  /// Its length is the magnitude; 1 is 1000 pt/s².
  public var direction: Point = Point(0, 1)

  public init() {}
}

/// Springs an item to a point and turns it upright.
public struct Snap: Equatable, Sendable {
  public var item: String = ""
  public var point: Point = .zero
  /// From 0, which swings most, to 1, which does not overshoot.
  public var damping: Double = 0.5

  public init() {}
}

/// A force, or one second's worth of it at once.
public struct Push: Equatable, Sendable {
  public enum Mode: String, CaseIterable, Sendable { case continuous, instantaneous }

  public var items: [String] = []
  public var mode: Mode = .continuous
  /// Its length is the magnitude; 1 gives a mass of 1 an acceleration of 100 pt/s².
  public var direction: Point = .zero
  /// Where it acts, from each item's centre.
  public var offset: Point = .zero
  public var active: Bool = true

  public init() {}
}
