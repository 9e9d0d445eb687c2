import CEGL
import CGLES

/// The index buffer that makes two triangles of every four vertices. It stays bound for the life of the context.
struct QuadIndices {
  /// As many as 16-bit indices can reach.
  static let mostQuads: Int = 16384
  static let verticesPerQuad: Int = 4
  /// llvmpipe draws a pair of triangles as one rectangle, over twice as fast, but it cuts long draws every 1023 indices
  /// and then no longer sees the pairs. Runs of this length stay whole.
  private static let quadsPerRun = 170
  private static let indicesPerQuad = 6
  private static let indexBytes = MemoryLayout<GLushort>.size

  private var buffer: GLuint = 0
  private let drawRuns: PFNGLMULTIDRAWELEMENTSEXTPROC?
  private let runStarts: [UnsafeRawPointer?]

  init(inRuns: Bool) {
    let pattern: [Int] = [0, 1, 2, 0, 2, 3]
    let indices = (0..<pattern.count * Self.mostQuads).map { (index: Int) -> GLushort in
      let (quad, corner) = index.quotientAndRemainder(dividingBy: pattern.count)
      return GLushort(quad * Self.verticesPerQuad + pattern[corner])
    }
    glGenBuffers(1, &buffer)
    glBindBuffer(GLenum(GL_ELEMENT_ARRAY_BUFFER), buffer)
    glBufferData(GLenum(GL_ELEMENT_ARRAY_BUFFER), indices.count * Self.indexBytes, indices, GLenum(GL_STATIC_DRAW))
    let function = inRuns ? eglGetProcAddress("glMultiDrawElementsEXT") : nil
    drawRuns = function.map { unsafeBitCast($0, to: PFNGLMULTIDRAWELEMENTSEXTPROC.self) }
    runStarts = stride(from: 0, to: Self.mostQuads, by: Self.quadsPerRun).map {
      UnsafeRawPointer(bitPattern: $0 * Self.indicesPerQuad * Self.indexBytes)
    }
  }

  func delete() { withUnsafePointer(to: buffer) { glDeleteBuffers(1, $0) } }

  /// One call, whether or not it is made of runs.
  func draw(quads: Int) {
    guard let drawRuns, quads > Self.quadsPerRun else {
      return glDrawElements(GLenum(GL_TRIANGLES), GLsizei(Self.indicesPerQuad * quads), GLenum(GL_UNSIGNED_SHORT), nil)
    }
    let runs = (quads + Self.quadsPerRun - 1) / Self.quadsPerRun
    withUnsafeTemporaryAllocation(of: GLsizei.self, capacity: runs) { counts in
      for run in 0..<runs {
        counts[run] = GLsizei(Self.indicesPerQuad * min(quads - run * Self.quadsPerRun, Self.quadsPerRun))
      }
      drawRuns(GLenum(GL_TRIANGLES), counts.baseAddress, GLenum(GL_UNSIGNED_SHORT), runStarts, GLsizei(runs))
    }
  }
}
