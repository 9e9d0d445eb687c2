/// What limits a primitive within its pieces.
public struct Edges {
  public var shape: Outline?
  public var clip: Outline?
  /// In the job's boundaries. Nothing is drawn outside `outer`.
  public var outer: Run = Run()
  /// Within `inner` every pixel is covered whole, or none at all if `isHollow`. Nil if there is no such part.
  public var inner: Run?
  public var isHollow: Bool = false
  /// In the job's cuts: the share of each pixel that is kept, before clamping.
  public var frontCuts: Run = Run()
  public var backCuts: Run = Run()

  public init() {}
}

/// A straight edge, as the column at which it starts or ends each row. The column is rounded down.
public struct Boundary {
  public var perRow: Double
  public var atOrigin: Double
  public var isLeft: Bool

  public init(perRow: Double, atOrigin: Double, isLeft: Bool) {
    self.perRow = perRow
    self.atOrigin = atOrigin
    self.isLeft = isLeft
  }
}

/// An antialiased rectangle, given by the distances inward from its four sides.
public struct Outline {
  public enum Kind {
    /// Distances are in pixels, and the corners are square.
    case sharp
    /// Distances are in pixels, and the corners are circles of one radius, which is at least half a pixel.
    case round
    /// Distances are divided by `weight`, and their unit is about a pixel.
    case general
  }

  public var kind: Kind = .sharp
  public var left: Linear = Linear()
  public var right: Linear = Linear()
  public var top: Linear = Linear()
  public var bottom: Linear = Linear()
  public var weight: Linear = Linear()
  /// Top left, top right, bottom left and bottom right.
  public var radii: SIMD4<Float> = .zero
  /// Only this much is filled, inward from the edge.
  public var border: Float = .infinity
  /// The degree of the superellipse of a continuous corner. Nil for a circular one.
  public var exponent: Float?

  public init() {}
}
