import Content
import Geometry
import Testing

private func stroke(_ svg: String, _ stroke: ShapeSpec.Stroke) throws -> ShapeDrawing {
  ShapeDrawing(ShapeSpec(path: try Path(svg: svg), style: .stroke(stroke)))
}

private func fill(_ svg: String, _ rule: FillRule = .nonZero) throws -> ShapeDrawing {
  ShapeDrawing(ShapeSpec(path: try Path(svg: svg), style: .fill(rule)))
}

@Suite struct ShapeTests {
  let window: PixelRect = PixelRect(width: 40, height: 40)

  @Test func fillsCoverTheirArea() throws {
    let nested = "M0 0h10v10h-10zM2 2h5v5h-5z"
    #expect(try fill(nested).whole(scale: 2).ink == 400)
    #expect(try fill(nested, .evenOdd).whole(scale: 2).ink == 300)
    #expect(try fill(nested).rasterize(scale: Point(3, 1), pixels: window).ink == 300)
  }

  @Test(arguments: [
    (ShapeSpec.Stroke(width: 4), 160.0), (.init(width: 4, cap: .square), 176), (.init(width: 4, cap: .round), 172.57),
    (.init(width: 4, start: 0.25, end: 0.5), 40), (.init(width: 4, dashes: [6, 10]), 72),
    (.init(width: 4, dashes: [6, 10], phase: -6), 56), (.init(width: 4, dashes: [0, 0]), 160),
    (.init(width: 4, dashes: [1e-9, 3e-9]), 40), (.init(width: 0), 0),
  ])
  func strokesCoverTheirArea(style: ShapeSpec.Stroke, area: Double) throws {
    #expect(abs(try stroke("M0 0h40", style).whole().ink - area) < 0.5)
  }

  @Test func theExtentHoldsMitersAndLittleMore() throws {
    let drawing = try stroke("M0 0L20 5L0 10", .init(width: 4))
    #expect(abs(drawing.extent.maxX - (20 + 2 * (17.0).squareRoot())) < 1e-9 && drawing.extent.minY == -2)
    let roomy = drawing.rasterize(scale: Point(1, 1), pixels: window.outset(by: 20))
    #expect(abs(roomy.ink - drawing.whole().ink) < 0.05)
  }

  @Test func windowsJoinWithoutASeam() throws {
    let drawing = try stroke("M3 3C60 0 -20 40 37 33", .init(width: 3, dashes: [5, 2]))
    let part = drawing.rasterize(scale: Point(1, 1), pixels: PixelRect(x: 17, y: 11, width: 23, height: 29))
    // cairo rounds an edge where the window cuts it, by up to one of its 15 sample rows.
    #expect(
      part.ink > 20 && part.difference(from: drawing.rasterize(scale: Point(1, 1), pixels: window), x: 17, y: 11) <= 17)
  }

  @Test func aScribbleIsDrawnWhole() throws {
    let scribble = "M0 0" + String(repeating: "h30h-30", count: 1000) + "v20"
    #expect(abs(try stroke(scribble, .init(width: 2, join: .bevel)).whole().ink - 99.5) < 0.6)
  }

  @Test func coordinatesBeyondFixedPointAreDrawnRight() throws {
    #expect(abs(try fill("M-1e9 -1e9L1e9 1e9H-1e9z").rasterize(scale: Point(1, 1), pixels: window).ink - 800) < 2)
    #expect(try stroke("M-1e9 9H1e9", .init(width: 2)).rasterize(scale: Point(5, 2), pixels: window).ink == 160)
    let dashed = try stroke("M-1e5 -1e5L1e5 1e5", .init(width: 2, dashes: [10, 10]))
    #expect((40...70).contains(dashed.rasterize(scale: Point(5, 5), pixels: window.outset(by: 80)).ink / 25))
    let wide = try stroke("M0 0h1v1", .init(width: 1e15, cap: .round, join: .round))
    #expect(wide.rasterize(scale: Point(1, 1), pixels: window).ink == 1600)
  }

  @Test(arguments: [0, -1, .nan, .infinity, 1e-300, 1e300] as [Double])
  func absurdScalesDrawNothing(scale: Double) throws {
    #expect(try stroke("M1 1h9", .init()).rasterize(scale: Point(scale, scale), pixels: window).ink == 0)
  }
}
