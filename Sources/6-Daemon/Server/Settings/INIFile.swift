import Wire

/// Sections of `key = value` lines. `#` and `;` start a comment at the start of a line or after a space.
struct INIFile {
  struct Entry {
    var key: String
    var value: String
    var line: Int
  }

  struct Section {
    var title: String
    var line: Int
    var entries: [Entry] = []
  }

  private(set) var sections: [Section] = []

  init(_ source: SourceText) throws(SourceError) {
    for (index, bytes) in source.bytes.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated() {
      do {
        try read(bytes, line: index + 1)
      } catch {
        throw SourceError(file: source.name, line: index + 1, message: error.description)
      }
    }
  }

  private mutating func read(_ bytes: ArraySlice<UInt8>, line: Int) throws(Failure) {
    // A comment may be in any encoding.
    let text = Self.withoutComment(String(decoding: bytes, as: UTF8.self)).trimmed
    if text.isEmpty { return }
    guard !text.unicodeScalars.contains(where: { $0 == "\u{FFFD}" || $0 == "\0" }) else {
      throw Failure("this line is not valid text; save the file as UTF-8")
    }
    if text.first == "[" {
      guard text.last == "]" else { throw Failure("expected \"]\" at the end of the section's name") }
      return sections.append(Section(title: text.dropFirst().dropLast().trimmed, line: line))
    }
    guard let equals = text.firstIndex(of: "=") else {
      throw Failure("expected \"key = value\" or \"[section]\", but got \(text.quoted)")
    }
    let key = text[..<equals].trimmed
    guard !sections.isEmpty else { throw Failure("\(key.quoted) must come after a section, such as [daemon]") }
    let value = text[equals...].dropFirst().trimmed.unquoted
    sections[sections.count - 1].entries.append(Entry(key: key, value: value, line: line))
  }

  private static func withoutComment(_ line: String) -> Substring {
    var isQuoted = false
    var followsSpace = true
    return line.prefix { character in
      defer { followsSpace = character.isWhitespace }
      if character == "\"" { isQuoted.toggle() }
      return isQuoted || !followsSpace || (character != "#" && character != ";")
    }
  }
}

extension StringProtocol {
  var trimmed: String {
    let start = drop(while: \.isWhitespace)
    return String(start.dropLast(start.reversed().prefix(while: \.isWhitespace).count))
  }

  var unquoted: String {
    count >= 2 && first == last && (first == "\"" || first == "'") ? String(dropFirst().dropLast()) : String(self)
  }
}
