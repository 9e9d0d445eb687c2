import Foundation
import Geometry
import Memory
import Platform
import Testing
import Typography
import Wire

@testable import Content

private let serif: String = "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"
/// Its preview takes 4 MB, which is enough to be refused.
private let photo: Bitmap = .ramps(width: 1000, height: 1000)
private let photoFile: [UInt8] = Encode.jpeg(photo)

private func isOverLimit(_ body: () throws -> some Any) -> Bool {
  let error = #expect(throws: RequestError.self) { _ = try body() }
  return error?.code == -32001 && error?.message.contains("memoryBytes") == true
}

@Suite struct BudgetTests {
  let budget: MemoryBudget = MemoryBudget(limit: 64 << 20)
  let cache: LevelCache

  init() { cache = LevelCache(budget: budget) }

  private func picture(_ bytes: [UInt8], sizes: MipChain.Sizes = .init()) throws -> Picture {
    try Picture(name: "p", bytes: bytes, pixelLimit: .max, cache: cache, sizes: sizes)
  }

  /// Fails to reserve everything, which empties the caches.
  private func emptyCaches() { _ = try? budget.reserve(budget.limit, .request, for: "") }

  @Test func aPictureHoldsItsFileAndGivesUpItsPixels() throws {
    var held: Picture? = try picture(photoFile)
    #expect(budget.used > photoFile.count + photo.byteCount)
    emptyCaches()
    #expect((photoFile.count..<photoFile.count + 20_000).contains(budget.used))
    #expect(held?.whole().width == 1000)
    held = nil
    #expect(budget.used == 0)
  }

  @Test func whatTheLibrariesAllocateIsReserved() throws {
    budget.limit = 6 << 20
    _ = try picture(photoFile)
    #expect(isOverLimit { try picture(Encode.jpeg(photo, isProgressive: true)) })
    #expect(isOverLimit { try picture(Encode.webP(Bitmap(width: 1000, height: 1000), isLossless: true)) })
    #expect(budget.used == 0)
  }

  @Test func whatTheSystemWouldRefuseIsRefusedWithoutATrap() async {
    await #expect(processExitsWith: .success) {
      let file = Encode.jpeg(Bitmap(width: 1500, height: 1500))
      let status = try String(contentsOfFile: "/proc/self/status", encoding: .utf8)
      let kibibytes = try #require(status.firstMatch(of: /VmData:\s*(\d+)/).flatMap { rlim_t($0.1) })
      var limit = rlimit(rlim_cur: kibibytes << 10 + 2 << 20, rlim_max: .max)
      setrlimit(__rlimit_resource_t(RLIMIT_DATA.rawValue), &limit)
      let error = #expect(throws: RequestError.self) { try Picture(name: "p", bytes: file, pixelLimit: .max) }
      #expect(error?.code == -32001)
    }
  }

  @Test func aPictureWhoseTilesCouldNeverBeDecodedIsRefused() {
    budget.limit = 3 << 20
    #expect(isOverLimit { try picture(photoFile, sizes: .init(preview: 20_000)) })
  }

  @Test(arguments: [300_000, 2_500_000])
  func withoutRoomAWindowIsEnlargedFromASmallerLevel(previewPixels: Int) throws {
    let picture = try picture(photoFile, sizes: .init(preview: previewPixels))
    let everything = budget.charge(budget.limit)
    if previewPixels > photo.pixels.count { emptyCaches() }
    let window = PixelRect(x: 100, y: 100, width: 800, height: 700)
    let corner = picture.rasterize(scale: Point(1, 1), pixels: window).cropped(to: PixelRect(width: 200, height: 50))
    #expect(corner.difference(from: photo, x: 100, y: 100) < 10)
    #expect(budget.used - everything.bytes < 2 << 20)
  }

  @Test func aFileIsReservedBeforeItIsReadAndForgottenWhenMemoryIsShort() throws {
    let folder = NSTemporaryDirectory() + "/lamina-budget-\(UUID())"
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(atPath: folder) }
    try File.writeAtomically(photoFile, to: "\(folder)/photo")
    try File.writeAtomically([], to: "\(folder)/zeros")
    truncate("\(folder)/zeros", 100 << 20)
    let store = AssetStore(folders: [folder], pixelLimit: .max, fonts: FontLibrary(budget: budget), cache: cache)
    guard case .unloaded(_, let loadZeros) = store.picture(named: "zeros"),
      case .unloaded(.upload, let loadPhoto) = store.picture(named: "photo")
    else { throw CancellationError() }
    #expect(isOverLimit { try loadZeros().get() })
    _ = try loadPhoto().get()
    #expect(budget.used > photoFile.count)
    emptyCaches()
    #expect(budget.used == 0)
  }

  @Test func textIsRefusedOnceLayoutsFillTheBudget() throws {
    budget.limit = 4 << 20
    let fonts = FontLibrary(budget: budget)
    #expect(isOverLimit { try TextLayout.withinBudget(TextSpec(String(repeating: "a", count: 60_000)), fonts: fonts) })
    var layouts: [TextLayout] = []
    let spec = TextSpec(String(repeating: "a", count: 500))
    #expect(isOverLimit { for _ in 0..<200 { layouts.append(try TextLayout.withinBudget(spec, fonts: fonts)) } })
    #expect(layouts.count > 50)
    layouts = []
    emptyCaches()
    #expect(budget.used == 0)
  }

  @Test func aWithdrawnFontIsFreedAtOnce() throws {
    let fonts = FontLibrary(budget: budget)
    let bytes = try File.read(serif)
    fonts.set(try UploadedFont(name: "brand", bytes: bytes, budget: budget), named: "brand")
    #expect(budget.used == 2 * bytes.count)
    var spec = TextSpec("Hello")
    spec.font = "brand"
    #expect(TextLayout(spec, fonts: fonts).plain != nil)
    fonts.set(nil, named: "brand")
    #expect(budget.used == 0)
    budget.limit = bytes.count
    #expect(isOverLimit { try UploadedFont(name: "brand", bytes: bytes, budget: budget) })
  }
}
