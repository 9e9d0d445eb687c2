import CEGL
import CGLES
import Display
import Glibc
import Platform

/// An EGL display and the one GLES context on it, current on the thread that made it.
final class GLContext {
  private static let mostDevices = 16

  let display: EGLDisplay
  private(set) var rendererName: String = ""
  private(set) var isSoftware: Bool = false
  private let nativeOwner: AnyObject?
  private let displayExtensions: Set<Substring>
  private var extensions: Set<Substring> = []
  private var context: EGLContext?
  private var config: EGLConfig?
  private var currentSurface: EGLSurface?
  private var resetStatus: PFNGLGETGRAPHICSRESETSTATUSEXTPROC?
  private var eglReportedLoss: Bool = false
  /// For headless frames. A swapchain has a fence of its own.
  private(set) lazy var fence: GPUFence? = GPUFence(in: self)

  /// `owner` keeps `native` valid. `visuals` are the pixel formats of the windows that will be drawn on, best first.
  init(platform: EGLint, native: UnsafeMutableRawPointer?, owner: AnyObject? = nil, visuals: [UInt32] = [])
    throws(DisplayError)
  {
    guard let getDisplay = Self.function("eglGetPlatformDisplayEXT", as: PFNEGLGETPLATFORMDISPLAYEXTPROC.self),
      let display = getDisplay(EGLenum(platform), native, nil), eglInitialize(display, nil, nil) == EGL_TRUE
    else { throw Self.failure("start EGL (are libegl-mesa0 and libgl1-mesa-dri installed?)") }
    self.display = display
    nativeOwner = owner
    displayExtensions = Self.words(eglQueryString(display, EGL_EXTENSIONS))
    eglBindAPI(EGLenum(EGL_OPENGL_ES_API))
    if !displayExtensions.contains("EGL_KHR_no_config_context") {
      config = visuals.lazy.compactMap(windowConfig).first ?? configs(surfaceType: 0).first
    }
    try createContext()
  }

  deinit {
    destroyContext()
    // A display that is not tied to a device of ours is shared by the whole process.
    if nativeOwner != nil { eglTerminate(display) }
  }

  /// A context with no window system: on a GPU if there is one, else in software.
  static func offscreen() throws(DisplayError) -> GLContext {
    if let context = onGPU() { return context }
    return try GLContext(platform: EGL_PLATFORM_SURFACELESS_MESA, native: nil)
  }

  /// A context with no window system on the first GPU that gives one.
  private static func onGPU() -> GLContext? {
    guard environmentVariable("LIBGL_ALWAYS_SOFTWARE") == nil,
      let listDevices = function("eglQueryDevicesEXT", as: PFNEGLQUERYDEVICESEXTPROC.self),
      let describe = function("eglQueryDeviceStringEXT", as: PFNEGLQUERYDEVICESTRINGEXTPROC.self)
    else { return nil }
    var devices = [EGLDeviceEXT?](repeating: nil, count: mostDevices)
    var count: EGLint = 0
    guard listDevices(EGLint(mostDevices), &devices, &count) == EGL_TRUE else { return nil }
    for device in devices.prefix(Int(count))
    where !words(describe(device, EGL_EXTENSIONS)).contains("EGL_MESA_device_software") {
      if let context = try? GLContext(platform: EGL_PLATFORM_DEVICE_EXT, native: device), !context.isSoftware {
        return context
      }
    }
    return nil
  }

  var isContextLost: Bool { eglReportedLoss || (resetStatus?() ?? 0) != GL_NO_ERROR }

  func has(_ extensionName: Substring) -> Bool {
    extensions.contains(extensionName) || displayExtensions.contains(extensionName)
  }

  func replaceContext() throws(DisplayError) {
    destroyContext()
    try createContext()
  }

  func checkFits(width: Int, height: Int) throws(DisplayError) {
    var limit: GLint = 0
    glGetIntegerv(GLenum(GL_MAX_TEXTURE_SIZE), &limit)
    guard max(width, height) <= limit else {
      throw DisplayError("\(width)x\(height) is too large for \(rendererName), which draws at most \(limit)x\(limit)")
    }
  }

