import Geometry
import Layers
import Stage

/// What a finger does in a field: a tap places the caret, a second tap selects the word, and a drag selects.
struct FieldTouch {
  private var lastTap: (field: Int, point: Point, time: Double)?
  /// Where the drag began, as in `TextSelection`.
  private var anchor: Int = 0

  mutating func take(_ report: GestureReport, on field: Node, focus: Focus, in stage: Stage) {
    let isEditing = focus.field === field
    guard report.state != .cancelled, isEditing || report.gesture != .pan || report.state == .began,
      let text = field.model[object: .textLayout].layout,
      let geometry = FieldGeometry(text, in: field.shown, isEditing: isEditing), let point = field.point(report.point)
    else { return }
    let caret = geometry.place(nearest: point.x)
    if report.gesture != .pan {
      anchor = caret
    } else if report.state == .began {
      anchor = field.point(report.point - (report.translation ?? .zero)).map { geometry.place(nearest: $0.x) } ?? caret
    }
    let selection = TextSelection(anchor: anchor, caret: caret, scroll: geometry.scroll)
    // The text would otherwise scroll to the old caret until the model has answered.
    if !isEditing { stage.showSelection(selection, in: field) }
    if !isEditing, !field.enclosingScrolls.isEmpty { stage.reveal(field) }
    focus.set(field, at: report.time)
    focus.edit(.select(selection), at: report.time)
    guard report.gesture != .pan else { return }
    if report.rule.tapCount > 1 || isSecondTap(report, on: field) { focus.edit(.selectWord, at: report.time) }
    lastTap = (field.serial, report.point, report.time)
  }

  private func isSecondTap(_ report: GestureReport, on field: Node) -> Bool {
    guard let lastTap, lastTap.field == field.serial else { return false }
    return report.time - lastTap.time <= Recognizer.doubleTapDelay
      && (report.point - lastTap.point).length <= Hand.slop
  }
}
