import Geometry
import Typography

extension TextSpec {
  /// What a text layer with these specified values lays out.
  public init(_ values: LayerValues) {
    var spec = TextSpec()
    if case .runs(let runs) = values[object: .string] { spec.runs = runs }
    if case .features(let features) = values[object: .fontFeatures] { spec.fontFeatures = features }
    spec.font = values[object: .font].name ?? Self.defaultFont
    spec.fontWeight = values[.fontWeight]
    spec.fontSize = values[.fontSize]
    spec.alignment = values.choice(.alignmentMode)
    spec.truncation = values.choice(.truncationMode)
    spec.lineSpacing = values[.lineSpacing]
    spec.wrapped = values.flag(.wrapped)
    let room = values.bounds.size
    spec.width = room.width > 0 ? room.width : nil
    spec.height = room.height > 0 ? room.height : nil
    self = spec.normalized
  }
}
