import Geometry

/// What items are made of. A nil property is left to other `item` behaviors, or to its default.
public struct ItemProperties: Equatable, Sendable {
  public enum Shape: Equatable, Sendable {
    case rectangle
    case ellipse
    /// Corners from the item's centre: convex, clockwise on the screen, and at least three.
    case polygon([Point])

  }

  public var items: [String] = []
  public var density: Double?
  public var elasticity: Double?
  public var friction: Double?
  public var resistance: Double?
  public var angularResistance: Double?
  public var charge: Double?
  public var allowsRotation: Bool?
  public var anchored: Bool?
  public var shape: Shape?
  /// Added once, when the behavior is added or updated.
  public var addVelocity: Point = .zero
  public var addAngularVelocity: Double = 0

  public init() {}
}
