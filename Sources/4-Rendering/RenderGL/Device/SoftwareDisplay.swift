import CEGL

/// An EGL display on Mesa's software device, with an instance of llvmpipe to itself.
final class SoftwareDisplay {
  private static let mostDevices = 16

  let raw: EGLDisplay

  /// Nil if EGL has no such device.
  init?() {
    guard let getDisplay = eglFunction("eglGetPlatformDisplayEXT", as: PFNEGLGETPLATFORMDISPLAYEXTPROC.self),
      let device = Self.findDevice(), let display = getDisplay(EGLenum(EGL_PLATFORM_DEVICE_EXT), device, nil),
      eglInitialize(display, nil, nil) == EGL_TRUE
    else { return nil }
    raw = display
  }

  deinit { eglTerminate(raw) }

  private static func findDevice() -> EGLDeviceEXT? {
    guard let listDevices = eglFunction("eglQueryDevicesEXT", as: PFNEGLQUERYDEVICESEXTPROC.self),
      let describe = eglFunction("eglQueryDeviceStringEXT", as: PFNEGLQUERYDEVICESTRINGEXTPROC.self)
    else { return nil }
    var devices = [EGLDeviceEXT?](repeating: nil, count: mostDevices)
    var count: EGLint = 0
    guard listDevices(EGLint(mostDevices), &devices, &count) == EGL_TRUE else { return nil }
    return devices.prefix(Int(count)).compactMap(\.self).first { device in
      let extensions = describe(device, EGL_EXTENSIONS).map { String(cString: $0).split(separator: " ") } ?? []
      return extensions.contains("EGL_MESA_device_software")
    }
  }
}

/// The function of an extension. EGL gives one even where the extension is absent.
func eglFunction<Function>(_ name: String, as type: Function.Type) -> Function? {
  eglGetProcAddress(name).map { unsafeBitCast($0, to: type) }
}
