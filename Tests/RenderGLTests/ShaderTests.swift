import Foundation
import Testing

@testable import RenderGL

/// Mesa accepts more than GLSL ES 1.00 allows, so the reference compiler checks what small GPUs will be given.
@Suite struct ShaderTests {
  /// Each paint with each kind of edge.
  static let variants: [Features] = {
    let choices: [[Features]] = [
      [
        [], .dither, .texture, [.texture, .tint], [.texture, .solidify], [.texture, .blur], [.texture, .verbatim],
        .ramp, [.ramp, .dither],
        [.ramp, .radial], [.ramp, .radial, .dither], [.ramp, .conic], [.ramp, .conic, .dither],
      ],
      [[], .shape, [.shape, .outline], [.shape, .outline, .continuous]],
      [[], .clip, [.clip, .continuous]],
      [[], .cut],
    ]
    let all = choices.reduce([Features()]) { sets, choice in sets.flatMap { choice.map($0.union) } }
    // A blur is a pass of its own, with no edge.
    let live: [Features] = [
      [.texture, .convert], [.texture, .convert, .chroma], [.texture, .convert, .chroma, .planar],
    ]
    // Conversions and filters use no attribute, so the fewest and the most edges stand for all.
    let edges: [Features] = [[], [.shape, .outline, .continuous, .clip], [.shape, .outline, .clip, .cut]]
    let recolored = (live + [.texture, [.texture, .tint], [.texture, .solidify], .dither, [.ramp, .conic, .dither]])
      .flatMap { paint in [[], .matrix, [.matrix, .chain], .opacity].map(paint.union) }.flatMap { edges.map($0.union) }
    return Set(all + recolored).filter { !$0.contains(.blur) || $0 == [.texture, .blur] }.sorted {
      $0.rawValue < $1.rawValue
    }
  }()

  @Test func theVariantsCoverEveryFeature() {
    #expect(Self.variants.reduce(Features()) { $0.union($1) }.rawValue == (1 << Features.macros.count) - 1)
  }

  @Test func everyVariantIsGLSLES100AtBothPrecisions() throws {
    var files: [String: String] = [:]
    for features in Self.variants {
      let (vertex, fragment) = Program.sources(for: features)
      files["\(features.rawValue).vert"] = vertex
      files["\(features.rawValue).frag"] = fragment
      files["\(features.rawValue)-medium.frag"] = fragment.replacing("GL_FRAGMENT_PRECISION_HIGH", with: "NEVER")
    }
    let result = try validate(files)
    #expect(result.status == 0, "\(result.output.split(separator: "\n").filter { $0.contains("ERROR") }.prefix(20))")
  }

  @Test func theValidatorRefusesLaterGLSL() throws {
    let source = "#version 100\nvoid main() { gl_FragColor = vec4(round(0.4)); }\n"
    #expect(try validate(["late.frag": source]).status != 0)
  }

  /// vc4 and Mali-400 have eight. GLSL ES packs two `vec2` into one of them.
  @Test func noVariantHasMoreThanEightVaryings() throws {
    let files = Self.variants.map { ("\($0.rawValue).vert", Program.sources(for: $0).vertex) }
    let shaders = try validate(Dictionary(uniqueKeysWithValues: files), "-E").output.split(separator: "void main")
    #expect(shaders.count == files.count + 1)
    for shader in shaders {
      let lines = shader.split(separator: "\n").filter { $0.contains("varying") }
      let halves = lines.map { $0.split(separator: ",").count * ($0.contains("vec2") ? 1 : 2) }
      #expect(halves.reduce(0, +) <= 16, "\(lines)")
    }
  }

  private func validate(_ files: [String: String], _ flags: String...) throws -> (status: Int32, output: String) {
    let folder = URL.temporaryDirectory.appending(path: "lamina-shaders-\(UUID())")
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    defer { try? FileManager.default.removeItem(at: folder) }
    for (name, text) in files { try Data(text.utf8).write(to: folder.appending(path: name)) }
    let (process, pipe) = (Process(), Pipe())
    process.executableURL = URL(filePath: "/usr/bin/glslangValidator")
    process.arguments = flags + files.keys.map { folder.appending(path: $0).path }
    process.standardOutput = pipe
    try process.run()
    let output = String(decoding: pipe.fileHandleForReading.readDataToEndOfFile(), as: UTF8.self)
    process.waitUntilExit()
    return (process.terminationStatus, output)
  }
}
