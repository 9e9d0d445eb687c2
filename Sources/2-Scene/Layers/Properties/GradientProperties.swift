/// The properties that make up a gradient: that of a gradient layer, or the fill or the stroke of a shape.
public struct GradientProperties: Sendable {
  public static let layer: GradientProperties = GradientProperties(
    whole: nil, type: .gradientType, colors: .colors, locations: .locations, startPoint: .startPoint,
    endPoint: .endPoint, focalOffset: .focalOffset)
  public static let fill: GradientProperties = GradientProperties(
    whole: .fillGradient, type: .fillGradientType, colors: .fillColors, locations: .fillLocations,
    startPoint: .fillStartPoint, endPoint: .fillEndPoint, focalOffset: .fillFocalOffset)
  public static let stroke: GradientProperties = GradientProperties(
    whole: .strokeGradient, type: .strokeGradientType, colors: .strokeColors, locations: .strokeLocations,
    startPoint: .strokeStartPoint, endPoint: .strokeEndPoint, focalOffset: .strokeFocalOffset)

  /// The property that reads and writes them all as one object.
  public let whole: Property?
  public let type: Property
  public let colors: Property
  public let locations: Property
  public let startPoint: Property
  public let endPoint: Property
  public let focalOffset: Property

  public var parts: [Property] { [type, colors, locations, startPoint, endPoint, focalOffset] }

  /// The names of the parts in that object, which are those of a gradient layer's properties.
  public static var memberNames: [String] { layer.parts.map { "\($0)" } }

  /// Nil unless the property is a part of a shape's gradient.
  public static func owner(of part: Property) -> GradientProperties? {
    let isFill = (Property.fillGradientType.rawValue...Property.fillFocalOffset.rawValue).contains(part.rawValue)
    let isStroke = (Property.strokeGradientType.rawValue...Property.strokeFocalOffset.rawValue).contains(part.rawValue)
    return isFill ? fill : isStroke ? stroke : nil
  }

  /// Such as `fillGradient.colors`.
  static func key(ofPart part: Property) -> String? {
    guard let owner = owner(of: part), let whole = owner.whole, let index = owner.parts.firstIndex(of: part) else {
      return nil
    }
    return "\(whole).\(memberNames[index])"
  }
}

extension PropertyPath {
  /// For `fillGradient` and `strokeGradient`, the paths that hold their values.
  public var gradientParts: [PropertyPath] {
    (property == .fillGradient ? GradientProperties.fill : .stroke).parts.map(PropertyPath.whole)
  }
}

extension LayerValues {
  /// Whether the gradient has a colour, and so takes the place of the shape's plain one.
  @inlinable @inline(__always) public func hasGradient(_ gradient: GradientProperties) -> Bool {
    let colors = self[blend: gradient.colors]
    return (colors.fraction != 1 && !colors.from.list.isEmpty) || (colors.fraction != 0 && !colors.to.list.isEmpty)
  }

  /// The parts that are not at their defaults.
  func gradient(at path: PropertyPath) -> Value {
    let parts = path.gradientParts.filter { self[$0] != $0.defaultValue(on: type) }
    return parts.isEmpty ? .none : .gradient(parts.map { Assignment(path: $0, value: self[$0]) })
  }

  mutating func setGradient(at path: PropertyPath, to value: Value) {
    for part in path.gradientParts { self[part] = part.defaultValue(on: type) }
    guard case .gradient(let parts) = value else { return }
    for part in parts { self[part.path] = part.value }
  }
}
