import Content
import Geometry
import Memory
import Platform
import Testing

@testable import Rasters

private final class Square: Drawing {
  var extent: Rect { Rect(size: Size(500, 500)) }
  var isOpaque: Bool { true }
  var workload: Workload { .light }

  func rasterize(scale: Point, pixels: PixelRect) -> Bitmap { Bitmap(width: pixels.width, height: pixels.height) }
}

@Suite struct ReadyTilesTests {
  private static let key = TileKey(scale: Point(1, 1), column: 0, row: 0)
  /// Its quarter holds three tiles of a megabyte.
  private let budget = MemoryBudget(limit: 14_000_000)
  private let ready: ReadyTiles

  init() { ready = ReadyTiles(budget: budget) }

  private func prepared() -> RasterSource {
    let source = RasterSource(Square(), kind: .image, readyTiles: ready)
    source.make(Self.key, of: source.level(for: Self.key.scale))
    return source
  }

  @Test func theOldestGiveWayToTheNewest() {
    let sources = (0..<5).map { _ in prepared() }
    #expect(sources.map { $0.status(of: Self.key) } == [.absent, .absent, .ready, .ready, .ready])
    #expect(budget.used == ready.bytes && ready.bytes <= ready.capacity)
  }

  @Test func oneThatIsLargerThanTheCapacityStays() {
    budget.limit = 1000
    #expect(prepared().take(Self.key) != nil)
    #expect(budget.used == 0)
  }

  @Test func thoseThatNobodyTakesExpire() {
    let source = prepared()
    ready.evictExpired(at: monotonicTime() + ReadyTiles.lifetime + 1)
    #expect(source.status(of: Self.key) == .absent && budget.used == 0)
  }

  @Test func allButThumbnailsAreEvictedBeforeARequestIsRefused() throws {
    let source = prepared()
    let thumbnail = try #require(source.thumbnail)
    source.make(thumbnail.key(column: 0, row: 0), of: thumbnail)
    _ = try budget.reserve(13_500_000, .request, for: "a request")
    #expect(source.status(of: Self.key) == .absent)
    for _ in 0..<2 { #expect(source.take(thumbnail.key(column: 0, row: 0)) != nil) }
  }
}
