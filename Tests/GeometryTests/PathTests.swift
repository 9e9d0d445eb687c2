import Geometry
import Testing

private let circle: String = "M100 0A100 100 0 0 1 -100 0A100 100 0 0 1 100 0Z"

private func area(_ path: Path) -> Double {
  let points = path.flattened(tolerance: 0.01)[0].points
  return abs(zip(points, points.dropFirst() + [points[0]]).reduce(0) { $0 + $1.0.cross($1.1) }) / 2
}

@Suite struct SVGPathTests {
  @Test(arguments: [
    ("", ""),
    ("m1,2 3,4 5 6", "M1 2 L4 6 L9 12"),
    ("M.5.5-1-2e1H7v+2", "M0.5 0.5 L-1 -20 L7 -20 L7 -18"),
    ("M1 1h2z l0 3zz m1 1", "M1 1 L3 1 Z M1 1 L1 4 Z M2 2"),
    ("M0 0c1 1 2 1 3 0s2 -1 3 0", "M0 0 C1 1 2 1 3 0 C4 -1 5 -1 6 0"),
    ("M0 0L1 0S2 2 3 3", "M0 0 L1 0 C1 0 2 2 3 3"),
    ("M0 0Q3 3 6 0t6 0", "M0 0 C2 2 4 2 6 0 C8 -2 10 -2 12 0"),
    ("M0 0A0 5 0 0 0 4 4a5 5 0 0 0 0 0", "M0 0 L4 4"),
  ])
  func readsTheGrammar(text: String, normal: String) throws {
    #expect(try Path(svg: text).svg == normal)
  }

  @Test(arguments: [
    ("L1 1", "begin with M at offset 0"), ("M1 1L2", "a number at offset 6, but got the end"),
    ("M1 1 X", "path command"), ("M0 0A1 1 0 2 0 1 1", "flag (0 or 1) at offset 11"), ("M0 0Z 4", "offset 6"),
    ("M1e999 0", "within"), ("M0 0A1e300 1e300 0 1 1 1 1 L1e10 0", "within"), ("M0 0A5 5 1e999 0 0 1 1é", "offset"),
    ("M0 0" + String(repeating: "h1", count: 100_000), "at most 100000 segments"),
  ])
  func saysWhatIsWrong(text: String, message: String) {
    #expect(#expect(throws: SyntaxError.self) { try Path(svg: text) }?.message.contains(message) == true)
  }

  @Test func writesWhatReadsBackExactly() throws {
    let path = try Path(svg: "M0.1 1e-7a30 17 25 1040 3q1 1 2 7z")
    #expect(try Path(svg: path.svg) == path)
  }

  @Test(arguments: [("0 0", 0.25, 0.0), ("0 1", 0.25, 10), ("1 0", 0.75, 10), ("1 1", 0.75, 0)])
  func arcFlagsPickOneOfFourArcs(flags: String, turns: Double, centre: Double) throws {
    let measure = PathMeasure(try Path(svg: "M0 10A10 10 0 \(flags) 10 0"))
    #expect(abs(measure.length - turns * 20 * .pi) < 0.02)
    #expect(abs((measure.place(atLengthFraction: 0.4).point - Point(centre, centre)).length - 10) < 0.005)
  }

  @Test func smallRadiiGrowAndTiltTurnsTheEllipse() throws {
    let bounds = try Path(svg: "M0 0A2 1 90 0 1 0 40").bounds
    #expect(abs(bounds.maxX - 10) < 1e-6 && abs(bounds.minX) < 1e-6 && abs(bounds.height - 40) < 1e-6)
  }
}

@Suite struct PathGeometryTests {
  @Test func boundsTouchTheCurveAndSkipLoneMoves() throws {
    #expect(try Path(svg: "M0 0C0 40 30 40 30 0M99 99").bounds == Rect(x: 0, y: 0, width: 30, height: 30))
    #expect(Path().bounds.isEmpty)
  }

  @Test func flatteningKeepsItsTolerance() throws {
    let line = try Path(svg: circle).flattened(tolerance: 0.5)[0]
    #expect(line.isClosed && line.points.first != line.points.last && line.points.count < 50)
    #expect(zip(line.points, line.points.dropFirst()).allSatisfy { (($0 + $1) / 2).length > 99.5 })
  }

