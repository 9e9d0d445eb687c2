import CGLES
import Display

/// A framebuffer with one colour texture, whose first row is the panel's top row.
final class OffscreenBuffer: HeadlessBuffer {
  /// Kept so that the context outlives its objects.
  private let context: GLContext
  private let width: Int
  private let height: Int
  private var framebuffer: GLuint = 0
  private var texture: GLuint = 0

  init(in context: GLContext, width: Int, height: Int) throws(DisplayError) {
    try context.checkFits(width: width, height: height)
    self.context = context
    self.width = width
    self.height = height

    var boundTexture: GLint = 0
    glGetIntegerv(GLenum(GL_TEXTURE_BINDING_2D), &boundTexture)
    defer { glBindTexture(GLenum(GL_TEXTURE_2D), GLuint(boundTexture)) }
    glGenTextures(1, &texture)
    glGenFramebuffers(1, &framebuffer)
    glBindTexture(GLenum(GL_TEXTURE_2D), texture)
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer)
    for (parameter, value) in [
      (GL_TEXTURE_MIN_FILTER, GL_NEAREST), (GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE), (GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE),
    ] {
      glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(parameter), value)
    }
    // llvmpipe's fast paths for fills and copies only take BGRA targets.
    let formats = context.has("GL_EXT_texture_format_BGRA8888") ? [GL_BGRA_EXT, GL_RGBA] : [GL_RGBA]
    for format in formats {
      // GL keeps only its first error, so an earlier one would hide this attempt's.
      _ = glGetError()
      let isComplete = attach(format)
      guard glGetError() != GL_OUT_OF_MEMORY else {
        throw DisplayError(
          "\(context.rendererName) has no memory for a \(width)x\(height) framebuffer", isOutOfMemory: true)
      }
      if isComplete { return }
    }
    throw DisplayError("\(context.rendererName) cannot make a \(width)x\(height) framebuffer")
  }

  deinit {
    glDeleteFramebuffers(1, &framebuffer)
    glDeleteTextures(1, &texture)
  }

  func target(age: Int) -> FrameTarget {
    FrameTarget(framebuffer: framebuffer, width: width, height: height, isTopDown: true, age: age)
  }

  private func attach(_ format: GLint) -> Bool {
    glTexImage2D(
      GLenum(GL_TEXTURE_2D), 0, format, GLsizei(width), GLsizei(height), 0, GLenum(format), GLenum(GL_UNSIGNED_BYTE),
      nil)
    glFramebufferTexture2D(GLenum(GL_FRAMEBUFFER), GLenum(GL_COLOR_ATTACHMENT0), GLenum(GL_TEXTURE_2D), texture, 0)
    return glCheckFramebufferStatus(GLenum(GL_FRAMEBUFFER)) == GL_FRAMEBUFFER_COMPLETE
  }
}
