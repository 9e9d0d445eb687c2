import Geometry
import Layout

public enum LayoutDirection: String, CaseIterable, Sendable { case inherit, ltr, rtl }

extension Length {
  /// The number is in lane 0, and the unit in lane 1.
  public init(_ vector: SIMD4<Double>) {
    self =
      switch vector.y {
      case 1: .points(vector.x)
      case 2: .percent(vector.x)
      case 3: .fraction(vector.x)
      default: .auto
      }
  }

  public var vector: SIMD4<Double> {
    switch self {
    case .auto: .zero
    case .points(let points): SIMD4(points, 1, 0, 0)
    case .percent(let percent): SIMD4(percent, 2, 0, 0)
    case .fraction(let share): SIMD4(share, 3, 0, 0)
    }
  }
}

// The layout properties, in the types of the module Layout.
extension LayerValues {
  public var flow: Flow { mayDiffer(.layout) ? choice(.layout) : .none }
  public var margin: Sides { sides(.margin) ?? Sides(all: .points(0)) }
  /// Nil unless the layer is pinned.
  public var inset: Sides? { sides(.inset) }

  public var columns: [Length] {
    let list = self[object: .gridColumns].list
    return list.isEmpty ? [.auto] : list.map(Length.init)
  }

  /// Nil for `auto`, which comes first among its choices.
  public var alignSelf: Alignment? {
    let index = integer(.alignSelf) - 1
    return Alignment.allCases.indices.contains(index) ? Alignment.allCases[index] : nil
  }

  /// Nil if the direction is inherited.
  public var isRightToLeft: Bool? {
    let direction: LayoutDirection = mayDiffer(.layoutDirection) ? choice(.layoutDirection) : .inherit
    return direction == .inherit ? nil : direction == .rtl
  }

  public func length(_ property: Property) -> Length { Length(vectors[property.slot]) }
  @inlinable public func insets(_ property: Property) -> Insets { Insets(vectors[property.slot]) }

  private func sides(_ property: Property) -> Sides? {
    let list = self[object: property].list
    guard list.count == 4 else { return nil }
    return Sides(top: Length(list[0]), left: Length(list[1]), bottom: Length(list[2]), right: Length(list[3]))
  }
}
