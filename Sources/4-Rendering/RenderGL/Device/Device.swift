import CGLES
import Compositor
import Content
import Geometry
import Platform

/// The GL context: its textures and programs, and the calls that draw batches.
final class Device {
  /// The side of the largest texture: what every GPU must allow, and the most that is used by default.
  static let leastTextureLimit: Int = 2048
  private static let defaultTextureLimit = 8192
  /// More than the five changes after which Mesa lays the vertex arrays out anew.
  private static let settlingDraws = 8
  private static let floatsPerAttribute: GLint = 4
  private static let firstImportingMesa = 25

  let name: String
  let largestTexture: Int
  let subpixelBits: Int
  let isLLVMPipe: Bool
  /// Whether an upload can skip the rest of each row.
  let takesRowLength: Bool
  /// Whether dma-bufs may be given to the driver. Mesa's software driver crashed on those of other devices before 25.
  let mayImport: Bool
  /// What could not be drawn, until someone takes it for the log.
  var failures: [RenderError] = []
  /// While this is set nothing is drawn, because some drivers crash in a draw that follows a failed allocation.
  var isOutOfMemory: Bool = false

  private struct ProgramKey: Hashable {
    let features: Features
    var blending: Blending = .normal
    var isNearest: Bool = false
    var hasPowerOfTwoSide: Bool = false
  }

