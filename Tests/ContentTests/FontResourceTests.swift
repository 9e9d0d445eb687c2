import Foundation
import Geometry
import Platform
import Testing
import Typography
import Wire

@testable import Content

private func spec(font: String) -> TextSpec {
  var spec = TextSpec("Hello")
  spec.font = font
  return spec
}

private func limitDescriptors(to count: rlim_t) {
  var limit = rlimit()
  getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
  limit.rlim_cur = count
  setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
}

private func residentBytes() -> Int {
  let file = try? String(contentsOfFile: "/proc/self/statm", encoding: .utf8)
  return (file.flatMap { Int($0.split(separator: " ")[1]) } ?? 0) * Int(getpagesize())
}

/// Each runs in a process of its own, since it changes or measures the whole process.
@Suite struct FontResourceTests {
  @Test func aFontIsOpenedWhenClientsHoldEveryDescriptor() async {
    await #expect(processExitsWith: .success) {
      let fonts = FontLibrary()
      limitDescriptors(to: 64)
      var taken = (0..<64).compactMap { _ in try? FileDescriptor(opening: "/") }
      let first = try TextLayout.withinBudget(spec(font: "DejaVu Serif"), fonts: fonts)
      taken.removeAll()
      #expect(first.plain != nil && first.plain?.whole() == TextLayout(spec(font: "DejaVu Serif")).plain?.whole())
    }
  }

  @Test(arguments: [false, true])
  func aFontThatCouldNotBeOpenedWorksLater(isFirstText: Bool) async {
    await #expect(processExitsWith: .success) { [isFirstText = isFirstText as Bool] in
      let fonts = FontLibrary()
      if !isFirstText { _ = TextLayout(spec(font: "DejaVu Sans"), fonts: fonts) }
      let generation = fonts.generation
      limitDescriptors(to: 0)
      let refusal = Result { try TextLayout.withinBudget(spec(font: "DejaVu Sans Mono"), fonts: fonts) }
      limitDescriptors(to: 256)
      #expect(throws: RequestError.self) { try refusal.get() }
      #expect(fonts.generation > generation)
      let later = try TextLayout.withinBudget(spec(font: "DejaVu Sans Mono"), fonts: fonts)
      #expect(later.size == Size(109, 42) && later.plain != nil)
    }
  }

  @Test func theImagesOfEmojiAreNotAllKept() async {
    await #expect(processExitsWith: .success) {
      let emoji = (0x1f300..<0x1fa00).compactMap(Unicode.Scalar.init).filter(\.properties.isEmojiPresentation)
      let sizes = [emoji.prefix(500), emoji.dropFirst(500)].map { part in
        for character in part { _ = TextLayout(TextSpec(String(character))) }
        return residentBytes()
      }
      #expect(sizes[1] - sizes[0] < 16 << 20)
    }
  }

  @Test func replacingAFontLeaksNothing() async {
    await #expect(processExitsWith: .success) {
      let fonts = FontLibrary()
      let bytes = try File.read("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
      let sizes = try (0..<2).map { _ in
        for _ in 0..<50 {
          fonts.set(try UploadedFont(name: "brand", bytes: bytes), named: "brand")
          _ = TextLayout(spec(font: "brand"), fonts: fonts)
        }
        return residentBytes()
      }
      #expect(sizes[1] - sizes[0] < 4 << 20)
    }
  }
}
