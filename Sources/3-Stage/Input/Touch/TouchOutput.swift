import Geometry

/// An output as input sees it.
public struct TouchOutput: Equatable, Sendable {
  public var name: String
  public var isConnected: Bool
  /// The panel's own pixels, before rotation.
  public var size: Size
  /// Pixels per point.
  public var scale: Double
  /// Clockwise, from 0 to 3.
  public var quarterTurns: Int

  public init(name: String, isConnected: Bool = true, size: Size, scale: Double = 1, quarterTurns: Int = 0) {
    self.name = name
    self.isConnected = isConnected
    self.size = size
    self.scale = scale
    self.quarterTurns = quarterTurns
  }

  /// Takes a place on the panel to the picture that is rotated on it, both as fractions of their sizes.
  func upright(_ place: Point) -> Point {
    switch quarterTurns {
    case 1: Point(place.y, 1 - place.x)
    case 2: Point(1 - place.x, 1 - place.y)
    case 3: Point(1 - place.y, place.x)
    default: place
    }
  }
}
