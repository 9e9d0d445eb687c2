import Wire

/// An OpenType feature, such as `tnum`, and its setting: 0 is off, 1 is on, and more picks an alternate.
public struct FontFeature: Hashable, Sendable, CustomStringConvertible {
  public let tag: String
  public let value: Int

  /// Reads `tnum`, `-liga`, `ss01=2`, or CSS's `"ss01" 2` and `"liga" off`.
  public init(_ text: some StringProtocol) throws {
    let words = text.prefix(64).split { " =\"'".contains($0) }
    var name = words.first ?? ""
    var setting: Int? = name.hasPrefix("-") ? 0 : 1
    if name.hasPrefix("-") || name.hasPrefix("+") { name = name.dropFirst() }
    if words.count == 2 { setting = words[1] == "on" ? 1 : words[1] == "off" ? 0 : Int(words[1]) }
    guard let setting, (0...65_535).contains(setting), words.count <= 2, name.utf8.count == 4,
      name.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber) })
    else {
      throw JSON.string(String(text)).mismatch("a four-letter OpenType feature, as \"tnum\", \"-liga\" or \"salt=2\"")
    }
    (tag, value) = (String(name), setting)
  }

  public var description: String { value == 1 ? tag : value == 0 ? "-\(tag)" : "\(tag)=\(value)" }
}