  /// Draws on a window from now on, or on none.
  func makeCurrent(_ surface: EGLSurface?) throws(DisplayError) {
    guard surface != currentSurface else { return }
    try check(eglMakeCurrent(display, surface, surface, context), "draw on the output")
    currentSurface = surface
  }

  func destroy(_ surface: EGLSurface) {
    if surface == currentSurface {
      try? makeCurrent(nil)
      currentSurface = nil
    }
    eglDestroySurface(display, surface)
  }

  /// Throws if an EGL call failed, and notes whether the context is lost.
  func check(_ result: EGLBoolean, _ action: StaticString) throws(DisplayError) {
    guard result != EGL_TRUE else { return }
    let code = eglGetError()
    if code == EGL_CONTEXT_LOST { eglReportedLoss = true }
    throw Self.failure("\(action)", code: code)
  }

  /// `eglChooseConfig` ignores the native visual, so it is matched here. Those without depth buffers sort first.
  func windowConfig(visual: UInt32) -> EGLConfig? {
    configs(surfaceType: EGL_WINDOW_BIT).first { config in
      var value: EGLint = 0
      return eglGetConfigAttrib(display, config, EGL_NATIVE_VISUAL_ID, &value) == EGL_TRUE && value == visual
    }
  }

  private func configs(surfaceType: EGLint) -> [EGLConfig] {
    let wanted = [EGL_SURFACE_TYPE, surfaceType, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE]
    var count: EGLint = 0
    eglChooseConfig(display, wanted, nil, 0, &count)
    var configs = [EGLConfig?](repeating: nil, count: Int(count))
    eglChooseConfig(display, wanted, &configs, count, &count)
    return configs.compactMap { $0 }
  }

  private func createContext() throws(DisplayError) {
    let version = [EGL_CONTEXT_CLIENT_VERSION, 2]
    let reportResets = [EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT]
    context =
      eglCreateContext(display, config, nil, version + reportResets + [EGL_NONE])
      ?? eglCreateContext(display, config, nil, version + [EGL_NONE])
    guard context != nil else { throw Self.failure("create a GLES 2.0 context") }
    try check(eglMakeCurrent(display, nil, nil, context), "use a GLES context without a window")
    eglReportedLoss = false
    rendererName = glGetString(GLenum(GL_RENDERER)).map { String(cString: $0) } ?? "an unnamed driver"
    isSoftware = GLDriver.isSoftware(renderer: rendererName)
    extensions = Set(glGetString(GLenum(GL_EXTENSIONS)).map { String(cString: $0).split(separator: " ") } ?? [])
    resetStatus = ["EXT", "KHR"].first { has("GL_\($0)_robustness") }.flatMap {
      Self.function("glGetGraphicsResetStatus\($0)", as: PFNGLGETGRAPHICSRESETSTATUSEXTPROC.self)
    }
  }

  private func destroyContext() {
    guard let context else { return }
    if eglGetCurrentContext() == context { eglMakeCurrent(display, nil, nil, nil) }
    eglDestroyContext(display, context)
    self.context = nil
    currentSurface = nil
  }

  static func function<Function>(_ name: String, as type: Function.Type) -> Function? {
    eglGetProcAddress(name).map { unsafeBitCast($0, to: type) }
  }

  private static func words(_ text: UnsafePointer<CChar>?) -> Set<Substring> {
    Set(text.map { String(cString: $0).split(separator: " ") } ?? [])
  }

  private static func failure(_ action: String, code: EGLint = eglGetError()) -> DisplayError {
    // Mesa gives the same EGL error for a tiling that the GPU lacks, so the kernel's error has to agree.
    let isOutOfMemory = code == EGL_BAD_ALLOC && errno == ENOMEM
    return DisplayError("cannot \(action): EGL error 0x\(String(code, radix: 16))", isOutOfMemory: isOutOfMemory)
  }
}
