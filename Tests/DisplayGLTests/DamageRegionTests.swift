import CEGL
import Geometry
import Testing

@testable import DisplayGL

@Suite struct DamageRegionTests {
  @Test func rectanglesReachEGLFromTheBottomLeft() {
    var received: [EGLint] = []
    withUnsafeMutablePointer(to: &received) { list in
      // A C function captures nothing, so the list stands in for the surface.
      var region = DamageRegion(display: list) { _, surface, numbers, count in
        surface?.assumingMemoryBound(to: [EGLint].self).pointee =
          Array(UnsafeBufferPointer(start: numbers, count: 4 * Int(count)))
        return EGLBoolean(EGL_TRUE)
      }
      region.set([PixelRect(width: 640, height: 480)], on: list, height: 480)
      region.set(
        [PixelRect(x: 1, y: 2, width: 3, height: 4), PixelRect(x: 9, y: 470, width: 5, height: 10)], on: list,
        height: 480)
    }
    #expect(received == [1, 474, 3, 4, 9, 0, 5, 10])
  }
}
