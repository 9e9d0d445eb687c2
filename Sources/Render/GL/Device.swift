import CGLES
import Content
import Geometry
import Platform

struct Texture: Equatable {
  var name: GLuint
  var width: Int32
  var height: Int32
  var isAtlas: Bool = false

  static var none: Texture { Texture(name: 0, width: 1, height: 1) }
  var byteCount: Int { Int(width) * Int(height) * 4 }
}

/// The part of a framebuffer that one pass draws.
struct PassTarget {
  let framebuffer: GLuint
  /// The framebuffer's pixels, in the coordinates of the pass.
  let frame: PixelRect
  let isTopDown: Bool
  /// Nil for all of it.
  let scissor: PixelRect?
  let isOpaque: Bool
}

/// The GL context: its textures and programs, and the calls that draw batches.
final class Device {
  let name: String
  let largestTexture: Int
  let subpixelBits: Int
  var budget: Int = .max
  var drawCalls: Int = 0
  /// What could not be drawn, until someone takes it for the log.
  var failures: [RenderError] = []
  private(set) var textureBytes: Int = 0
  private(set) lazy var surfaces: SurfacePool = SurfacePool(device: self)

  private struct ProgramKey: Hashable {
    let features: Features
    var blending: Blending = .normal
    var isNearest: Bool = false
    var hasPowerOfTwoSide: Bool = false
  }

  /// BGRA needs no reordering of cairo's pixels, and is the only format of llvmpipe's fast path.
  private let format: GLenum
  private let isLLVMPipe: Bool
  private var programs: [ProgramKey: Program?] = [:]
  private var noted: Set<RenderError> = []
  private var textures: Set<GLuint> = []
  private let indices: QuadIndices

  init() throws(RenderError) {
    func text(_ key: Int32) -> String? { glGetString(GLenum(key)).map { String(cString: $0) } }
    guard let renderer = text(GL_RENDERER) else { throw RenderError(description: "there is no current GL context") }
    name = renderer
    let extensions = text(GL_EXTENSIONS)?.split(separator: " ") ?? []
    format = GLenum(extensions.contains("GL_EXT_texture_format_BGRA8888") ? GL_BGRA_EXT : GL_RGBA)
    func number(_ key: Int32) -> Int {
      var value: GLint = 0
      glGetIntegerv(GLenum(key), &value)
      return Int(value)
    }
    subpixelBits = number(GL_SUBPIXEL_BITS)
    let largest = number(GL_MAX_TEXTURE_SIZE)
    guard largest >= 2048 else {
      throw RenderError(description: "\(renderer) has textures of \(largest) pixels, and at least 2048 are needed")
    }
    largestTexture = min(largest, max(environmentVariable("LAMINA_MAX_TEXTURE_SIZE").flatMap(Int.init) ?? 8192, 2048))
    isLLVMPipe = renderer.hasPrefix("llvmpipe")
    indices = QuadIndices(inRuns: isLLVMPipe && extensions.contains("GL_EXT_multi_draw_arrays"))
    glDisable(GLenum(GL_DITHER))
    if isLLVMPipe { Self.settleVertexLayout() }
  }

  /// Once the vertex arrays have changed five times, Mesa lays them out anew, and llvmpipe then compiles every vertex
  /// shader again. Draws of nothing get that over with before there is any.
  private static func settleVertexLayout() {
    glEnableVertexAttribArray(0)
    for change in 1...8 {
      glVertexAttribPointer(0, 4, GLenum(GL_FLOAT), 0, 0, UnsafeRawPointer(bitPattern: 16 * change))
      glDrawArrays(GLenum(GL_TRIANGLES), 0, 0)
    }
    glDisableVertexAttribArray(0)
    // There may be no framebuffer yet.
    _ = glGetError()
  }

  /// Frees everything in the context.
  func close() {
    surfaces.removeAll()
    indices.delete()
    for var texture in textures { glDeleteTextures(1, &texture) }
    for case let program? in programs.values { glDeleteProgram(program.name) }
  }

  /// Each failure is reported once.
  func note(_ failure: RenderError) {
    if noted.insert(failure).inserted { failures.append(failure) }
  }

  // MARK: Textures

