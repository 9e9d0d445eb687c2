import Layers
import Typography

/// The text that a bound `string` shows. It is laid out on the render thread, so that it changes in the same frame as
/// its source.
final class BoundText {
  /// Nil while the model shows.
  private(set) var string: String?
  /// Whether it is in `BindingGraph.unsetTexts`.
  var isQueued: Bool = false
  private var runs: Value = .none
  private var layout: TypesetText?
  /// The model's layout, which gave the style and keeps the font from being freed.
  private var model: TypesetText?

  var isBlank: Bool { layout == nil }

  /// Returns whether that is another text.
  func set(_ new: String?) -> Bool {
    guard new != string else { return false }
    string = new
    runs = new.map { .runs([TextRun($0)]) } ?? .none
    if new == nil { layout = nil }
    return true
  }

  /// The last layout stays if no new one can be made.
  func layOut(in values: LayerValues, by typeset: Stage.Typesetter) {
    guard let string, let style = values[object: .textLayout].layout else { return }
    let room = values.insets(.padding).applied(to: values.bounds)
    let fitted = values.point(.fittedSides)
    var spec = style.spec.fitted(toWidth: fitted.x > 0 ? nil : room.width, height: fitted.y > 0 ? nil : room.height)
    spec.runs = [TextRun(string)]
    guard spec != layout?.spec || style !== model, let content = typeset(spec) else { return }
    layout = TypesetText(spec: spec, content: content)
    model = style
  }

  func write(to values: inout LayerValues) {
    if string != nil { values[blend: .string] = Blend(from: runs, to: runs, fraction: 1) }
    // Without a string of its own, the model's layout is only a sample.
    guard layout != nil || values[object: .string] == .none else { return }
    let shown = layout.map(Value.layout) ?? .none
    values[blend: .textLayout] = Blend(from: shown, to: shown, fraction: 1)
    let fitted = values.point(.fittedSides)
    let size = values.insets(.padding).added(to: layout?.content.size ?? .zero)
    if fitted.x > 0 { values.vectors[Property.bounds.slot].z = size.width }
    if fitted.y > 0 { values.vectors[Property.bounds.slot].w = size.height }
  }
}
