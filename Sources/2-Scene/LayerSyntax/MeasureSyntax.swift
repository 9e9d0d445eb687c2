import Layers
import Typography
import Wire

extension TextSpec {
  /// The text that the params of `measure` describe: properties of a text layer, and a `width` at which it wraps.
  public init(measuring params: JSON) throws {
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
      if !fields.has("wrapped"), !fields.has("truncationMode") { values.vectors[Property.wrapped.slot].x = 1 }
    }
    self.init(values)
  }
}