  /// BGRA needs no reordering of cairo's pixels, and is the only format of llvmpipe's fast path.
  private let format: GLenum
  private var programs: [ProgramKey: Program?] = [:]
  private var textures: Set<GLuint> = []
  /// By the name of their texture.
  private var surfaces: [GLuint: Framebuffer] = [:]
  /// Of the pass that has begun.
  private var view = SIMD4<Float>.zero
  private var isTargetOpaque = true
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
    guard largest >= Self.leastTextureLimit else {
      throw RenderError(
        description: "\(renderer) has textures of \(largest) pixels, and at least \(Self.leastTextureLimit) are needed")
    }
    let wanted = environmentVariable("LAMINA_MAX_TEXTURE_SIZE").flatMap(Int.init) ?? Self.defaultTextureLimit
    largestTexture = min(largest, max(wanted, Self.leastTextureLimit))
    isLLVMPipe = renderer.hasPrefix("llvmpipe")
    takesRowLength = extensions.contains("GL_EXT_unpack_subimage")
    let mesaVersion = text(GL_VERSION)?.split(separator: "Mesa ").last.flatMap { Int($0.prefix { $0 != "." }) }
    mayImport =
      extensions.contains("GL_OES_EGL_image")
      && (!isLLVMPipe || (mesaVersion ?? 0 >= Self.firstImportingMesa && !DMAImporter.isSoftwareOnCard))
    indices = QuadIndices(inRuns: isLLVMPipe && extensions.contains("GL_EXT_multi_draw_arrays"))
    guard checkMemory() else {
      indices.delete()
      throw RenderError(description: "\(renderer) has no memory for an index buffer")
    }
    glDisable(GLenum(GL_DITHER))
    if isLLVMPipe { Self.settleVertexLayout() }
  }

  /// Once the vertex arrays have changed five times, Mesa lays them out anew, and llvmpipe then compiles every vertex
  /// shader again. Draws of nothing get that over with before there is any.
  private static func settleVertexLayout() {
    glEnableVertexAttribArray(0)
    for change in 1...settlingDraws {
      glVertexAttribPointer(
        0, floatsPerAttribute, GLenum(GL_FLOAT), 0, 0,
        UnsafeRawPointer(bitPattern: MemoryLayout<SIMD4<Float>>.stride * change))
      glDrawArrays(GLenum(GL_TRIANGLES), 0, 0)
    }
    glDisableVertexAttribArray(0)
    // There may be no framebuffer yet.
    _ = glGetError()
  }

  /// Frees everything in the context.
  func close() {
    indices.delete()
    for name in textures { delete(TextureID(rawValue: name)) }
    deletePrograms()
  }

  func deletePrograms() {
    glUseProgram(0)
    for case let program? in programs.values { glDeleteProgram(program.name) }
    programs = [:]
  }

  /// Takes GL's error. False if the driver has run out of memory since `isOutOfMemory` was cleared.
  func checkMemory() -> Bool {
    if glGetError() == GL_OUT_OF_MEMORY { isOutOfMemory = true }
    return !isOutOfMemory
  }

  // MARK: Textures

  /// It has no pixels yet.
  static func bindNewTexture() -> GLuint {
    var name: GLuint = 0
    glGenTextures(1, &name)
    glBindTexture(GLenum(GL_TEXTURE_2D), name)
    for axis in [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T] {
      glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(axis), GL_CLAMP_TO_EDGE)
    }
    setFilter(isNearest: false)
    return name
  }

  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> TextureID? {
    // GL keeps only its first error, so an earlier one would hide this call's.
    guard checkMemory() else { return nil }
    var name = Self.bindNewTexture()
    glTexImage2D(
      GLenum(GL_TEXTURE_2D), 0, GLint(format), GLsizei(width), GLsizei(height), 0, format, GLenum(GL_UNSIGNED_BYTE),
      bitmap.map(pixels))
    guard checkMemory() else {
      glDeleteTextures(1, &name)
      return nil
    }
    textures.insert(name)
    return TextureID(rawValue: name)
  }

  func makeSurface(width: Int, height: Int) -> TextureID? {
    guard let texture = makeTexture(width: width, height: height, from: nil) else { return nil }
    var name: GLuint = 0
    glGenFramebuffers(1, &name)
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), name)
    glFramebufferTexture2D(
      GLenum(GL_FRAMEBUFFER), GLenum(GL_COLOR_ATTACHMENT0), GLenum(GL_TEXTURE_2D), texture.rawValue, 0)
    surfaces[texture.rawValue] = Framebuffer(name: name, isTopDown: true)
    guard checkMemory() else {
      delete(texture)
      return nil
    }
    return texture
  }

  func isSurface(_ texture: TextureID) -> Bool { surfaces[texture.rawValue] != nil }

  func write(_ bitmap: Bitmap, to texture: TextureID, at place: PixelRect) -> Bool {
    guard checkMemory() else { return false }
    glBindTexture(GLenum(GL_TEXTURE_2D), texture.rawValue)
    glTexSubImage2D(
      GLenum(GL_TEXTURE_2D), 0, GLint(place.minX), GLint(place.minY), GLsizei(place.width), GLsizei(place.height),
      format, GLenum(GL_UNSIGNED_BYTE), pixels(of: bitmap))
    return checkMemory()
  }

  func delete(_ texture: TextureID) {
    var name = texture.rawValue
    if var framebuffer = surfaces.removeValue(forKey: name)?.name { glDeleteFramebuffers(1, &framebuffer) }
    textures.remove(name)
    glDeleteTextures(1, &name)
  }

  func read(_ destination: Pass.Destination, width: Int, height: Int) -> Bitmap {
    var pixels = [UInt32](repeating: 0, count: width * height)
    let isTopDown = bind(destination).isTopDown
    glReadPixels(0, 0, GLsizei(width), GLsizei(height), GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE), &pixels)
    for index in pixels.indices { pixels[index] = Self.swappingRedAndBlue(pixels[index]) }
    for row in 0..<height / 2 where !isTopDown {
      for column in 0..<width { pixels.swapAt(row * width + column, (height - 1 - row) * width + column) }
    }
    return Bitmap(width: width, height: height, pixels: pixels)
  }

  private func bind(_ destination: Pass.Destination) -> Framebuffer {
    let framebuffer =
      switch destination {
      case .buffer(let buffer): Framebuffer(buffer)
      case .surface(let texture): surfaces[texture.rawValue] ?? Framebuffer(name: 0, isTopDown: true)
      }
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer.name)
    return framebuffer
  }

  private func pixels(of bitmap: Bitmap) -> [UInt32] {
    format == GLenum(GL_RGBA) ? bitmap.pixels.map(Self.swappingRedAndBlue) : bitmap.pixels
  }

  private static func swappingRedAndBlue(_ pixel: UInt32) -> UInt32 {
    pixel & 0xFF00_FF00 | (pixel & 0xFF) << 16 | (pixel >> 16) & 0xFF
  }

  private static func setFilter(isNearest: Bool) {
    glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(GL_TEXTURE_MIN_FILTER), isNearest ? GL_NEAREST : GL_LINEAR)
    glTexParameteri(GLenum(GL_TEXTURE_2D), GLenum(GL_TEXTURE_MAG_FILTER), isNearest ? GL_NEAREST : GL_LINEAR)
  }

  // MARK: Drawing

  /// Directs drawing to `area` of a target.
  func begin(_ target: Pass.Target, within area: PixelRect, clearingTo color: SIMD4<Float>?) {
    guard !isOutOfMemory else { return }
    let frame = target.frame
    let isTopDown = bind(target.destination).isTopDown
    let scale = Point(2 / frame.rect.width, (isTopDown ? 2 : -2) / frame.rect.height)
    view = SIMD4<Float>(SIMD4(scale.x, scale.y, -frame.rect.center.x * scale.x, -frame.rect.center.y * scale.y))
    isTargetOpaque = target.isOpaque
    glViewport(0, 0, GLsizei(frame.width), GLsizei(frame.height))
    if area != frame {
      let bottom = isTopDown ? area.minY - frame.minY : frame.maxY - area.maxY
      glEnable(GLenum(GL_SCISSOR_TEST))
      glScissor(GLint(area.minX - frame.minX), GLint(bottom), GLsizei(area.width), GLsizei(area.height))
    } else {
      glDisable(GLenum(GL_SCISSOR_TEST))
    }
    guard let color else { return }
    glClearColor(color.x, color.y, color.z, color.w)
    glClear(GLbitfield(GL_COLOR_BUFFER_BIT))
  }

  /// How many calls `draw` makes for a batch.
  static func drawCalls(for batch: Batch, onOpaqueTarget: Bool) -> Int {
    let quads = batch.vertices.count / Program.attributeCount(for: batch.key.features) / QuadIndices.verticesPerQuad
    let rounds = batch.key.blending == .multiply && !onOpaqueTarget ? 2 : 1
    return rounds * ((quads + QuadIndices.mostQuads - 1) / QuadIndices.mostQuads)
  }

  func draw(
    _ vertices: ArraySlice<SIMD4<Float>>, with key: BatchKey, uniforms: Uniforms?,
    filterRows: ArraySlice<SIMD4<Float>> = []
  ) {
    guard !isOutOfMemory, !vertices.isEmpty, let program = program(for: key) else { return }
    glUseProgram(program.name)
    glUniform4f(program.view, view.x, view.y, view.z, view.w)
    if let uniforms {
      withUnsafeBytes(of: uniforms.table) { bytes in
        let numbers = bytes.assumingMemoryBound(to: GLfloat.self).baseAddress
        glUniform4fv(program.table, GLsizei(Uniforms.Table.count), numbers)
        glUniform4fv(program.offsets, GLsizei(Uniforms.offsetCount), numbers)
      }
    }
    if !filterRows.isEmpty {
      filterRows.withUnsafeBytes { bytes in
        glUniform4fv(
          program.filterRows, GLsizei(filterRows.count), bytes.assumingMemoryBound(to: GLfloat.self).baseAddress)
      }
      glUniform1i(program.matrixCount, GLint(filterRows.count / 3))
    }
    if key.features.contains(.texture) {
      bindTextures(for: key, planes: key.features.contains(.convert) ? uniforms?.planes : nil)
    }
    for location in 0..<Program.mostAttributes {
      if location < program.attributeCount {
        glEnableVertexAttribArray(GLuint(location))
      } else {
        glDisableVertexAttribArray(GLuint(location))
      }
    }
    if key.blending == .replace { glDisable(GLenum(GL_BLEND)) } else { glEnable(GLenum(GL_BLEND)) }
    switch key.blending {
    case .replace: break
    case .normal: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_ALPHA))
    case .add: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE))
    case .screen: glBlendFunc(GLenum(GL_ONE), GLenum(GL_ONE_MINUS_SRC_COLOR))
    case .mask: glBlendFunc(GLenum(GL_ZERO), GLenum(GL_SRC_ALPHA))
    case .erase: glBlendFunc(GLenum(GL_ZERO), GLenum(GL_ONE_MINUS_SRC_ALPHA))
    case .multiply:
      glBlendFunc(GLenum(GL_DST_COLOR), GLenum(GL_ONE_MINUS_SRC_ALPHA))
      guard !isTargetOpaque else { break }
      // Where the target is transparent there is nothing to multiply by, and the source must show as it is.
      drawQuads(vertices, attributes: program.attributeCount)
      glBlendFunc(GLenum(GL_ONE_MINUS_DST_ALPHA), GLenum(GL_ONE))
    }
    drawQuads(vertices, attributes: program.attributeCount)
  }

  private func bindTextures(for key: BatchKey, planes: PlaneTextures.Names?) {
    if let planes, key.features.contains(.chroma) {
      for unit in 1...(key.features.contains(.planar) ? 2 : 1) {
        glActiveTexture(GLenum(GL_TEXTURE0) + GLenum(unit))
        glBindTexture(GLenum(GL_TEXTURE_2D), planes[unit])
      }
      glActiveTexture(GLenum(GL_TEXTURE0))
    }
    glBindTexture(GLenum(GL_TEXTURE_2D), planes?[0] ?? key.texture.id.rawValue)
    Self.setFilter(isNearest: key.isNearest)
  }

  /// llvmpipe queues any amount of work in the process's own memory, and crashes when that runs out.
  func drainQueuedWork() {
    if isLLVMPipe { glFinish() }
  }

  private func drawQuads(_ vertices: ArraySlice<SIMD4<Float>>, attributes: Int) {
    let quads = vertices.count / attributes / QuadIndices.verticesPerQuad
    let size = MemoryLayout<SIMD4<Float>>.stride
    vertices.withUnsafeBytes { bytes in
      for first in stride(from: 0, to: quads, by: QuadIndices.mostQuads) {
        for location in 0..<attributes {
          let start = bytes.baseAddress?.advanced(
            by: (first * QuadIndices.verticesPerQuad * attributes + location) * size)
          glVertexAttribPointer(
            GLuint(location), Self.floatsPerAttribute, GLenum(GL_FLOAT), 0, GLsizei(attributes * size), start)
        }
        let count = min(quads - first, QuadIndices.mostQuads)
        indices.draw(quads: count)
      }
    }
  }

  /// Nil if the driver refuses it, which is found out once, or has no memory for it now.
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
      guard checkMemory() else { return nil }
      programs[key] = .some(nil)
      failures.append(error)
    }
    return programs[key] ?? nil
  }
}
