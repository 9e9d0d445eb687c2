import Geometry
import LayerSyntax
import Platform
import Testing
import Wire

@testable import Server

/// Damages valid texts at random. `LAMINA_FUZZ_SEED` and `LAMINA_FUZZ_ROUNDS` choose which and how many.
private struct Mutator: RandomNumberGenerator {
  private static let pieces = [
    "1e308", "-1e308", "1e-320", "1e999", "nan", "inf", "-0", "99999999999999999999999", "0x10", ".", "-", "e", "%",
    "(",
    ")", "[", "]", "{", "}", ",", ":", "=", "@", "#", "/", "/*", "\\", "\\u", "\\ud800", "\"", " ", "\n", "\r", "\0",
    "é",
    "\u{FEFF}", "e\u{301}",
  ].map { Array($0.utf8) }

  private var state = environmentVariable("LAMINA_FUZZ_SEED").flatMap { UInt64($0) } ?? 1

  mutating func next() -> UInt64 {
    state = state &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
    return state ^ state >> 29
  }

  static func feed(_ samples: String..., to parse: ([UInt8]) throws -> Void) {
    var mutator = Mutator()
    var accepted = 0
    let rounds = environmentVariable("LAMINA_FUZZ_ROUNDS").flatMap { Int($0) } ?? 1500
    for round in 0..<rounds {
      var bytes = Array(samples[round % samples.count].utf8)
      for _ in 0...round % 3 { mutator.mutate(&bytes) }
      if (try? parse(bytes)) != nil { accepted += 1 }
    }
    #expect((1..<rounds).contains(accepted), "the mutations should reach both outcomes")
  }

  private mutating func mutate(_ bytes: inout [UInt8]) {
    let start = Int.random(in: 0...bytes.count, using: &self)
    let range = start..<min(bytes.count, start + Int.random(in: 0...4, using: &self))
    switch Int.random(in: 0..<8, using: &self) {
    case 0: bytes.removeSubrange(start...)
    case 1: bytes.removeSubrange(range)
    case 2: bytes.insert(contentsOf: bytes[range], at: start)
    case 3: bytes.replaceSubrange(range, with: [UInt8.random(in: 0...255, using: &self)])
    default: bytes.replaceSubrange(range, with: Self.pieces[Int.random(in: Self.pieces.indices, using: &self)])
    }
  }
}

private func text(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }

@Suite struct ParserFuzz {
  @Test func acceptedJSONSurvivesWritingAndReading() {
    Mutator.feed(#"{"a":[1,-2.5e3,true,null,{"b":"x\n\u00e9\ud83d\ude00"}],"c":{},"d":0.125}"#) { bytes in
      let json = try JSON(parsing: bytes)
      #expect((try? JSON(parsing: json.text)) == json)
      #expect((try? JSON(parsing: json.prettyText)) == json)
    }
  }

  @Test func errorsInFilesAlwaysHaveAPlace() {
    Mutator.feed("// c\n{\"a\": [1, /* d */ {\"b\": 2,},],\r\n\"e\": \"f\"}") { bytes in
      do throws(SourceError) {
        let file = try JSONFile(SourceText(name: "f", bytes: bytes))
        #expect(file.locate(RequestError(.wrongType, "", path: [.key("a"), .index(1), .key("b")])).line != nil)
      } catch {
        #expect(error.line != nil)
        throw error
      }
    }
  }

  @Test func configurationErrorsAlwaysHaveALine() {
    let sample =
      "[daemon]\nsize=8x8\nrefresh=60 # a\nscene=\"b\"\n[output A]\nmode=9x9@5\nscale=2\n[limits]\nclients=4K"
    Mutator.feed(sample) { bytes in
      do {
        #expect(try Settings(config: SourceText(name: "f", bytes: bytes)).limits.client.clients > 0)
      } catch {
        #expect((error as? SourceError)?.line != nil)
        throw error
      }
    }
  }

  @Test func acceptedBase64SurvivesEncoding() {
    Mutator.feed("TGFtaW5hPz4=") { bytes in
      let decoded = try Base64.decode(text(bytes))
      #expect((try? Base64.decode(Base64.encode(decoded))) == decoded)
    }
  }

  @Test func acceptedPathsCanBeMeasuredAndWritten() {
    Mutator.feed("M1 2L3,4h5v6C1 2 3 4 5 6s1 2 3 4Q1 2 3 4t5 6A5 6 30 1 0 9 9z", "m1.5.5-2e1 3a1 1 0 011 1Z") { bytes in
      let path = try Path(svg: text(bytes))
      _ = PathMeasure(path).place(atLengthFraction: 0.5)
      #expect(!path.svg.contains("nan") && !path.svg.contains("inf"))
    }
  }

  @Test func acceptedLottieFilesBecomeScenesThatCanBeWritten() {
    let sample = #"""
      {"fr":30,"ip":0,"op":9,"w":90,"h":60,"markers":[{"cm":"a","tm":1,"dr":2}],"layers":[{"ty":4,"ip":0,"op":8,
      "ks":{"r":{"k":[{"t":0,"s":[0],"o":{"x":0.4,"y":0},"i":{"x":0.6,"y":1}},{"t":7,"s":[90]}]},"sk":{"k":5}},
      "shapes":[{"ty":"sr","pt":{"k":5},"or":{"k":20},"ir":{"k":9}},{"ty":"rd","r":{"k":2}},
      {"ty":"tm","e":{"k":80},"o":{"k":300}},{"ty":"fl","c":{"k":[1,0,0]}},{"ty":"rp","c":{"k":2}}]}]}
      """#
    Mutator.feed(sample) { bytes in
      let scene = try LottieFile(name: "f", bytes: bytes, pixelLimit: 1).composition.sceneFile
      #expect((try? JSON(parsing: scene.text)) == scene)
    }
  }

  @Test func acceptedColoursAreInRange() {
    Mutator.feed(
      "#12ab34cd", "rgba(1, 2, 3, 0.5)", "hsl(120deg 50% 25% / 10%)", "hwb(1turn 5% 9%)", "teal", "oklch(0.6 0.2 25)",
      "color-mix(in hsl longer hue, lab(50 none 9) 30%, color-mix(in lch, red, color(rec2020 1 0 2 / 0)))"
    ) { bytes in
      let color = try Color(css: text(bytes))
      #expect(color == color.clamped)
    }
  }

  @Test func acceptedFiltersGiveColoursInRange() {
    Mutator.feed("sepia(50%) hue-rotate(1e9turn) saturate(12)", "brightness() contrast(3) invert(.2) grayscale(1)") {
      let color = try FilterFunction.list(css: text($0)).reduce(SIMD4<Float>(0.1, 0.2, 0.4, 0.5)) {
        $1.matrix.apply(toPremultiplied: $0)
      }
      #expect(all(color .>= 0) && all(color .<= 0.5))
    }
  }

  @Test func acceptedTransformsHaveNoNaN() {
    Mutator.feed("translate(1px, 2%) rotate3d(1,2,3,4deg) scale(2)", "perspective(9) skew(1rad) matrix(1,2,3,4,5,6)") {
      let transform = try RelativeTransform(css: text($0))
      #expect(transform == transform)
    }
  }
}
