/// The text of a field with its selection, and the rules for editing them. A character is a grapheme cluster.
public struct FieldText: Sendable {
  /// The most UTF-8 that typing puts into a field.
  public static let mostBytes: Int = 16_384

  private var characters: [Character]
  /// These two are counted from the start.
  private var anchor: Int = 0
  private var caret: Int = 0
  private var scroll: Double = 0
  private let maximumLength: Int
  /// The words of a secure text must not show in how the caret moves.
  private let isOneWord: Bool
  private let isRightToLeft: Bool

  /// A `maximumLength` of 0 is none.
  public init(_ text: String, selection: TextSelection, maximumLength: Int, isSecure: Bool, isRightToLeft: Bool) {
    characters = Array(Self.singleLine(text))
    self.maximumLength = maximumLength > 0 ? maximumLength : .max
    isOneWord = isSecure
    self.isRightToLeft = isRightToLeft
    select(selection)
  }

  public var string: String { String(characters) }

  public var selection: TextSelection {
    TextSelection(anchor: characters.count - anchor, caret: characters.count - caret, scroll: scroll)
  }

  /// Turns line breaks and tabs into spaces, and drops other control characters.
  public static func singleLine(_ text: String) -> String {
    guard text.unicodeScalars.contains(where: { $0.isControl || $0 == "\u{2028}" || $0 == "\u{2029}" }) else {
      return text
    }
    let spaced = String(text.map { $0.isNewline || $0 == "\t" ? " " : $0 })
    return String(spaced.unicodeScalars.filter { !$0.isControl })
  }

  public mutating func perform(_ edit: FieldEdit) {
    switch edit {
    case .insert(let text): insert(Self.singleLine(text))
    case .delete(let direction, let unit):
      if anchor == caret { caret = place(after: unit, isForward: isForward(direction)) }
      insert("")
    case .move(let direction, let unit, let extendsSelection):
      if unit == .character, !extendsSelection, anchor != caret {
        caret = isForward(direction) ? selected.upperBound : selected.lowerBound
      } else {
        caret = place(after: unit, isForward: isForward(direction))
      }
      if !extendsSelection { anchor = caret }
    case .select(let selection): select(selection)
    case .selectWord:
      anchor = skip(from: caret, isForward: false, while: isInWord)
      caret = skip(from: caret, isForward: true, while: isInWord)
    case .selectAll:
      anchor = 0
      caret = characters.count
    case .submit: break
    }
  }

  private var selected: Range<Int> { min(anchor, caret)..<max(anchor, caret) }

  private mutating func select(_ selection: TextSelection) {
    anchor = characters.count - min(max(selection.anchor, 0), characters.count)
    caret = characters.count - min(max(selection.caret, 0), characters.count)
    scroll = selection.scroll
  }

  /// Replaces the selection with as much as fits. An accent joins the letter before it, and so takes no room.
  private mutating func insert(_ text: String) {
    let before = String(characters[..<selected.lowerBound])
    let after = characters[selected.upperBound...]
    let tail = String(after)
    let room = max(Self.mostBytes - tail.utf8.count, before.utf8.count)
    var head: [Character] = []
    var bytes = 0
    for character in (before + text).prefix(max(maximumLength - after.count, selected.lowerBound)) {
      bytes += character.utf8.count
      if bytes > room { break }
      head.append(character)
    }
    if head.count < selected.lowerBound { head = Array(before) }
    characters = Array(String(head) + tail)
    caret = min(head.count, characters.count)
    anchor = caret
  }

  private func isForward(_ direction: FieldEdit.Direction) -> Bool {
    switch direction {
    case .backward: false
    case .forward: true
    case .left: isRightToLeft
    case .right: !isRightToLeft
    }
  }

  private func place(after unit: FieldEdit.Unit, isForward: Bool) -> Int {
    switch unit {
    case .character: return isForward ? min(caret + 1, characters.count) : max(caret - 1, 0)
    case .line: return isForward ? characters.count : 0
    case .word:
      let word = skip(from: caret, isForward: isForward) { !isInWord($0) }
      return skip(from: word, isForward: isForward, while: isInWord)
    }
  }

  private func skip(from place: Int, isForward: Bool, while matches: (Character) -> Bool) -> Int {
    isForward
      ? characters[place...].firstIndex { !matches($0) } ?? characters.count
      : characters[..<place].lastIndex { !matches($0) }.map { $0 + 1 } ?? 0
  }

  private func isInWord(_ character: Character) -> Bool {
    isOneWord || character.isLetter || character.isNumber || character == "_"
  }
}

extension Unicode.Scalar {
  /// The general category Cc, which is far quicker to test by its two ranges.
  public var isControl: Bool { value < 0x20 || (0x7F...0x9F).contains(value) }
}
