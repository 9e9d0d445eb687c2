import Geometry

/// A force that depends on where an item is and how it moves.
public struct ForceField: Equatable, Sendable {
  public enum Kind: String, CaseIterable, Sendable {
    case linearGravity, radialGravity, velocity, spring, electric, magnetic, vortex, drag, noise, turbulence
  }

  public var kind: Kind = .linearGravity
  public var items: [String] = []
  public var position: Point = .zero
  /// Nil is everywhere.
  public var region: FieldRegion?
  public var strength: Double = 1
  /// The power of the distance by which the field weakens.
  public var falloff: Double = 0
  /// Nearer than this, the field grows no stronger.
  public var minimumRadius: Double = 0
  public var direction: Point = .zero
  public var smoothness: Double = 0
  public var animationSpeed: Double = 1

  public init() {}
}

/// Where a field acts, measured from its position.
public struct FieldRegion: Equatable, Sendable {
  public enum Area: Equatable, Sendable {
    case circle(radius: Double)
    case rect(Rect)
    case path([[Point]])
  }

  private let area: Area
  private let isInverse: Bool

  public init(area: Area, isInverse: Bool) {
    self.area = area
    self.isInverse = isInverse
  }

  /// By the non-zero rule, with every outline taken as closed. Unlike `Path.contains`, it allocates nothing.
  private static func encloses(_ point: Point, _ outlines: [[Point]]) -> Bool {
    var winding = 0
    for outline in outlines {
      guard var from = outline.last else { continue }
      for to in outline {
        if (from.y <= point.y) != (to.y <= point.y), ((to - from).cross(point - from) > 0) == (to.y > from.y) {
          winding += to.y > from.y ? 1 : -1
        }
        from = to
      }
    }
    return winding != 0
  }

  public var segmentCount: Int { if case .path(let outlines) = area { outlines.joined().count } else { 0 } }

  public func contains(_ offset: Point) -> Bool {
    switch area {
    case .circle(let radius): (offset.length <= radius) != isInverse
    case .rect(let rect): rect.contains(offset) != isInverse
    case .path(let outlines): Self.encloses(offset, outlines) != isInverse
    }
  }
}
