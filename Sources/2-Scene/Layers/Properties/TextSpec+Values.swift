import Geometry
import Typography

extension TextSpec {
  /// Padding may leave no room at all, which must not be taken for unlimited room.
  private static let leastRoom: Double = 0.01
  private static let secureDot: Character = "•"

  /// What a text layer with these specified values lays out, given the direction that it has or inherits.
  public init(_ values: LayerValues, isRightToLeft: Bool?) {
    var spec = TextSpec()
    if case .runs(let runs) = values[object: .string] {
      spec.runs = runs
    } else if let sample = values.bindings?.sampleText {
      // The sample loads the font before a frame needs it, and gives layout a size.
      spec.runs = [TextRun(sample)]
    }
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
    spec.applyFieldProperties(of: values)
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

  private mutating func applyFieldProperties(of values: LayerValues) {
    if values.isField || values.isSecure {
      let text = FieldText.singleLine(values.plainText)
      let shown = values.isSecure ? String(repeating: Self.secureDot, count: text.count) : text
      runs = shown.isEmpty ? [] : [TextRun(shown)]
    }
    if runs.isEmpty, case .runs(let placeholder) = values[object: .placeholder] {
      runs = placeholder
      isPlaceholder = true
    }
    guard values.isField else { return }
    isField = true
    wrapped = false
    truncation = .none
    maximumLines = 0
    minimumScaleFactor = 1
    // An empty field still has a line, which gives it its height and its caret.
    if runs.isEmpty { runs = [TextRun("")] }
    if isPlaceholder { for index in runs.indices { runs[index].string = FieldText.singleLine(runs[index].string) } }
  }
}
