import LaminaClient
import Wire

/// Something that is wrong with the machine, or may be, and what to do about it.
struct Finding: Equatable {
  enum Level: String, CaseIterable {
    /// It keeps a screen black.
    case problem
    /// The screen works, but not as well as it could.
    case warning
    case note
  }

  let level: Level
  let cause: String
  let remedy: String

  init(_ level: Level, _ cause: String, remedy: String) {
    self.level = level
    self.cause = cause
    self.remedy = remedy
  }

  var json: JSON { ["level": level.rawValue.json, "cause": cause.json, "remedy": remedy.json] }
}

extension [Finding] {
  /// The gravest first.
  var text: String {
    let sorted = Finding.Level.allCases.flatMap { level in filter { $0.level == level } }
    let lines = sorted.flatMap { ["\($0.level.rawValue): \($0.cause)".printable, "  \($0.remedy)".printable] }
    let verdict = contains { $0.level == .problem } ? [] : ["No problem was found."]
    return (lines + verdict).joined(separator: "\n")
  }
}
