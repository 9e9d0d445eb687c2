import CEGL
import Glibc

extension GLDriver {
  /// The number of the device that this thread's context draws with. Nil for a driver that draws in software.
  public static func currentDevice() -> dev_t? {
    var attribute: EGLAttrib = 0
    guard let queryDisplay = eglGetProcAddress("eglQueryDisplayAttribEXT"),
      let queryDevice = eglGetProcAddress("eglQueryDeviceStringEXT"),
      unsafeBitCast(queryDisplay, to: PFNEGLQUERYDISPLAYATTRIBEXTPROC.self)(
        eglGetCurrentDisplay(), EGL_DEVICE_EXT, &attribute) == EGL_TRUE
    else { return nil }
    let query = unsafeBitCast(queryDevice, to: PFNEGLQUERYDEVICESTRINGEXTPROC.self)
    let device = EGLDeviceEXT(bitPattern: attribute)
    var status = stat()
    guard let path = query(device, EGL_DRM_RENDER_NODE_FILE_EXT) ?? query(device, EGL_DRM_DEVICE_FILE_EXT),
      stat(path, &status) == 0
    else { return nil }
    return status.st_rdev
  }
}
