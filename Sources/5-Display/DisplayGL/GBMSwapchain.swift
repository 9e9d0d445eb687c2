import CEGL
import CGBM
import CGLES
import Display
import Geometry
import Glibc
import Platform

/// An EGL window whose buffers the card scans out with no copy.
final class GBMSwapchain: Swapchain {
  private let card: LinuxCard
  private let context: GLContext
  private let layout: BufferLayout
  private let window: OpaquePointer
  private let surface: EGLSurface
  private let reportsAge: Bool
  private let fence: GPUFence?
  private var damageRegion: DamageRegion?
  private var shown: OpaquePointer?
  private var finished: OpaquePointer?

  init(card: LinuxCard, device: GBMDevice, context: GLContext, layout: BufferLayout) throws(DisplayError) {
    try context.checkFits(width: layout.width, height: layout.height)
    // llvmpipe builds each shader anew for each format of target. With alpha, a window shares those that were built
    // ahead for offscreen surfaces; the card still scans it out as having none.
    let addsAlpha =
      context.isSoftware && layout.format == .xrgb8888
      && context.windowConfig(visual: PixelFormat.argb8888.fourCC) != nil
    let format = (addsAlpha ? .argb8888 : layout.format).fourCC
    let (width, height) = (UInt32(layout.width), UInt32(layout.height))
    guard let config = context.windowConfig(visual: format) else {
      throw DisplayError("\(context.rendererName) cannot draw \(layout.format)")
    }
    let window =
      layout.modifiers.isEmpty
      ? gbm_surface_create(
        device.raw, width, height, format, GBM_BO_USE_SCANOUT.rawValue | GBM_BO_USE_RENDERING.rawValue)
      : gbm_surface_create_with_modifiers(
        device.raw, width, height, format, layout.modifiers, UInt32(layout.modifiers.count))
    guard let window else { throw DisplayError("GBM refuses \(layout.format) buffers") }
    guard let surface = eglCreateWindowSurface(context.display, config, EGLNativeWindowType(bitPattern: window), nil)
    else {
      gbm_surface_destroy(window)
      throw DisplayError("EGL refuses a window of \(layout.format) buffers")
    }
    self.card = card
    self.context = context
    self.layout = layout
    self.window = window
    self.surface = surface
    reportsAge = context.has("EGL_EXT_buffer_age") || context.has("EGL_KHR_partial_update")
    fence = GPUFence(in: context)
    damageRegion = DamageRegion(in: context)
  }

  deinit {
    for case let buffer? in [shown, finished] { gbm_surface_release_buffer(window, buffer) }
    context.destroy(surface)
    gbm_surface_destroy(window)
  }

  func begin() throws(DisplayError) -> FrameTarget {
    try context.makeCurrent(surface)
    var age: EGLint = 0
    // GBM allocates lazily, so this is where buffers that cannot be made are found out.
    if reportsAge {
      errno = 0
      try context.check(eglQuerySurface(context.display, surface, EGL_BUFFER_AGE_EXT, &age), "get a buffer")
    }
    return FrameTarget(framebuffer: 0, width: layout.width, height: layout.height, isTopDown: false, age: Int(age))
  }

  var gpuFinishTime: Double? { fence?.signalTime }

  func limitDrawing(to rects: [PixelRect]) { damageRegion?.set(rects, on: surface, height: layout.height) }

  func finish(damage: [PixelRect]) throws(DisplayError) -> UInt32 {
    // The kernel waits for a GPU's fence before it flips, but knows nothing of a software renderer's threads.
    if context.isSoftware { glFinish() }
    errno = 0
    try context.check(eglSwapBuffers(context.display, surface), "finish a frame")
    // After the swap, since some GPUs then copy the frame into a tiling that the card can read.
    fence?.place()
    guard let buffer = gbm_surface_lock_front_buffer(window) else { throw DisplayError("GBM has no finished buffer") }
    finished = buffer
    if let known = gbm_bo_get_user_data(buffer) {
      return Unmanaged<Framebuffer>.fromOpaque(known).takeUnretainedValue().id
    }
    return try DisplayError.wrapping { () throws(SystemError) in try register(buffer) }.id
  }

  func frameWasShown() {
    if let shown { gbm_surface_release_buffer(window, shown) }
    shown = finished
    finished = nil
  }

  /// The buffer owns its framebuffer, because Mesa frees buffers when it sees fit.
  private func register(_ buffer: OpaquePointer) throws(SystemError) -> Framebuffer {
    let planes = (0..<max(gbm_bo_get_plane_count(buffer), 1)).map { plane in
      Framebuffer.Plane(
        handle: gbm_bo_get_handle_for_plane(buffer, plane).u32, stride: gbm_bo_get_stride_for_plane(buffer, plane),
        offset: gbm_bo_get_offset(buffer, plane))
    }
    let framebuffer = try Framebuffer(card: card, layout: layout, planes: planes, modifier: gbm_bo_get_modifier(buffer))
    gbm_bo_set_user_data(buffer, Unmanaged.passRetained(framebuffer).toOpaque()) { _, framebuffer in
      Unmanaged<Framebuffer>.fromOpaque(framebuffer!).release()
    }
    return framebuffer
  }
}
