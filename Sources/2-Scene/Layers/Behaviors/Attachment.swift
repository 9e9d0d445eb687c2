import Geometry

/// Ties an item to another item or to a fixed point.
public struct Attachment: Equatable, Sendable {
  public enum Kind: String, CaseIterable, Sendable {
    case rod, spring, limit, fixed, pin, sliding

    /// Whether the two ends are held apart, where the other kinds join them at one point.
    public var hasLength: Bool { self == .rod || self == .spring || self == .limit }
  }

  public var kind: Kind = .rod
  public var item: String = ""
  public var to: String?
  /// The fixed end; beside `to`, the place where the two items are joined.
  public var anchor: Point?
  /// From the centre of `item`, turning with it.
  public var offset: Point?
  /// From the centre of `to`, turning with it.
  public var toOffset: Point?
  /// Nil takes the distance between the ends when they are first tied.
  public var length: Double?
  /// In hertz; 0 is rigid.
  public var frequency: Double = 0
  /// 1 is critical.
  public var damping: Double = 0
  public var frictionTorque: Double = 0
  /// Of length 1.
  public var axis: Point = Point(1, 0)
  /// Points along a channel, or radians about a pin.
  public var range: ClosedRange<Double>?

  public init() {}
}
