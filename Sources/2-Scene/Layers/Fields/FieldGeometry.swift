import Geometry
import Typography

/// Where the text, the caret and the selection of a field lie, in the layer's coordinates.
public struct FieldGeometry {
  /// In points.
  private static let caretWidth: Double = 2

  /// How far the text is scrolled from its start, in its own points. That is as little as shows the caret.
  public private(set) var scroll: Double = 0
  /// The left end of the text.
  public private(set) var left: Double = 0
  /// The line, as wide as the field's padding allows.
  public let line: Rect
  private let characters: CharacterBoxes
  /// 0 while the placeholder shows.
  private let count: Int
  private let width: Double
  private let zoom: Double
  /// Counted from the start.
  private let anchor: Int
  private let caret: Int

  /// Nil unless the text was laid out for a field. `zoom` is the font size that is shown, over that of the layout.
  public init?(_ text: TypesetText, in values: LayerValues, isEditing: Bool, zoom: Double = 1) {
    guard let characters = text.content.characters else { return nil }
    self.characters = characters
    self.zoom = zoom
    count = text.spec.isPlaceholder ? 0 : characters.boxes.count
    width = text.content.size.width
    let selection = values.textSelection
    anchor = count - min(max(selection.anchor, 0), count)
    caret = count - min(max(selection.caret, 0), count)

    let area = values.insets(.padding).applied(to: values.bounds)
    let height = text.content.size.height
    let alignment: VerticalAlignment = values.choice(.verticalAlignment)
    let top = ((area.height / zoom - height) * alignment.topShare).rounded(.down)
    line = Rect(x: area.minX, y: area.minY + top * zoom, width: max(area.width, 0), height: height * zoom)

    let room = line.width / zoom
    guard width > room else {
      left = line.minX + ((room - width) * characters.leftShare).rounded(.down) * zoom
      return
    }
    if isEditing {
      let fromStart = characters.isRightToLeft ? width - offset(of: caret) : offset(of: caret)
      scroll = selection.scroll.clamped(fromStart - room, fromStart).clamped(0, width - room)
    }
    left = line.minX - (characters.isRightToLeft ? width - room - scroll : scroll) * zoom
  }

  public var isRightToLeft: Bool { characters.isRightToLeft }
  public var hasSelection: Bool { anchor != caret }

  /// All that the field draws lies between the sides of this. A field that fits an empty text still shows its caret.
  public var clip: Rect {
    let maxX = max(line.maxX, line.minX + Self.caretWidth)
    return Rect(minX: line.minX, minY: Rect.everything.minY, maxX: maxX, maxY: Rect.everything.maxY)
  }

  public var caretFrame: Rect {
    let x = (left + offset(of: caret) * zoom - Self.caretWidth / 2).rounded()
    let inside = x.clamped(clip.minX, clip.maxX - Self.caretWidth)
    return Rect(x: inside, y: line.minY, width: Self.caretWidth, height: line.height)
  }

  /// Text of mixed directions can have a selection in several parts.
  public func forEachSelectedPart(_ visit: (Rect) -> Void) {
    var part = Rect.null
    for index in min(anchor, caret)..<max(anchor, caret) {
      let box = characters.boxes[index]
      let frame = Rect(
        minX: (left + box.left * zoom).rounded(), minY: line.minY, maxX: (left + box.right * zoom).rounded(),
        maxY: line.maxY)
      if part.outset(by: 1).intersects(frame) {
        part = part.union(frame)
        continue
      }
      if part.intersects(line) { visit(part.intersection(line)) }
      part = frame
    }
    if part.intersects(line) { visit(part.intersection(line)) }
  }

  /// The place for the caret that is nearest to `x`, counted from the end as in `TextSelection`.
  public func place(nearest x: Double) -> Int {
    let wanted = (x - left) / zoom
    return count - ((0...count).min { abs(offset(of: $0) - wanted) < abs(offset(of: $1) - wanted) } ?? count)
  }

  /// The caret follows the character before it, which is the one that was typed last.
  private func offset(of place: Int) -> Double {
    guard count > 0 else { return characters.leftShare * width }
    return place == 0 ? characters.boxes[0].leading : characters.boxes[place - 1].trailing
  }
}
