import CGLES
import Compositor

/// The shader, compiled for one set of features.
struct Program {
  /// The attributes in the order of a vertex, each with the features that need it.
  private static let attributes: [(name: String, features: Features?)] = [
    ("position", nil), ("color", nil), ("coordinates", [.texture, .ramp, .clip]), ("shape", .shape),
    ("outline", .outline), ("clip", .clip), ("clipStyle", .clip), ("cut", .cut),
  ]
  static let mostAttributes: Int = attributes.count
  private static let longestLog = 1024

  let name: GLuint
  let attributeCount: Int
  let view: GLint
  let table: GLint
  let offsets: GLint
  let filterRows: GLint
  let matrixCount: GLint

  static func attributeNames(for features: Features) -> [String] {
    attributes.filter { $0.features?.isDisjoint(with: features) != true }.map(\.name)
  }

  /// The same as counting `attributeNames`, with no allocation.
  static func attributeCount(for features: Features) -> Int {
    attributes.count { $0.features?.isDisjoint(with: features) != true }
  }

  /// The vertex and the fragment shader.
  static func sources(for features: Features) -> (vertex: String, fragment: String) {
    let macros = Features.macros.indices.filter { features.rawValue >> $0 & 1 == 1 }.map {
      "#define \(Features.macros[$0])\n"
    }
    let head = "#version 100\n" + macros.joined()
    return (head + Shaders.varyings + Shaders.vertex, head + Shaders.precision + Shaders.varyings + Shaders.fragment)
  }

  init(_ features: Features) throws(RenderError) {
    name = glCreateProgram()
    let sources = Self.sources(for: features)
    for (kind, source) in [(GL_VERTEX_SHADER, sources.vertex), (GL_FRAGMENT_SHADER, sources.fragment)] {
      let shader = glCreateShader(GLenum(kind))
      source.withCString { text in withUnsafePointer(to: Optional(text)) { glShaderSource(shader, 1, $0, nil) } }
      glCompileShader(shader)
      glAttachShader(name, shader)
      glDeleteShader(shader)
    }
    let used = Self.attributeNames(for: features)
    for (location, attribute) in used.enumerated() { glBindAttribLocation(name, GLuint(location), attribute) }
    glLinkProgram(name)
    var isLinked: GLint = 0
    glGetProgramiv(name, GLenum(GL_LINK_STATUS), &isLinked)
    guard isLinked != 0 else {
      var log = [CChar](repeating: 0, count: Self.longestLog)
      glGetProgramInfoLog(name, GLsizei(log.count), nil, &log)
      glDeleteProgram(name)
      let reason = String(decoding: log.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)), as: UTF8.self)
      throw RenderError(description: "the GL driver refused shader variant \(features.rawValue): \(reason)")
    }
    attributeCount = used.count
    view = glGetUniformLocation(name, "view")
    table = glGetUniformLocation(name, "table")
    offsets = glGetUniformLocation(name, "offsets")
    filterRows = glGetUniformLocation(name, "filterRows")
    matrixCount = glGetUniformLocation(name, "matrixCount")
    glUseProgram(name)
    glUniform1i(glGetUniformLocation(name, "chroma"), 1)
    glUniform1i(glGetUniformLocation(name, "cr"), 2)
  }
}
