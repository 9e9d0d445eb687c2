import CPango
import Typography

extension ShapedText {
  /// The box of each character of a line, in the order of the string. A ligature is shared evenly.
  func characterBoxes(in line: Line) -> [CharacterBoxes.Box] {
    let string = runs.map(\.string).joined()
    var starts: [Int] = []
    var offset = 0
    for character in string {
      starts.append(offset)
      offset += character.utf8.count
    }
    // A character can span several of pango's items, so those are gone through in the order of the string too.
    var boxes: [CharacterBoxes.Box] = []
    for (offset, box) in scalarBoxes(in: line, of: string).sorted(by: { $0.offset < $1.offset }) {
      if boxes.count < starts.count, offset >= starts[boxes.count] {
        boxes.append(box)
      } else if !boxes.isEmpty {
        boxes[boxes.count - 1].trailing = box.trailing
      }
    }
    return boxes
  }

  /// The box of each Unicode scalar, with its offset in bytes.
  private func scalarBoxes(in line: Line, of string: String) -> [(offset: Int, box: CharacterBoxes.Box)] {
    let text = string.utf8CString
    var boxes: [(offset: Int, box: CharacterBoxes.Box)] = []
    var left = 0.0
    for run in elements(of: line.pango.pointee.runs, as: PangoGlyphItem.self) {
      let item = run.pointee.item.pointee
      let isRightToLeft = !item.analysis.level.isMultiple(of: 2)
      let width = points(pango_glyph_string_get_width(run.pointee.glyphs))
      var advances = [Int32](repeating: 0, count: Int(item.num_chars))
      text.withUnsafeBufferPointer { pango_glyph_item_get_logical_widths(run, $0.baseAddress, &advances) }
      let offsets = (Int(item.offset)..<Int(item.offset + item.length)).filter {
        !UTF8.isContinuation(UInt8(bitPattern: text[$0]))
      }
      var pen = isRightToLeft ? left + width : left
      for (offset, advance) in zip(offsets, advances) {
        let next = isRightToLeft ? pen - points(advance) : pen + points(advance)
        boxes.append((offset, CharacterBoxes.Box(leading: pen, trailing: next)))
        pen = next
      }
      left += width
    }
    return boxes
  }
}
