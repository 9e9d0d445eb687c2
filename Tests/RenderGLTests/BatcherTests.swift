import Compositor
import Geometry
import Testing

@testable import RenderGL

@Suite struct BatcherTests {
  @Test func aQuadJoinsAnEarlierBatchOnlyIfNothingInBetweenTouchesIt() {
    let batcher = Batcher()
    batcher.begin(area: PixelRect(width: 1000, height: 100))
    func batch(_ blending: Blending, x: Int) -> Batch {
      defer { batcher.endPrimitive() }
      let key = BatchKey(features: [], texture: .none, uniforms: -1, blending: blending, isNearest: false)
      return batcher.batch(for: key, bounds: PixelRect(x: x, width: 100, height: 100), pixels: 10000)
    }
    let first = batch(.normal, x: 0)
    _ = batch(.add, x: 50)
    #expect(batch(.normal, x: 400) === first)
    #expect(batch(.normal, x: 100) !== first)
  }
}