  @Test func containmentFollowsTheFillRule() throws {
    let path = try Path(svg: circle + "M-10 -10h20v20h-20z")
    #expect(path.contains(.zero) && !path.contains(.zero, rule: .evenOdd))
    #expect(path.contains(Point(70, 70)) && !path.contains(Point(72, 72)) && !path.contains(Point(-200, 0)))
  }

  @Test func trimmingGoesByLengthAcrossSubpaths() throws {
    let path = try Path(svg: "M0 0h10v10h-10z M50 0h40")
    #expect(path.trimmed(from: 0.0625, to: 0.25).svg == "M5 0 L10 0 L10 10")
    #expect(path.trimmed(from: 0, to: 0.75).svg == "M0 0 L10 0 L10 10 L0 10 Z M50 0 L70 0")
    #expect(path.trimmed(from: 0.5, to: 2).svg == "M50 0 L90 0")
    #expect(path.trimmed(from: 0.6, to: 0.6) == Path())
  }

  @Test func partsOverlapAtEveryJoin() throws {
    #expect(
      try Path(svg: "M0 0H1V1H2V2z").parts(ofAtMost: 3).map(\.svg) == [
        "M0 0 L1 0 L1 1 L2 1", "M1 1 L2 1 L2 2 L0 0", "M2 2 L0 0 L1 0",
      ])
  }

  @Test func placesGoByLengthOrBySegment() throws {
    let measure = PathMeasure(try Path(svg: "M0 0h30M30 5v10"))
    #expect(measure.length == 40 && measure.segmentCount == 2)
    #expect(measure.place(atLengthFraction: 0.5) == (Point(20, 0), Point(1, 0)))
    #expect(measure.place(atSegmentFraction: 0.75) == (Point(30, 10), Point(0, 1)))
    #expect(measure.place(atLengthFraction: .nan).point == .zero)
    #expect(PathMeasure(try Path(svg: "M3 4")).place(atLengthFraction: 0.5).point == Point(3, 4))
    #expect(PathMeasure(try Path(svg: circle)).segmentCount == 4)
  }

  @Test func anUnevenCurveIsTravelledEvenly() throws {
    let measure = PathMeasure(try Path(svg: "M0 0C0 0 0 0 0 90"))
    #expect(abs(measure.place(atLengthFraction: 0.3).point.y - 27) < 1e-6)
    #expect(measure.place(atLengthFraction: 0).tangent == Point(0, 1))
  }
}

@Suite struct PathMorphTests {
  @Test func likePathsMovePointByPoint() throws {
    let morph = try PathMorph(from: Path(svg: "M0 0L10 0L10 10Z"), to: Path(svg: "M2 2L30 0L10 20Z"))
    #expect(morph.path(at: 0.5).svg == "M1 1 L20 0 L10 15 Z")
  }

  @Test(arguments: ["M-100 -100h200v200h-200z", "M-100 100h200v-200h-200z"])
  func aSquareBecomesACircleWithoutTwisting(square: String) throws {
    let (from, to) = try (Path(svg: square), Path(svg: circle))
    let morph = PathMorph(from: from, to: to)
    #expect(morph.path(at: 0) == from && morph.path(at: 1) == to)
    #expect(abs(area(morph.path(at: 1e-9)) - 40_000) < 1 && abs(area(morph.path(at: 1 - 1e-9)) - area(to)) < 5)
    #expect((33_000...38_000).contains(area(morph.path(at: 0.5))))
  }

  @Test func aSubpathWithNoPartnerGrowsFromItsCentre() throws {
    #expect(try PathMorph(from: Path(), to: Path(svg: "M0 0h8v8h-8z")).path(at: 0.5).svg == "M2 2 L6 2 L6 6 L2 6 Z")
  }

  @Test func degeneratePathsGiveFinitePoints() throws {
    let paths = try ["", "M1 1", "M1 1Z", "M1 1L1 1L1 1", "M1 1L1 1Z", "M0 0h5", circle].map(Path.init(svg:))
    for from in paths {
      for to in paths {
        let middle = PathMorph(from: from, to: to).path(at: 0.5)
        #expect(PathMeasure(middle.trimmed(from: 0.2, to: 0.7)).length.isFinite)
      }
    }
  }
}
