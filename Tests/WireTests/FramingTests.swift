import Testing
import Wire

extension LineBuffer {
  /// The lines that this text completes, with "!" for one past the limit.
  fileprivate mutating func feed(_ text: String) -> [String] {
    Array(text.utf8).withUnsafeBytes { append($0) }
    var lines: [String] = []
    while true {
      do {
        guard let line = try next({ String(decoding: $0, as: UTF8.self) }) else { return lines }
        lines.append(line)
      } catch {
        lines.append("!")
      }
    }
  }
}

@Suite struct Lines {
  @Test func piecesAreJoinedAndBlankLinesSkipped() {
    var buffer = LineBuffer()
    #expect(buffer.feed("on") == [])
    #expect(buffer.feed("e\n\n \r\ntwo\nthr") == ["one", "two"])
    buffer.finish()
    #expect(buffer.feed("") == ["thr"])
  }

  @Test func aLongLineIsRefusedOnceAndNotKept() {
    var buffer = LineBuffer(lineLimit: 4)
    #expect(buffer.feed("1234\n12345\n123") == ["1234", "!"])
    #expect(buffer.feed("45") == ["!"])
    #expect(buffer.feed("6789012345") == [])
    #expect(buffer.count == 0)
    #expect(buffer.feed("6\nnext\n") == ["next"])
  }

  @Test func anAbandonedLineIsNotKeptAndStillGivesItsID() throws {
    var buffer = LineBuffer()
    let cause = RequestError.limit("memoryBytes", 1, "it")
    #expect(buffer.feed(#"{"method": "asset", "params": {"id": 1, "data": "}\"]"#) == [])
    buffer.abandonLine(because: cause)
    #expect(buffer.feed(String(repeating: "x", count: 1 << 20)) == [])
    #expect(buffer.capacity < 1 << 10)
    Array((#""}, "id": "a b"}"# + "\nnext\n").utf8).withUnsafeBytes { buffer.append($0) }
    let unread = #expect(throws: UnreadMessage.self) { try buffer.next { $0.count } }
    #expect(unread?.cause == cause)
    #expect(unread?.outline.message?.json == ["method": "asset", "params": [:], "id": "a b"])
    #expect(buffer.feed("") == ["next"])
  }
}

@Suite struct ReadingCost {
  private func cost(_ text: String) -> Int { Array(text.utf8).withUnsafeBytes(JSON.readingCost) }

  @Test(arguments: ["0", "{}", "[[]]", #"{"a":1,"b":"text"}"#, #""\"[,""#])
  func coversWhatTheValuesTake(item: String) throws {
    let text = "[" + repeatElement(item, count: 1000).joined(separator: ",") + "]"
    #expect(try cost(text) >= JSON(parsing: text).footprint)
  }

  @Test func punctuationInAStringCostsOnlyItsBytes() {
    #expect(cost("\"" + String(repeating: "[,", count: 500) + "\"") == 1001)
    #expect(cost(#""unfinished\"#) > 0)
  }
}

@Suite struct Messages {
  @Test(arguments: [
    Message.request(id: 1, method: "get", params: ["id": "a"]), .event("rest", ["time": 2]), .result(id: "x", [:]),
    .failure(id: .null, RequestError(.noSuchLayer, "gone", path: [.key("ops"), .index(2), .key("position.x")])),
  ])
  func surviveTheWire(message: Message) throws {
    #expect(message.line.firstIndex(of: 0x0A) == message.line.count - 1)
    #expect(try Message(received: JSON(parsing: message.line)) == message)
  }

  @Test func anErrorHasItsCodeReasonAndPath() {
    let json = RequestError.unknown("property", "opacty", among: ["opacity"]).within(.key("ops"), .index(2)).json
    #expect(json["code"] == -32602)
    #expect(json["message"] == #"unknown property "opacty"; did you mean "opacity"?"#)
    #expect(json["data"] == ["reason": "unknownField", "path": "ops[2]", "steps": ["ops", 2]])
  }
}

@Suite struct Base64Text {
  @Test(arguments: [("", ""), ("L", "TA=="), ("La", "TGE="), ("Lam", "TGFt"), ("Lamina?>", "TGFtaW5hPz4=")])
  func encodesAndDecodes(plain: String, encoded: String) throws {
    #expect(Base64.encode(Array(plain.utf8)) == encoded)
    #expect(try Base64.decode(encoded) == Array(plain.utf8))
  }

  @Test func takesLineBreaksAndTheURLAlphabet() throws {
    #expect(try Base64.decode("-_\r\n8") == [0xFB, 0xFF])
    #expect(throws: RequestError.self) { try Base64.decode("data:image/png") }
  }
}
