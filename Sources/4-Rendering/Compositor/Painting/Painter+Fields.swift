import Geometry
import Layers
import Rasters
import Stage

extension Painter {
  /// Shares of the text's own opacity.
  static let placeholderOpacity: Float = 0.45
  private static let selectionOpacity: Float = 0.3

  /// Paints the selection of a field that is being edited, or else its caret.
  func paintSelection(of node: Node, in context: Context) {
    let caret: CaretState = node.shown.choice(.caret)
    guard caret != .absent, let field = TextPlan(node.shown[blend: .textLayout].to.layout, node.shown)?.field else {
      return
    }
    let color = node.shown.color(.foregroundColor).premultiplied
    field.forEachSelectedPart { fill(RoundedRect($0), with: Paint(color: color * Self.selectionOpacity), in: context) }
    if caret == .lit, !field.hasSelection {
      fill(RoundedRect(field.caretFrame), with: Paint(color: color), in: context)
    }
  }
}
