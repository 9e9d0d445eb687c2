import Geometry
import Testing
import Typography
import Wire

@Suite struct TextJSONTests {
  @Test func runsReadBackAsTheyWereRead() throws {
    #expect(try JSON(JSON.string("<b>").asTextRuns()) == "<b>")
    let styled: JSON = ["a", ["text": "b", "fontWeight": "Bold", "foregroundColor": "red", "underline": true]]
    let runs = try styled.asTextRuns()
    #expect(runs.map(\.fontWeight) == [nil, 700] && runs[1].foregroundColor == Color(1, 0, 0))
    #expect(try JSON(runs).asTextRuns() == runs)
  }

  @Test(
    arguments: [
      ["-liga", "salt=2", "tnum"], "'liga' off, \"salt\" 2, +tnum", ["tnum": true, "liga": false, "salt": 2],
    ] as [JSON])
  func featuresHaveThreeForms(json: JSON) throws {
    #expect(try JSON(json.asFontFeatures()) == ["-liga", "salt=2", "tnum"])
  }

  @Test(
    arguments: [
      ([["string": "a", "foregroundColor": "tomatto"]], "[0].foregroundColor", "did you mean \"tomato\""),
      (["a", ["fontSize": 3]], "[1].string", "missing"),
      ([["string": "a", "fontFeatures": ["tabular"]]], "[0].fontFeatures[0]", "four-letter"),
      (.array((1...200).map { ["string": "a", "fontSize": JSON($0)] }), "", "at most 128 combinations"),
      (.string(String(repeating: "x", count: 70_000)), "", "at most 65536 bytes"),
    ] as [(JSON, String, String)])
  func errorsSayWhereAndWhy(json: JSON, path: String, message: String) {
    let error = #expect(throws: RequestError.self) { try json.asTextRuns() }
    #expect(error?.pathText == path && error?.message.contains(message) == true)
  }
}
