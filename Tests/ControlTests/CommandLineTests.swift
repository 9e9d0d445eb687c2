import Testing
import Wire

@testable import Control

private func usageError(_ arguments: String...) -> String? {
  do {
    let invocation = try Invocation(arguments)
    try invocation.command.map(invocation.checkOperands)
    _ = try invocation.commitParams()
    return nil
  } catch {
    return Failure(error).status == .usage ? Failure(error).message : "\(error) is not a usage error"
  }
}

@Suite struct CommandLineTests {
  @Test func optionsMayStandAnywhere() throws {
    let invocation = try Invocation(["-s", "menu", "set", "--duration=2", "card", "opacity=0", "--json"])
    #expect(invocation.command?.name == "set")
    #expect(invocation.operands == ["card", "opacity=0"])
    #expect(invocation[.scene] == "menu" && invocation[.duration] == "2" && invocation.has(.json))
  }

  @Test func negativeNumbersAndAllAfterTwoDashesAreOperands() throws {
    #expect(try Invocation(["hit", "-5,-.5"]).operands == ["-5,-.5"])
    #expect(try Invocation(["remove", "-", "--", "--json"]).operands == ["-", "--json"])
  }

  @Test func mistakesAreExplained() {
    #expect(usageError("aply") == #"unknown command "aply"; did you mean "apply"?"#)
    #expect(usageError("set", "--sprng") == #"unknown option "--sprng"; did you mean "--spring"?"#)
    #expect(usageError("set", "card") == "PROPERTY=VALUE is missing; usage: laminactl set ID PROPERTY=VALUE...")
    #expect(usageError("get", "a", "b", "c") == #""c" is one word too many; usage: laminactl get ID [KEYPATH]"#)
    #expect(usageError("stats", "--socket") == "--socket needs a value: --socket PATH")
    #expect(usageError("stats", "--json=no") == "--json takes no value")
    #expect(usageError("set", "a", "b=1", "--spring", "--no-animation")?.contains("excludes") == true)
    #expect(usageError("set", "a", "b=1", "c=2", "d=3") == nil)
  }

  @Test func animationOptionsMakeOneAnimation() throws {
    func animation(_ options: String...) throws -> JSON? {
      try Invocation(["set"] + options).commitParams()["animation"]
    }
    #expect(try animation() == nil)
    #expect(try animation("--no-animation") == false)
    #expect(try animation("--spring") == ["type": "spring", "bounce": 0])
    #expect(try animation("--bounce", ".3", "-d", "1") == ["type": "spring", "bounce": 0.3, "duration": 1])
    #expect(
      try animation("--curve", "0,0,1,1", "--delay", "50ms") == ["timingFunction": [0, 0, 1, 1], "delay": "50ms"])
  }

  @Test(
    arguments: [
      ("opacity=.5", 0.5), ("hidden=true", true), ("opacity=null", .null), ("position=10, -2e1", [10, -20]),
      ("colors=red,rgb(0,1,2)", ["red", "rgb(0,1,2)"]), ("gestures=tap,", ["tap"]),
      ("transform=scale(1,2)", "scale(1,2)"),
      ("opacity=nan", "nan"), ("string=1,000", "1,000"), ("string=42", "42"), ("string=a=b", "a=b"), ("string=", ""),
      ("string=[1]", "[1]"), (#"string="null""#, "null"), (#"string=[{"string":"a"}]"#, [["string": "a"]]),
      ("path=M0,0L9,9", "M0,0L9,9"), ("values=[0,0],[1,1]", [[0, 0], [1, 1]]),
    ] as [(String, JSON)])
  func valuesAreReadAsTyped(word: String, expected: JSON) throws {
    #expect(try JSONObject(assignments: [word]).members.first?.value == expected)
  }

  @Test(arguments: ["opacity", "=1", #"pressed={"opacity":}"#])
  func aMalformedAssignmentIsRefused(word: String) {
    #expect(throws: Failure.self) { try JSONObject(assignments: [word]) }
  }

  @Test func anAnimationsEndsAreValuesOfItsProperty() throws {
    #expect(try JSONObject(assignments: ["to=M0,0"], animated: "path")["to"] == "M0,0")
    #expect(try JSONObject(assignments: ["to=0,0"], animated: "position")["to"] == [0, 0])
  }

  @Test func noCommandHasTwoOptionsOfOneSpelling() {
    for command in Command.all {
      let options = command.options + Option.global
      let spellings = options.map(\.name) + options.compactMap { $0.letter.map(String.init) }
      #expect(Set(spellings).count == spellings.count, "\(command.name)")
    }
  }

  @Test func completionKnowsCommandsOptionsAndChoices() {
    #expect(Completion.candidates(for: ["st"]) == ["stats", "stop"])
    #expect(Completion.candidates(for: ["--json", "apply", "--w"]) == ["--wait", "--watch"])
    #expect(Completion.candidates(for: ["touch", "t"]) == ["tap"])
    #expect(Completion.candidates(for: ["events", "rest", "ge"]) == ["gesture"])
    #expect(Completion.candidates(for: ["render", "-o", ""]) == [])
  }

  @Test func exitStatusesTellCausesApart() {
    #expect(Failure(RequestError(.noSuchLayer, "")).status.rawValue == 4)
    #expect(Failure(RequestError(.wrongType, "")).status.rawValue == 1)
    #expect(Failure(SourceError(file: "a.json", line: 2, column: 3, message: "no\n")).text == #"a.json:2:3: no\u000a"#)
  }
}
