import Content
import Geometry
import Platform
import Testing
import Typography
import Wire

private func layout(_ string: String, fonts: FontLibrary = .shared, _ change: (inout TextSpec) -> Void = { _ in })
  -> TextLayout
{
  var spec = TextSpec(string)
  (spec.font, spec.fontSize) = ("DejaVu Sans Mono", 20)
  change(&spec)
  return TextLayout(spec, fonts: fonts)
}

/// DejaVu Sans Mono advances by 1233/2048 em, and its lines are 2384/2048 em high.
private func width(of characters: Int, size: Double = 20) -> Double {
  (Double(characters) * size * 1233 / 2048).rounded(.up)
}

@Suite struct TextTests {
  @Test func sizesFollowTheFontsMetrics() {
    #expect(layout("<b>&amp;").size == Size(width(of: 8), 24))
    #expect(layout("a\0b\ncd\r\ne") { $0.lineSpacing = 5 }.size == Size(width(of: 2), 82))
    #expect(layout("abc") { $0.fontSize = 1000 }.size == Size(width(of: 3, size: 1000), 1165))
    #expect(layout("").size == Size(0, 24) && layout(" ").plain == nil)
  }

  @Test func inkGrowsWithTheSquareOfTheScale() throws {
    let drawing = try #require(layout("Lamina").plain)
    #expect(abs(drawing.whole(scale: 7).ink / drawing.whole().ink - 49) < 0.7)
  }

  @Test func linesWrapAndAlignInTheBlock() throws {
    let wrapped = layout("aaa bbb c") { ($0.wrapped, $0.width, $0.alignment) = (true, width(of: 7), .right) }
    #expect(wrapped.size == Size(width(of: 7), 48))
    #expect(
      wrapped.plain?.rasterize(scale: Point(1, 1), pixels: PixelRect(x: 0, y: 26, width: 72, height: 22)).ink == 0)
    #expect(wrapped.origin(in: Rect(x: 5, y: 5, width: 100, height: 59), verticalAlignment: .center) == Point(20, 10))
  }

  @Test(arguments: [(Truncation.start, "…ghij"), (.middle, "ab…ij"), (.end, "abcd…")])
  func truncationLeavesAnEllipsis(mode: Truncation, shown: String) {
    #expect(
      layout("abcdefghij") { ($0.truncation, $0.width) = (mode, 62) }.plain?.whole() == layout(shown).plain?.whole())
  }

  @Test(arguments: [("aa bb cc dd ee", "aa bb\ncc d…"), ("aa\nbb\ncc", "aa\nbb…"), ("aa\nbb", "aa\nbb")])
  func theLastLineThatFitsIsTruncated(text: String, shown: String) {
    let cut = layout(text) { ($0.wrapped, $0.truncation, $0.width, $0.height) = (true, .end, 62, 60) }
    #expect(cut.size.height == 48 && cut.plain?.whole() == layout(shown).plain?.whole())
  }

  @Test func rightToLeftTextLeansRight() {
    let hebrew = layout("שלום") { $0.font = "DejaVu Sans" }
    #expect(hebrew.origin(in: Rect(size: Size(100, 30)), verticalAlignment: .top).x == 100 - hebrew.size.width)
  }

  @Test func colouredRunsAndEmojiAreKeptApart() throws {
    var red = TextRun("█")
    (red.foregroundColor, red.underline) = (Color(1, 0, 0), true)
    let text = layout("") { $0.runs = [TextRun("ab"), red] }
    #expect(text.plain?.whole() == layout("ab").plain?.whole())
    #expect(
      text.colored?.rasterize(scale: Point(1, 1), pixels: PixelRect(x: 30, y: 10, width: 1, height: 1)).pixels == [
        0xffff_0000
      ])

    let apple = try #require(layout("🍏").colored).whole(scale: 3)
    let middle = apple[apple.width / 2, apple.height / 2]
    #expect((60...80).contains(apple.width) && middle >> 24 == 255 && middle >> 8 & 0xff > middle & 0xff + 60)
  }

  @Test func theFarEndOfAHugeLineIsDrawn() throws {
    let line = layout(String(repeating: "I", count: 20_000)) { $0.fontSize = 1e9 }
    #expect(abs(line.size.width / width(of: 20_000, size: TextSpec.largestFontSize) - 1) < 1e-4)
    let end = PixelRect(x: Int(line.size.width / 256) - 10, y: 0, width: 20, height: 20)
    #expect(try #require(line.plain).rasterize(scale: Point(1.0 / 256, 1.0 / 256), pixels: end).ink > 20)
  }

  @Test func anEndlessWordIsWrappedWithNothingLost() {
    let column = layout(String(repeating: "w", count: 20_000)) { ($0.wrapped, $0.width) = (true, 1) }
    #expect(column.size == Size(width(of: 1), 20_000 * 24))
  }

  @Test func tabsWithoutEndBecomeSpaces() {
    let tabs = String(repeating: "\t", count: 256)
    #expect(layout(tabs + "\t\ta").size == layout(tabs + "  a").size)
    #expect(layout(tabs + "\n" + tabs + "a").size.width == layout(tabs + "a").size.width)
  }

  @Test func aStyleInTheNameIsUnderstood() {
    let bold = layout("ab") { $0.fontWeight = 700 }.plain?.whole()
    #expect(
      layout("ab") { $0.font = "DejaVuSansMono-Bold" }.plain?.whole() == bold && bold != layout("ab").plain?.whole())
  }

  @Test func aMissingFontIsReportedOnce() {
    let fonts = FontLibrary()
    let reports = Lock<[String]>([])
    fonts.onMissingFont { name in reports.withLock { $0.append(name) } }
    for font in ["Nonesuch", "serif", "Nonesuch", "Nonesuch, 'DejaVu Sans'"] {
      #expect(layout("a", fonts: fonts) { $0.font = font }.plain != nil)
    }
    #expect(reports.withLock { $0 } == ["Nonesuch"])
  }

  @Test func anUploadedFontIsUsedUntilItIsReplaced() throws {
    let fonts = FontLibrary()
    for (file, family) in [("DejaVuSerif", "DejaVu Serif"), ("DejaVuSansMono", "DejaVu Sans Mono")] {
      let bytes = try File.read("/usr/share/fonts/truetype/dejavu/\(file).ttf")
      let font = try UploadedFont(name: "brand", bytes: bytes)
      fonts.set(font, named: "brand")
      #expect(font.family == family)
      #expect(
        layout("Wig", fonts: fonts) { $0.font = "brand" }.plain?.whole()
          == layout("Wig") { $0.font = family }.plain?.whole())
      #expect(throws: RequestError.self) { try UploadedFont(name: "cut", bytes: bytes.dropLast(5000)) }
    }
  }

  @Test func manyThreadsGetTheSamePixels() async {
    let expected = layout("fi 🍏 שלום").plain?.whole()
    await withTaskGroup { group in
      for _ in 0..<16 { group.addTask { #expect(layout("fi 🍏 שלום").plain?.whole() == expected) } }
    }
  }
}
