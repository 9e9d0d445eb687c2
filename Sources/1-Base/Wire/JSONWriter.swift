extension JSON {
  /// Compact, on one line.
  public var text: String { text(indent: nil) }

  /// Indented, with lists of plain values on one line.
  public var prettyText: String { text(indent: 0) }

  /// Appends the compact form. A number that is not finite is written as null.
  public func write(to output: inout [UInt8]) { write(to: &output, indent: nil) }

  private func text(indent: Int?) -> String {
    var output: [UInt8] = []
    write(to: &output, indent: indent)
    return String(decoding: output, as: UTF8.self)
  }

  private var isContainer: Bool { array != nil || object != nil }

  private func write(to output: inout [UInt8], indent: Int?) {
    switch self {
    case .null: output += "null".utf8
    case .bool(let value): output += (value ? "true" : "false").utf8
    case .number(let value): output += (value.isFinite ? value.shortText : "null").utf8
    case .string(let value): output.append(quoting: value)
    case .array(let items):
      let inner = indent != nil && items.contains(where: \.isContainer) ? indent.map { $0 + 1 } : nil
      output.append(UInt8(ascii: "["))
      for index in items.indices {
        if index > 0 { output += (indent != nil && inner == nil ? ", " : ",").utf8 }
        output.startLine(inner)
        items[index].write(to: &output, indent: inner)
      }
      if inner != nil { output.startLine(indent) }
      output.append(UInt8(ascii: "]"))
    case .object(let object):
      let inner = indent.map { $0 + 1 }
      output.append(UInt8(ascii: "{"))
      for (index, member) in object.members.enumerated() {
        if index > 0 { output.append(UInt8(ascii: ",")) }
        output.startLine(inner)
        output.append(quoting: member.key)
        output += (indent == nil ? ":" : ": ").utf8
        member.value.write(to: &output, indent: inner)
      }
      if !object.members.isEmpty { output.startLine(indent) }
      output.append(UInt8(ascii: "}"))
    }
  }
}

extension [UInt8] {
  fileprivate mutating func startLine(_ indent: Int?) {
    guard let indent else { return }
    append(0x0A)
    self += repeatElement(0x20, count: 2 * indent)
  }

  fileprivate mutating func append(quoting string: String) {
    var string = string
    append(UInt8(ascii: "\""))
    string.withUTF8 { bytes in
      var start = 0
      for index in bytes.indices {
        let byte = bytes[index]
        guard byte < 0x20 || byte == 0x7F || byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") else { continue }
        self += UnsafeBufferPointer(rebasing: bytes[start..<index])
        append(escaping: byte)
        start = index + 1
      }
      self += UnsafeBufferPointer(rebasing: bytes[start...])
    }
    append(UInt8(ascii: "\""))
  }

  private mutating func append(escaping byte: UInt8) {
    append(UInt8(ascii: "\\"))
    switch Unicode.Scalar(byte) {
    case "\"", "\\": append(byte)
    case "\n": append(UInt8(ascii: "n"))
    case "\r": append(UInt8(ascii: "r"))
    case "\t": append(UInt8(ascii: "t"))
    default: self += ((byte < 16 ? "u000" : "u00") + String(byte, radix: 16)).utf8
    }
  }
}
