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

private func limitDescriptors(to count: rlim_t) async throws {
  // Dispatch opens descriptors as it starts its threads, and traps if it cannot. A sleep lets it finish that.
  try await Task.sleep(for: .milliseconds(100))
  setDescriptorLimit(count)
}

private func setDescriptorLimit(_ count: rlim_t) {
  var limit = rlimit()
  getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
  limit.rlim_cur = count
  setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
}

private func recoverFromLackOfDescriptors(isFirstText: Bool) async throws {
  let fonts = FontLibrary()
  if !isFirstText { _ = TextLayout(spec(font: "DejaVu Sans"), fonts: fonts) }
  let generation = fonts.generation
  try await limitDescriptors(to: 0)
  let refusal = Result { try TextLayout.withinBudget(spec(font: "DejaVu Sans Mono"), fonts: fonts) }
  setDescriptorLimit(256)
  #expect(throws: RequestError.self) { try refusal.get() }
  #expect(fonts.generation > generation)
  let later = try TextLayout.withinBudget(spec(font: "DejaVu Sans Mono"), fonts: fonts)
  #expect(later.size == Size(109, 42) && later.plain != nil)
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
      try await limitDescriptors(to: 64)
      var taken = (0..<64).compactMap { _ in try? FileDescriptor(opening: "/") }
      let first = try TextLayout.withinBudget(spec(font: "DejaVu Serif"), fonts: fonts)
      taken.removeAll()
      #expect(first.plain != nil && first.plain?.whole() == TextLayout(spec(font: "DejaVu Serif")).plain?.whole())
    }
  }

  @Test func aFontThatCouldNotBeOpenedWorksLater() async {
    await #expect(processExitsWith: .success) { try await recoverFromLackOfDescriptors(isFirstText: false) }
    await #expect(processExitsWith: .success) { try await recoverFromLackOfDescriptors(isFirstText: true) }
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
