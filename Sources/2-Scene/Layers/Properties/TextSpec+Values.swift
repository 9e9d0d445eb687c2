import Geometry
import Typography

extension TextSpec {
  /// Padding may leave no room at all, which must not be taken for unlimited room.
  private static let leastRoom: Double = 0.01

  /// What a text layer with these specified values lays out, given the direction that it has or inherits.
  public init(_ values: LayerValues, isRightToLeft: Bool?) {
    var spec = TextSpec()
    if case .runs(let runs) = values[object: .string] { spec.runs = runs }
    if case .features(let features) = values[object: .fontFeatures] { spec.fontFeatures = features }
    spec.font = values[object: .font].name ?? Self.defaultFont
    spec.fontWeight = values[.fontWeight]
    spec.fontSize = values[.fontSize]
    spec.alignment = values.choice(.alignmentMode)
    spec.truncation = values.choice(.truncationMode)
    spec.lineSpacing = values[.lineSpacing]
    spec.letterSpacing = values[.letterSpacing]
    spec.maximumLines = values.integer(.maximumLines)
    spec.minimumScaleFactor = values[.minimumScaleFactor]
    spec.isRightToLeft = isRightToLeft
    spec.wrapped = values.flag(.wrapped) || spec.maximumLines > 0
    if spec.maximumLines > 0, spec.truncation == .none { spec.truncation = .end }
    let size = values.bounds.size
    let padding = values.insets(.padding)
    self = spec.fitted(
      toWidth: size.width > 0 ? size.width - padding.horizontal : nil,
      height: size.height > 0 ? size.height - padding.vertical : nil)
  }

  /// The same text in another room. Nil is unlimited.
  public func fitted(toWidth width: Double?, height: Double?) -> TextSpec {
    var spec = self
    spec.width = width.map { max($0, Self.leastRoom) }
    spec.height = height.map { max($0, Self.leastRoom) }
    return spec.normalized
  }
}
