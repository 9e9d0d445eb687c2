import Geometry
import Layers
import Rasters
import Testing

@testable import Compositor

private struct Dice: RandomNumberGenerator {
  var state: UInt64

  mutating func next() -> UInt64 {
    state = state.scrambled
    return state
  }

  mutating func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &self) }

  mutating func rect(within side: Int, upTo size: Int) -> PixelRect {
    PixelRect(x: number(0...side - size), y: number(0...side - size), width: number(1...size), height: number(1...size))
  }
}

private func areDisjoint(_ rects: [PixelRect]) -> Bool {
  rects.indices.allSatisfy { later in rects[..<later].allSatisfy { !$0.intersects(rects[later]) } }
}

@Suite struct BookkeepingTests {
  @Test(arguments: 0..<20) func aRegionCoversAllThatWasAddedWithFewDisjointRects(seed: Int) {
    var (dice, region) = (Dice(state: UInt64(seed)), Region())
    let added = (0..<seed + 1).map { _ in dice.rect(within: 2000, upTo: 150) }
    for rect in added { region.add(rect) }
    #expect(added.allSatisfy(region.contains))
    #expect(region.rects.count <= 4 && areDisjoint(region.rects))
  }

  /// The area is wider than the bands of the index reach, so that they repeat.
  @Test(arguments: 0..<5) func theOccluderIndexFindsEveryOccluderThatTouches(seed: Int) {
    var (dice, index) = (Dice(state: UInt64(seed)), OccluderIndex())
    let occluders = (0..<OccluderIndex.capacity).map { _ in dice.rect(within: 5000, upTo: 400).outset(by: 200) }
    for (number, rect) in occluders.enumerated() { index.insert(number, at: rect) }
    for size in [1, 50, 300, 3000] {
      let rect = dice.rect(within: 5000, upTo: size)
      var found: [Int] = []
      index.forEachCandidate(touching: rect) { number in
        found.append(number)
        return true
      }
      let touching = occluders.indices.filter { occluders[$0].intersects(rect) }
      #expect(found.filter { occluders[$0].intersects(rect) } == touching)
      #expect(size > 1 || found.count < occluders.count / 2)
    }
  }

  @Test func distantDamageStaysApart() {
    var region = Region()
    region.add(PixelRect(width: 50, height: 50))
    region.add(PixelRect(x: 900, y: 900, width: 50, height: 50))
    #expect(region.area == 5000)
  }

  @Test(arguments: [(0, 1_000_000), (1, 100), (2, 200), (3, 300), (9, 1_000_000)])
  func aBufferIsBroughtUpToDateForItsAge(age: Int, pixels: Int) {
    let damage = OutputDamage()
    damage.show(Viewport(width: 1000, height: 1000))
    damage.beginFrame(age: 0)
    for frame in 1...4 {
      damage.dirty.add(PixelRect(x: 200 * frame, y: 200 * frame, width: 10, height: 10))
      damage.beginFrame(age: frame == 4 ? age : 1)
    }
    #expect(damage.repaint.area == pixels)
    #expect(damage.lastFrame == [PixelRect(x: 800, y: 800, width: 10, height: 10)])
  }

  @Test(arguments: 0..<5) func anAtlasNeverHandsOutAPlaceTwiceAndGetsAllOfItBack(seed: Int) throws {
    var (dice, atlas, places) = (Dice(state: UInt64(seed)), Atlas(side: 1024), [PixelRect]())
    for _ in 0..<1500 {
      if dice.number(0...2) == 0, !places.isEmpty {
        atlas.free(places.remove(at: dice.number(0...places.count - 1)))
      } else if let place = atlas.allocate(width: dice.number(1...300), height: dice.number(1...120)) {
        places.append(place)
      }
    }
    #expect(places.count > 50 && atlas.count == places.count)
    #expect(areDisjoint(places + [Atlas.whiteBlock]))
    #expect(places.allSatisfy(PixelRect(width: 1024, height: 1024).contains))
    for place in places { atlas.free(place) }
    #expect(atlas.allocate(width: 1024, height: 1016) != nil)
  }

  @Test(arguments: 0..<10) func carvingLeavesExactlyWhatIsNotHidden(seed: Int) {
    var (dice, occlusion, parts) = (Dice(state: UInt64(seed)), Occlusion(), [PixelRect]())
    let whole = PixelRect(width: 200, height: 200)
    let covers = (0..<3).map { _ in PixelRect(x: dice.number(0...150), y: dice.number(0...150), width: 70, height: 70) }
    for (index, cover) in covers.enumerated() { occlusion.add(cover, of: 3 - index) }
    let isVisible = occlusion.coverage(of: whole) != .whole
    occlusion.begin(
      VisiblePrimitive(index: 0, bounds: whole, isPartlyHidden: true, occludersInFront: occlusion.count, cost: nil))
    occlusion.carve(whole, into: &parts)
    #expect(isVisible && areDisjoint(parts))
    #expect(
      whole.allCells { x, y in
        let pixel = PixelRect(x: x, y: y, width: 1, height: 1)
        return parts.contains { $0.contains(pixel) } != covers.contains { $0.contains(pixel) }
      })
  }
}