  func hasRoom(for bytes: Int) -> Bool { textureBytes + bytes <= budget }

  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> Texture {
    var texture = Texture(name: 0, width: Int32(width), height: Int32(height))
    glGenTextures(1, &texture.name)
    glBindTexture(GLenum(GL_TEXTURE_2D), texture.name)
    for axis in [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T] {
      glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(axis), GL_CLAMP_TO_EDGE)
    }
    setFilter(isNearest: false)
    glTexImage2D(
      GLenum(GL_TEXTURE_2D), 0, GLint(format), texture.width, texture.height, 0, format, GLenum(GL_UNSIGNED_BYTE),
      bitmap.map(pixels))
    textures.insert(texture.name)
    textureBytes += texture.byteCount
    return texture
  }

  func write(_ bitmap: Bitmap, to texture: Texture, at place: PixelRect) {
    glBindTexture(GLenum(GL_TEXTURE_2D), texture.name)
    glTexSubImage2D(
      GLenum(GL_TEXTURE_2D), 0, GLint(place.minX), GLint(place.minY), GLsizei(place.width), GLsizei(place.height),
      format,
      GLenum(GL_UNSIGNED_BYTE), pixels(of: bitmap))
  }

  func delete(_ texture: Texture) {
    var name = texture.name
    glDeleteTextures(1, &name)
    textures.remove(name)
    textureBytes -= texture.byteCount
  }

  /// Rows from the top, if the target is top-down.
  func read(_ framebuffer: GLuint, width: Int, height: Int) -> [UInt32] {
    var pixels = [UInt32](repeating: 0, count: width * height)
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer)
    glReadPixels(0, 0, GLsizei(width), GLsizei(height), GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE), &pixels)
    for index in pixels.indices { pixels[index] = Self.swappingRedAndBlue(pixels[index]) }
    return pixels
  }

  private func pixels(of bitmap: Bitmap) -> [UInt32] {
    format == GLenum(GL_RGBA) ? bitmap.pixels.map(Self.swappingRedAndBlue) : bitmap.pixels
  }

  private static func swappingRedAndBlue(_ pixel: UInt32) -> UInt32 {
    pixel & 0xFF00_FF00 | (pixel & 0xFF) << 16 | (pixel >> 16) & 0xFF
  }

  private func setFilter(isNearest: Bool) {
    glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(GL_TEXTURE_MIN_FILTER), isNearest ? GL_NEAREST : GL_LINEAR)
    glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(GL_TEXTURE_MAG_FILTER), isNearest ? GL_NEAREST : GL_LINEAR)
  }

  // MARK: Drawing

  func begin(_ target: PassTarget, clearingTo color: SIMD4<Float>?) {
    let frame = target.frame
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), target.framebuffer)
    glViewport(0, 0, GLsizei(frame.width), GLsizei(frame.height))
    if let area = target.scissor, area != frame {
      let bottom = target.isTopDown ? area.minY - frame.minY : frame.maxY - area.maxY
      glEnable(GLenum(GL_SCISSOR_TEST))
      glScissor(GLint(area.minX - frame.minX), GLint(bottom), GLsizei(area.width), GLsizei(area.height))
    } else {
      glDisable(GLenum(GL_SCISSOR_TEST))
    }
    guard let color else { return }
    glClearColor(color.x, color.y, color.z, color.w)
    glClear(GLbitfield(GL_COLOR_BUFFER_BIT))
  }

  func draw(_ batch: Batch, uniforms: [Uniforms], into target: PassTarget) {
    guard !batch.vertices.isEmpty, let program = program(for: batch.key) else { return }
    glUseProgram(program.name)
    let frame = target.frame.rect
    let scale = Point(2 / frame.width, (target.isTopDown ? 2 : -2) / frame.height)
    glUniform4f(
      program.view, Float(scale.x), Float(scale.y), Float(-frame.center.x * scale.x), Float(-frame.center.y * scale.y))
    if batch.key.uniforms >= 0 {
      withUnsafeBytes(of: uniforms[Int(batch.key.uniforms)]) { bytes in
        let numbers = bytes.assumingMemoryBound(to: GLfloat.self).baseAddress
        glUniform4fv(program.table, GLsizei(Uniforms.count), numbers)
        glUniform4fv(program.offsets, 3, numbers)
      }
    }
    if batch.key.features.contains(.texture) {
      glBindTexture(GLenum(GL_TEXTURE_2D), batch.key.texture.name)
      setFilter(isNearest: batch.key.isNearest)
    }
    for location in 0..<Program.mostAttributes {
      if location < program.attributeCount {
        glEnableVertexAttribArray(GLuint(location))
      } else {
        glDisableVertexAttribArray(GLuint(location))
      }
    }
    if batch.key.blending == .replace { glDisable(GLenum(GL_BLEND)) } else { glEnable(GLenum(GL_BLEND)) }
    switch batch.key.blending {
    case .replace: break
    case .normal: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_ALPHA))
    case .add: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE))
    case .screen: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_COLOR))
    case .mask: glBlendFunc(GLenum(GL_ZERO), GLenum(GL_SRC_ALPHA))
    case .multiply:
      glBlendFunc(GLenum(GL_DST_COLOR), GLenum(GL_ONE_MINUS_SRC_ALPHA))
      guard !target.isOpaque else { break }
      // Where the target is transparent there is nothing to multiply by, and the source must show as it is.
      drawQuads(batch.vertices, attributes: program.attributeCount)
      glBlendFunc(GLenum(GL_ONE_MINUS_DST_ALPHA), GLenum(GL_ONE))
    }
    drawQuads(batch.vertices, attributes: program.attributeCount)
  }

  private func drawQuads(_ vertices: [SIMD4<Float>], attributes: Int) {
    let (quads, size) = (vertices.count / attributes / 4, MemoryLayout<SIMD4<Float>>.stride)
    vertices.withUnsafeBytes { bytes in
      for first in stride(from: 0, to: quads, by: QuadIndices.mostQuads) {
        for location in 0..<attributes {
          let start = bytes.baseAddress?.advanced(by: (first * 4 * attributes + location) * size)
          glVertexAttribPointer(GLuint(location), 4, GLenum(GL_FLOAT), 0, GLsizei(attributes * size), start)
        }
        let count = min(quads - first, QuadIndices.mostQuads)
        indices.draw(quads: count)
        drawCalls += 1
      }
    }
  }

  /// Nil if the driver refuses it, which is found out once.
  private func program(for batch: BatchKey) -> Program? {
    var key = ProgramKey(features: batch.features)
    if isLLVMPipe {
      // It compiles a program anew for each such state, and alters the program as it does. Its disk cache then knows
      // only the same states in the same order, unless each has a program of its own.
      key.blending = batch.blending
      if batch.features.contains(.texture) {
        key.isNearest = batch.isNearest
        key.hasPowerOfTwoSide = batch.texture.width.nonzeroBitCount == 1 || batch.texture.height.nonzeroBitCount == 1
      }
    }
    if let known = programs[key] { return known }
    do {
      programs[key] = try Program(key.features)
    } catch {
      programs[key] = .some(nil)
      note(error)
    }
    return programs[key] ?? nil
  }
}
