import Geometry
import Testing

@Suite struct CSSTests {
  @Test(arguments: [
    (" Tomato ", Color(1, 99.0 / 255, 71.0 / 255)), ("transparent", .clear), ("#F03", Color(1, 0, 0.2)),
    ("#f036", Color(1, 0, 0.2, 0.4)), ("#3366cc", Color(0.2, 0.4, 0.8)), ("#3366cc99", Color(0.2, 0.4, 0.8, 0.6)),
    ("rgb(51, 102, 300)", Color(0.2, 0.4, 1)), ("RGBA(100%,0%,50%,.25)", Color(1, 0, 0.5, 0.25)),
    ("rgb(51 none 0/50%)", Color(0.2, 0, 0, 0.5)), ("hsl(210, 100%, 25%)", Color(0, 0.25, 0.5)),
    ("hsla(-0.25turn 50 50 / 0.1)", Color(0.5, 0.25, 0.75, 0.1)), ("hwb(60 20% 40%)", Color(0.6, 0.6, 0.2)),
    ("hwb(0 90% 30%)", Color(0.75, 0.75, 0.75)), ("color(srgb 0.1 20% 1 / 0.5)", Color(0.1, 0.2, 1, 0.5)),
  ])
  func readsColours(text: String, expected: Color) throws {
    let color = try Color(css: text)
    let error =
      SIMD4(color.red, color.green, color.blue, color.alpha)
      - SIMD4(expected.red, expected.green, expected.blue, expected.alpha)
    #expect((error * error).sum() < 1e-24)
  }

  @Test(arguments: [
    "", "reddish", "#12345", "#ggg", "rgb()", "rgb(1,2)", "rgb(1 2 3 4)", "rgb(1 2 3 /)", "lab(1 2)",
    "color(p3 1 1 1)",
  ])
  func refusesBadColours(text: String) {
    #expect(throws: SyntaxError.self) { try Color(css: text) }
  }

  @Test(arguments: [
    ("none", [1.0, 2, 3]), ("translate(10px) scale(2, 300%)", [12, 6, 3]), ("scale(2)translateY(1)", [2, 6, 3]),
    ("rotate(90deg)", [-2, 1, 3]), ("rotateX(0.25turn)", [1, -3, 2]), ("rotate3d(0, 5, 0, 100grad)", [3, 2, -1]),
    ("skewX(45deg)", [3, 2, 3]), ("skew(0, 45deg)", [1, 3, 3]), ("matrix(1,2,3,4,5,6)", [12, 16, 3]),
    ("perspective(8) translateZ(1)", [2, 4, 8]), ("scale3d(1,2,3) translate3d(1,1,1)", [2, 6, 12]),
    ("matrix3d(1,0,0,0, 0,1,0,0, 0,0,1,0, 7,8,9,1)", [8, 10, 12]),
  ])
  func transformsAPoint(text: String, expected: [Double]) throws {
    let moved = try RelativeTransform(css: text).matrix.apply(to: SIMD4(1, 2, 3, 1))
    #expect((0..<3).allSatisfy { abs(moved[$0] / moved.w - expected[$0]) < 1e-12 })
  }

  @Test(arguments: [
    "spin(1)", "scale(1,2,3)", "translateZ(50%)", "rotate(1", "scale(1e15) scale(1e15)", "perspective(-1)",
  ])
  func refusesBadTransforms(text: String) {
    #expect(throws: SyntaxError.self) { try RelativeTransform(css: text).matrix }
  }

  @Test func readsAnglesAndTimes() throws {
    #expect(try parseAngle("180DEG") == .pi && parseAngle("1turn") == 2 * .pi && parseAngle("2") == 2)
    #expect(try parseTime("350ms") == 0.35 && parseTime("1.5s") == 1.5)
    #expect(throws: SyntaxError("expected a time such as 250ms or 1.5s, but got \"2deg\"")) { try parseTime("2deg") }
  }

  @Test func splitsFunctionsAndWords() throws {
    let list = try CSSFunction.list(in: " Linear(0, 0.25  75% ,1) f()")
    #expect(list.map(\.name) == ["linear", "f"] && list.map(\.arguments) == [["0", "0.25  75%", "1"], []])
    #expect(CSSFunction.words(in: list[0].arguments[1]) == ["0.25", "75%"])
  }
}
