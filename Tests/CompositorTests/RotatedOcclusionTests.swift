import Geometry
import Testing

@testable import Compositor

@Suite struct RotatedOcclusionTests {
  private static let screen = PixelRect(width: 1000, height: 1000)
  private var occlusion = RotatedOcclusion()

  /// A square standing on its tip in the middle of the screen, as primitive 5.
  private mutating func addDiamond(clippedTo box: PixelRect = screen) {
    let half = 0.5.squareRoot()
    let turn = Projection(SIMD3(half, half, 0), SIMD3(-half, half, 0), SIMD3(500, 500, 1))
    let shape = RoundedRect(Rect(x: -150, y: -150, width: 300, height: 300))
    occlusion.add(
      Primitive(toTarget: turn, paint: Paint(color: .one), shape: shape, clip: 0), at: 5,
      clip: Clip(box: box, visible: box))
  }

  private func remainder(of rect: Rect, primitive: Int = 0) -> Double {
    var area = 0.0
    occlusion.carve(Polygon(rect), of: primitive, by: .identity, within: PixelRect(covering: rect)) {
      area += $0.area(seenThrough: .identity)
    }
    return area
  }

  @Test mutating func whatLiesBehindLosesAllButTheSoftEdge() {
    addDiamond()
    #expect(abs(remainder(of: Self.screen.rect) - (1e6 - 297 * 297)) < 50)
    #expect(remainder(of: Rect(x: 420, y: 420, width: 160, height: 160)) == 0)
  }

  @Test mutating func whatLiesInFrontOrOutsideItsClipStaysWhole() {
    addDiamond(clippedTo: PixelRect(width: 1000, height: 500))
    #expect(remainder(of: Self.screen.rect) == 1e6)
    #expect(remainder(of: Rect(x: 0, y: 0, width: 1000, height: 500), primitive: 6) == 5e5)
  }
}
