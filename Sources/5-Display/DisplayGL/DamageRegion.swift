import CEGL
import Geometry

/// Tells EGL which part of a window a frame draws, so that a tiling GPU loads and stores only those tiles. Where
/// `EGL_KHR_partial_update` is the only source of buffer ages, the rest of the buffer is undefined without this.
struct DamageRegion {
  private let display: EGLDisplay
  private let setRegion: PFNEGLSETDAMAGEREGIONKHRPROC
  /// Four for each rectangle. It is reused, so that a frame does not allocate.
  private var numbers: [EGLint] = []

  init(display: EGLDisplay, setRegion: PFNEGLSETDAMAGEREGIONKHRPROC) {
    self.display = display
    self.setRegion = setRegion
  }

  /// Nil if the driver lacks the extension.
  init?(in context: GLContext) {
    guard context.has("EGL_KHR_partial_update"),
      let setRegion = GLContext.function("eglSetDamageRegionKHR", as: PFNEGLSETDAMAGEREGIONKHRPROC.self)
    else { return nil }
    self.init(display: context.display, setRegion: setRegion)
  }

  /// Once in a frame, after asking for the buffer's age and before drawing.
  mutating func set(_ rects: [PixelRect], on surface: EGLSurface, height: Int) {
    numbers.removeAll(keepingCapacity: true)
    for rect in rects {
      // EGL counts rows from the bottom.
      numbers.append(EGLint(rect.minX))
      numbers.append(EGLint(height - rect.maxY))
      numbers.append(EGLint(rect.width))
      numbers.append(EGLint(rect.height))
    }
    _ = setRegion(display, surface, &numbers, EGLint(rects.count))
  }
}
