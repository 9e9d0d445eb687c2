// The values that the properties of a `Style` take. They mean what they mean in CSS.

/// How a box places its children.
public enum Flow: String, CaseIterable, Sendable { case none, row, column, grid }

public enum Justification: String, CaseIterable, Sendable {
  case start, center, end, spaceBetween, spaceAround, spaceEvenly
}

public enum Alignment: String, CaseIterable, Sendable { case stretch, start, center, end, baseline }

public enum Length: Equatable, Sendable {
  /// Also stands for a limit that is not set, and for a free side of `inset`.
  case auto
  case points(Double)
  case percent(Double)
  /// A grid column's share of the free space.
  case fraction(Double)

  /// Nil for `auto`, and for a percentage of a length that is not known.
  public func resolved(in whole: Double?) -> Double? {
    switch self {
    case .points(let points): points
    case .percent(let percent): whole.map { $0 * percent / 100 }
    case .auto, .fraction: nil
    }
  }

  public var isAuto: Bool { if case .auto = self { true } else { false } }
}

public struct Sides: Equatable, Sendable {
  public var top: Length
  public var left: Length
  public var bottom: Length
  public var right: Length

  public init(top: Length, left: Length, bottom: Length, right: Length) {
    self.top = top
    self.left = left
    self.bottom = bottom
    self.right = right
  }

  public init(all length: Length) { self.init(top: length, left: length, bottom: length, right: length) }
}
