import Geometry
import Layers
import Typography
import Wire

/// The params of `measure`: properties of a text layer, and a `width` at which it wraps.
public struct TextMeasurement {
  public let spec: TextSpec
  private let padding: Insets

  public init(params: JSON) throws {
    var members = try params.asObject()
    let fields = try Fields(params, known: members.members.map(\.key))
    let width = try fields.optional("width") { try $0.asNumber(in: 0...JSON.largestMagnitude) }
    if params["type"] == "text" { members["type"] = nil }
    members["width"] = nil
    members["scene"] = nil
    var values = LayerValues(.text)
    let assignments = try ValueReader.plain.assignments(members.members, on: .text)
    for assignment in assignments { values[assignment.path] = assignment.value }
    if let width {
      values.vectors[Property.bounds.slot].z = width
      let adaptsOtherwise = ["wrapped", "truncationMode", "minimumScaleFactor"].contains(where: fields.has)
      if !adaptsOtherwise { values.vectors[Property.wrapped.slot].x = 1 }
    }
    spec = TextSpec(values, isRightToLeft: values.isRightToLeft)
    padding = values.insets(.padding)
  }

  /// The result, given the layout of `spec`.
  public func result(for text: any PreparedContent) -> JSON {
    [
      "size": JSON(padding.added(to: text.size)), "baseline": .number(padding.top + text.baseline),
      "lines": JSON(text.lineCount),
    ]
  }
}
