/// The parts of the shader that a draw call needs. Each set is one small program.
struct Features: OptionSet, Hashable {
  let rawValue: UInt32

  static var texture: Features { Features(rawValue: 1 << 0) }
  /// Colours the texture's alpha, and keeps only a share of its own colours.
  static var tint: Features { Features(rawValue: 1 << 1) }
  /// Coverage by the distance to a rounded rectangle.
  static var shape: Features { Features(rawValue: 1 << 2) }
  /// The same for borders, and for shapes that are stretched or in perspective.
  static var outline: Features { Features(rawValue: 1 << 3) }
  static var continuous: Features { Features(rawValue: 1 << 4) }
  static var clip: Features { Features(rawValue: 1 << 5) }
  /// Soft edges where planes cross.
  static var cut: Features { Features(rawValue: 1 << 6) }
  static var dither: Features { Features(rawValue: 1 << 7) }
  static var ramp: Features { Features(rawValue: 1 << 8) }
  static var radial: Features { Features(rawValue: 1 << 9) }
  static var conic: Features { Features(rawValue: 1 << 10) }
  static var blur: Features { Features(rawValue: 1 << 11) }
  /// Divides by the texture's alpha, which undoes a blur's fading at the edge of the screen.
  static var solidify: Features { Features(rawValue: 1 << 12) }
  /// Shows the texture as it is, which spares a software renderer a quarter of its work.
  static var verbatim: Features { Features(rawValue: 1 << 13) }
  /// Converts a live buffer's texels: those of one RGB plane, or else of luma and one or two planes of chroma.
  static var convert: Features { Features(rawValue: 1 << 14) }
  static var chroma: Features { Features(rawValue: 1 << 15) }
  static var planar: Features { Features(rawValue: 1 << 16) }
  /// Applies one colour matrix, or with `chain` several.
  static var matrix: Features { Features(rawValue: 1 << 17) }
  static var chain: Features { Features(rawValue: 1 << 18) }
  /// Makes an opacity of the colour.
  static var opacity: Features { Features(rawValue: 1 << 19) }

  /// The macro of each bit in the shaders.
  static let macros: [String] = [
    "TEXTURE", "TINT", "SHAPE", "OUTLINE", "CONTINUOUS", "CLIP", "CUT", "DITHER", "RAMP", "RADIAL", "CONIC", "BLUR",
    "SOLIDIFY", "VERBATIM", "CONVERT", "CHROMA", "PLANAR", "MATRIX", "CHAIN", "OPACITY",
  ]

  var hasCoordinates: Bool { !isDisjoint(with: [.texture, .ramp, .clip]) }
}
