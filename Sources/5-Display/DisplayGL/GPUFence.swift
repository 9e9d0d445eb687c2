import CDRM
import CEGL
import CGLES
import Glibc

/// Tells when the GPU reached a point in its work. The kernel notes that time in a sync file, so nobody has to wait.
final class GPUFence {
  private struct Calls {
    let create: PFNEGLCREATESYNCKHRPROC
    let export: PFNEGLDUPNATIVEFENCEFDANDROIDPROC
    let destroy: PFNEGLDESTROYSYNCKHRPROC
  }

  /// A sync file holds a fence for each of the GPU's queues that took part.
  private static let mostFences = 8
  private static let signalled: Int32 = 1

  private let display: EGLDisplay
  private let calls: Calls
  /// A raw descriptor, so that a frame does not allocate.
  private var file: Int32 = EGL_NO_NATIVE_FENCE_FD_ANDROID

  /// Nil if the driver exports no fences. A software renderer has finished before its frame is presented.
  init?(in context: GLContext) {
    guard !context.isSoftware, context.has("EGL_ANDROID_native_fence_sync"),
      let create = GLContext.function("eglCreateSyncKHR", as: PFNEGLCREATESYNCKHRPROC.self),
      let export = GLContext.function("eglDupNativeFenceFDANDROID", as: PFNEGLDUPNATIVEFENCEFDANDROIDPROC.self),
      let destroy = GLContext.function("eglDestroySyncKHR", as: PFNEGLDESTROYSYNCKHRPROC.self)
    else { return nil }
    display = context.display
    calls = Calls(create: create, export: export, destroy: destroy)
  }

  deinit { closeFile() }

  /// Moves the fence behind all the GL commands so far.
  func place() {
    closeFile()
    guard let sync = calls.create(display, EGLenum(EGL_SYNC_NATIVE_FENCE_ANDROID), nil) else { return }
    // The fence has no file until it has been sent to the kernel.
    glFlush()
    file = calls.export(display, sync)
    _ = calls.destroy(display, sync)
  }

  /// On the clock of `monotonicTime()`. Nil while the GPU has yet to get there.
  var signalTime: Double? {
    guard file >= 0 else { return nil }
    return withUnsafeTemporaryAllocation(of: sync_fence_info.self, capacity: Self.mostFences) { fences in
      var info = sync_file_info()
      info.num_fences = UInt32(Self.mostFences)
      info.sync_fence_info = UInt64(UInt(bitPattern: fences.baseAddress))
      guard lamina_sync_file_info(file, &info) == 0, info.status == Self.signalled else { return nil }
      let nanoseconds = fences.prefix(Int(info.num_fences)).reduce(0) { max($0, $1.timestamp_ns) }
      return Double(nanoseconds) * 1e-9
    }
  }

  private func closeFile() {
    if file >= 0 { close(file) }
    file = EGL_NO_NATIVE_FENCE_FD_ANDROID
  }
}
