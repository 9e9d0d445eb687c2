import Geometry

/// Keeps items out of each other and on their side of boundaries.
public struct Collision: Equatable, Sendable {
  public enum Mode: String, CaseIterable, Sendable { case everything, items, boundaries }

  public struct Boundary: Equatable, Sendable {
    public let name: String
    /// Runs of straight lines. A closed run ends on its first point.
    public let outlines: [[Point]]

    public init(name: String, outlines: [[Point]]) {
      self.name = name
      self.outlines = outlines
    }
  }

  public var items: [String] = []
  public var mode: Mode = .everything
  /// Makes a boundary of the holding layer's bounds.
  public var referenceBounds: Insets?
  /// In the order of their names.
  public var boundaries: [Boundary] = []

  public init() {}
}
