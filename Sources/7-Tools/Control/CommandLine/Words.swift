import Wire

extension JSON {
  /// Properties whose values are text even if they look like a number or have commas in them.
  private static let textKeys: Set<String> = [
    "string", "font", "contents", "path", "shadowPath", "id", "item", "output", "placeholder", "hitPath",
  ]

  /// A value as people type it: JSON, a list with commas and no brackets, or else a string. `key` is the property
  /// that it is for.
  init(word: String, for key: String = "") {
    let parsed = try? JSON(parsing: word)
    if Self.textKeys.contains(key) {
      let isStyledText = parsed?.array?.contains { $0.object != nil } == true
      self =
        parsed.flatMap { $0.isNull || $0.string != nil || isStyledText || $0["var"] != nil ? $0 : nil } ?? .string(word)
    } else if let parsed {
      self = parsed
    } else if word.allSatisfy("+-.0123456789".contains), let number = Double(word) {
      self = .number(number)
    } else if case let parts = Self.splitAtCommas(word), parts.count > 1 {
      self = .array(parts.filter { !$0.isEmpty }.map { JSON(word: $0) })
    } else {
      self = .string(word)
    }
  }

  /// Commas inside brackets, as in `rgb(1,2,3)`, do not count.
  private static func splitAtCommas(_ word: String) -> [String] {
    var parts = [""]
    var depth = 0
    for character in word {
      if "([{".contains(character) { depth += 1 } else if ")]}".contains(character) { depth -= 1 }
      if character == ",", depth == 0 {
        parts.append("")
      } else if character != " " || parts.last != "" {
        parts[parts.count - 1].append(character)
      }
    }
    return parts
  }
}

extension JSONObject {
  /// From `KEY=VALUE` words. An animation's `from` and `to` are read as values of `animated`.
  init(assignments: some Sequence<String>, animated: String? = nil) throws {
    self.init()
    for word in assignments {
      guard let equals = word.firstIndex(of: "="), equals != word.startIndex else {
        throw Failure.usage("expected KEY=VALUE, but got \(word.quoted)")
      }
      let key = String(word[..<equals])
      let value = String(word[equals...].dropFirst())
      if value.hasPrefix("{") || value.hasPrefix("["), case .string = JSON(word: value), key != "string" {
        do { _ = try JSON(parsing: value) } catch { throw Failure.usage("\(key): \(error)") }
      }
      self[key] = JSON(word: value, for: key == "from" || key == "to" ? animated ?? key : key)
    }
  }
}
