import CEGL
import CGLES
import Display
import Wire

extension GLDriver {
  /// Starts the driver as the daemon would, and describes it for `laminactl doctor`.
  public func survey(card: LinuxCard?, renderDevice: String?) throws(DisplayError) -> JSON {
    let graphics = try makeGraphics(for: card, renderDevice: renderDevice)
    defer { withExtendedLifetime(graphics) {} }
    let display = eglGetCurrentDisplay()
    let eglExtensions = eglQueryString(display, EGL_EXTENSIONS).map { String(cString: $0) } ?? ""
    let extensions = "\(Self.text(GL_EXTENSIONS)) \(eglExtensions)".split(separator: " ").map(String.init)
    var fields: JSONObject = [
      "renderer": .string(graphics.rendererName), "vendor": .string(Self.text(GL_VENDOR)),
      "version": .string(Self.text(GL_VERSION)), "isSoftware": .bool(Self.isSoftware(renderer: graphics.rendererName)),
      "textureSize": Self.limit(GL_MAX_TEXTURE_SIZE), "textureUnits": Self.limit(GL_MAX_TEXTURE_IMAGE_UNITS),
      "varyings": Self.limit(GL_MAX_VARYING_VECTORS), "fragmentFloatBits": JSON(Self.fragmentFloatBits),
      "extensions": JSON(strings: extensions),
    ]
    fields["route"] = card == nil ? nil : .string(graphics.route)
    return .object(fields)
  }

  /// The bits of the mantissa of `highp`: 23 for full precision, and 0 where there is only half precision.
  private static var fragmentFloatBits: Int {
    var range: [GLint] = [0, 0]
    var bits: GLint = 0
    glGetShaderPrecisionFormat(GLenum(GL_FRAGMENT_SHADER), GLenum(GL_HIGH_FLOAT), &range, &bits)
    return Int(bits)
  }

  private static func text(_ name: Int32) -> String { glGetString(GLenum(name)).map { String(cString: $0) } ?? "" }

  private static func limit(_ name: Int32) -> JSON {
    var value: GLint = 0
    glGetIntegerv(GLenum(name), &value)
    return JSON(Int(value))
  }
}
