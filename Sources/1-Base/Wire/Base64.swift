public enum Base64 {
  private static let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)
  private static let ignored: UInt8 = 64
  private static let invalid: UInt8 = 65
  private static let values: [UInt8] = {
    var table = [UInt8](repeating: invalid, count: 256)
    for (value, letter) in alphabet.enumerated() { table[Int(letter)] = UInt8(value) }
    table[Int(UInt8(ascii: "-"))] = 62
    table[Int(UInt8(ascii: "_"))] = 63
    for letter in " \t\r\n=".utf8 { table[Int(letter)] = ignored }
    return table
  }()

  public static func encode(_ bytes: [UInt8]) -> String {
    let alphabet = alphabet
    return String(unsafeUninitializedCapacity: (bytes.count + 2) / 3 * 4) { text in
      var length = 0
      for start in stride(from: 0, to: bytes.count, by: 3) {
        let taken = min(3, bytes.count - start)
        var group = 0
        for index in 0..<3 { group = group << 8 | (index < taken ? Int(bytes[start + index]) : 0) }
        for index in 0..<4 {
          text[length + index] = index <= taken ? alphabet[group >> (18 - 6 * index) & 63] : UInt8(ascii: "=")
        }
        length += 4
      }
      return length
    }
  }

  /// Takes the URL alphabet too, with or without padding and line breaks.
  public static func decode(_ text: String) throws -> [UInt8] {
    var text = text
    let values = values
    return try text.withUTF8 { letters in
      try [UInt8](unsafeUninitializedCapacity: letters.count / 4 * 3 + 3) { bytes, count in
        var group: UInt32 = 0
        var bits: UInt32 = 0
        var length = 0
        for index in letters.indices {
          let value = values[Int(letters[index])]
          if value == ignored { continue }
          guard value != invalid else {
            throw RequestError(.invalidValue, "this is not base64: character \(index + 1) is outside its alphabet")
          }
          group = group &<< 6 | UInt32(value)
          bits += 6
          if bits >= 8 {
            bits -= 8
            bytes[length] = UInt8(truncatingIfNeeded: group &>> bits)
            length += 1
          }
        }
        count = length
      }
    }
  }
}
