import Testing
import Wire

private func refusal(_ bytes: [UInt8], limits: JSONLimits = JSONLimits()) -> RequestError? {
  #expect(throws: RequestError.self) { try JSON(parsing: bytes, limits: limits) }
}

@Suite struct JSONParsing {
  @Test func readsEveryKindOfValue() throws {
    let json = try JSON(parsing: #" {"a": [1, -2.5, 3e2, true, false, null], "b": {}, "c": [], "": "x"} "#)
    #expect(json == ["a": [1, -2.5, 300, true, false, .null], "b": [:], "c": [], "": "x"])
    #expect(json.object?.members.map(\.key) == ["a", "b", "c", ""])
  }

  @Test func undoesEscapes() throws {
    #expect(try JSON(parsing: #""a\"\\\/\b\f\n\r\t\u00e9\uD83D\ude00 ü""#) == "a\"\\/\u{8}\u{C}\n\r\té😀 ü")
  }

  @Test(arguments: [
    "0.1", "0.3", "123456.789012345", "0.1234567890123456789", "9007199254740993", "1.7976931348623157e308", "5e-324",
    "-0.000001", "1E+2", "123456789012345678901234567890",
  ])
  func numbersAreExact(text: String) throws {
    #expect(try JSON(parsing: text).number == Double(text))
  }

  @Test func decimalsOfEveryLengthRoundAsTheStandardLibraryDoes() throws {
    var bits: UInt64 = 1
    // The second and the third lie half way between two doubles.
    var texts = ["9999999999999999999", "4503599627370496.5", "4503599627370497.5", "0.999999999999999999"]
    for round in 0..<50_000 {
      bits = bits &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
      let digits = String(bits | 1 << 63).prefix(14 + round % 7)
      let point = round / 7 % (digits.count - 1)
      texts.append("\(point == 0 ? "0" : digits.prefix(point)).\(digits.dropFirst(point + round % 2))")
    }
    #expect(try texts.filter { try JSON(parsing: $0).number != Double($0) } == [])
  }

  @Test func similarStringsInALongDocumentStayApart() throws {
    let texts = (0..<6000).map { "a\($0 % 1500)middle\($0 % 7)é" }
    #expect(try JSON(parsing: "[\"\(texts.joined(separator: "\",\""))\"]").array?.compactMap(\.string) == texts)
  }

  @Test(arguments: [
    ("", "the text ends"), ("{", "a key"), ("[1,]", "a value"), (#"{"a":1,}"#, "a key"), ("[1 2]", "\",\" or \"]\""),
    ("01", "nothing after"), ("1.", "a digit"), ("-", "a digit"), ("1e", "a digit"), ("1e999", "too large"),
    ("NaN", "a value"), ("tru", "a value"), ("// c\n1", "a value"), ("\"a\nb\"", "closing quote"),
    (#""\x""#, "after a backslash"), (#""\u12""#, "hex digits"), (#""\ud83d""#, "surrogate"),
    (#"{"a" 1}"#, "\":\""), (#"{"a":1,"a":2}"#, "twice"), ("1\0", "nothing after"),
  ])
  func refusesWithTheCause(text: String, cause: String) {
    let error = refusal(Array(text.utf8))
    #expect(error?.reason == .parseError)
    #expect(error?.message.contains(cause) == true)
  }

  @Test func refusesBrokenUTF8() {
    #expect(refusal([0x22, 0xC3, 0x22])?.message.contains("UTF-8") == true)
    #expect(refusal([0x22, 0x5C, 0x6E, 0xFF, 0x22])?.message.contains("UTF-8") == true)
  }

  @Test(arguments: [0, 23, 24, 4999]) func findsADuplicateAmongManyKeys(index: Int) throws {
    let members = (0..<5000).map { "\"k\($0)\":0" }.joined(separator: ",")
    #expect(try JSON(parsing: "{\(members)}").object?.members.count == 5000)
    #expect(refusal(Array("{\(members),\"k\(index)\":1}".utf8))?.message.contains("\"k\(index)\"") == true)
  }

  @Test func enforcesItsLimits() throws {
    let limits = JSONLimits(jsonDepth: 2, jsonValues: 5)
    #expect(try JSON(parsing: Array("[[1],[2]]".utf8), limits: limits) == [[1], [2]])
    #expect(refusal(Array("[[[]]]".utf8), limits: limits)?.message.contains("jsonDepth") == true)
    #expect(refusal(Array("[1,2,3,4,5]".utf8), limits: limits)?.message.contains("jsonValues") == true)
    #expect(refusal(Array(repeating: 0x5B, count: 1_000_000))?.code == -32001)
  }
}

@Suite struct JSONWriting {
  @Test func compactTextIsOneLine() {
    let json: JSON = ["a": [1, 0.5, .null], "b": "x\n\"\\\u{1}é", "c": .number(.nan), "d": .number(-.infinity)]
    #expect(json.text == #"{"a":[1,0.5,null],"b":"x\n\"\\\u0001é","c":null,"d":null}"#)
  }

  @Test func prettyTextKeepsPlainListsOnALine() {
    let json: JSON = ["frame": [0, 1], "sublayers": [["id": "a"], [:]]]
    #expect(
      json.prettyText == """
        {
          "frame": [0, 1],
          "sublayers": [
            {
              "id": "a"
            },
            {}
          ]
        }
        """)
  }
}

@Suite struct JSONFiles {
  private static let text = "// é\n{\n  \"a.b\": [1, /* two */ 2,],\n  \"é\": {\"c\": true,},\n}\n"

  private static func utf16(_ text: String, bigEndian: Bool) -> [UInt8] {
    text.utf16.flatMap { unit in (bigEndian ? [8, 0] : [0, 8]).map { UInt8(truncatingIfNeeded: unit >> $0) } }
  }

  @Test(arguments: [
    Array(text.utf8), Array(("\u{FEFF}" + text).utf8), Array(text.replacing("\n", with: "\r\n").utf8),
    Array(text.replacing("\n", with: "\r").utf8), utf16("\u{FEFF}" + text, bigEndian: false),
    utf16("\u{FEFF}" + text, bigEndian: true), utf16(text, bigEndian: false), utf16(text, bigEndian: true),
  ])
  func readsFilesAsEditorsSaveThem(bytes: [UInt8]) throws {
    let file = try JSONFile(SourceText(name: "f", bytes: bytes))
    #expect(file.json == ["a.b": [1, 2], "é": ["c": true]])
    func place(_ path: PathStep...) -> String { file.locate(RequestError(.wrongType, "m", path: path)).description }
    #expect(place() == "f:2:1: m")
    #expect(place(.key("a.b"), .index(1)) == "f:3:24: a.b[1]: m")
    #expect(place(.key("é"), .key("c")) == "f:4:9: é.c: m")
    #expect(place(.key("é"), .key("missing")) == "f:4:3: é.missing: m")
  }

  @Test(arguments: [("{\n  \"a\": 1\n  \"b\": 2\n}", 3, 3), ("[1,\n /* open", 2, 2), ("[1,,]", 1, 4), ("", 1, 1)])
  func syntaxErrorsHaveTheirPlace(text: String, line: Int, column: Int) {
    let error = #expect(throws: SourceError.self) { try JSONFile(SourceText(name: "f", bytes: Array(text.utf8))) }
    #expect([error?.line, error?.column] == [line, column])
  }

  @Test func aMissingFileIsNamed() {
    let error = #expect(throws: SourceError.self) { try JSONFile(path: "/no/such.json") }
    #expect(error?.description == "/no/such.json: No such file or directory")
  }
}
