import Geometry
import Glibc

/// The parts of the shader that a draw call needs. Each set is one small program.
struct Features: OptionSet, Hashable {
  let rawValue: UInt16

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

  /// The macro of each bit in the shaders.
  static let macros: [String] = [
    "TEXTURE", "TINT", "SHAPE", "OUTLINE", "CONTINUOUS", "CLIP", "CUT", "DITHER", "RAMP", "RADIAL", "CONIC", "BLUR",
    "SOLIDIFY", "VERBATIM",
  ]

  var hasCoordinates: Bool { !isDisjoint(with: [.texture, .ramp, .clip]) }
}

enum Blending: Equatable {
  case replace, normal, add, multiply, screen
  /// Keeps of the target only as much as the source has alpha.
  case mask
}

/// The uniforms of a gradient's stops or a blur's taps.
typealias Uniforms = InlineArray<13, SIMD4<Float>>

/// What fills a primitive.
struct Paint {
  /// Premultiplied. With a slope it is the colour where `u` is 0.
  var color: SIMD4<Float>
  var slope: SIMD4<Float> = .zero
  /// The texture or gradient coordinates, as functions of (x, y, 1).
  var u: SIMD3<Double> = .zero
  var v: SIMD3<Double> = .zero
  var texture: Texture = .none
  /// For `tint`: the share of the texture's own colours.
  var keep: Float = 0
  /// An index into the display list's uniforms.
  var uniforms: Int32 = -1
  var features: Features = []
  var isNearest: Bool = false
  /// Whether what `color` is multiplied by has no translucent part.
  var isSolid: Bool = true

  var isOpaque: Bool { isSolid && color.w >= 1 && slope.w == 0 }
}

extension Paint {
  /// Shows `place` of a texture over `area`.
  init(_ texture: Texture, place: Rect, over area: Rect, color: SIMD4<Float>) {
    let (width, height) = (Double(texture.width), Double(texture.height))
    let map = Projection(from: area, to: place.scaled(x: 1 / width, y: 1 / height))
    self.init(
      color: color, u: SIMD3(map.row1.x, 0, map.row3.x), v: SIMD3(0, map.row2.y, map.row3.y), texture: texture,
      features: .texture, isSolid: false)
  }
}

/// A rectangle with antialiased edges.
struct RoundedRect {
  var rect: Rect
  /// How far a corner reaches along the edges. It fits the rectangle.
  private(set) var radius: Double = 0
  /// The corner is a superellipse of this degree.
  private(set) var exponent: Double = 2
  /// Top left, top right, bottom left and bottom right, as bits from the lowest.
  var corners: Int = 15
  /// Only this much is filled, inward from the edge; infinite fills it all.
  var border: Double = .infinity

  init(_ rect: Rect, radius: Double = 0, isContinuous: Bool = false) {
    self.rect = rect
    let room = min(rect.width, rect.height) / 2
    self.radius = radius.clamped(0, room)
    guard isContinuous, self.radius > 0 else { return }
    // Apple's continuous corner starts 1.528 radii from the corner, and passes through the middle of the plain one.
    let reach = min(1.528 * self.radius, room)
    exponent = -1 / log2(1 - (1 - 0.5.squareRoot()) * self.radius / reach)
    self.radius = reach
  }

  var isContinuous: Bool { exponent > 2.001 }
  var hasBorder: Bool { border.isFinite }

  /// The radius of the corner that is nearest to `point`.
  func radius(toward point: Point) -> Double {
    guard corners != 15 else { return radius }
    return corners >> ((point.x > rect.center.x ? 1 : 0) + (point.y > rect.center.y ? 2 : 0)) & 1 == 1 ? radius : 0
  }

  func resized(to new: Rect) -> RoundedRect {
    var resized = self
    resized.rect = new
    resized.radius = min(radius, new.width / 2, new.height / 2)
    return resized
  }

  func inset(by margin: Double) -> RoundedRect {
    var inner = self
    (inner.rect, inner.radius) = (rect.outset(by: -margin), max(radius - margin, 0))
    return inner
  }

  /// Whether `area` lies inside, at least `margin` from the edge.
  func surrounds(_ area: Rect, margin: Point) -> Bool {
    let inner = rect.outset(x: -margin.x, y: -margin.y)
    return inner.outset(x: -radius, y: 0).contains(area) || inner.outset(x: 0, y: -radius).contains(area)
  }
}

/// One thing to draw.
struct Primitive {
  var toTarget: Projection
  var paint: Paint
  /// Its edges are hard, so that the tiles of an image join. Where the shape gives the edge, it is far outside.
  var region: Rect = .everything
  var shape: RoundedRect?
  var clip: Int32
  var blending: Blending = .normal
  /// If not empty, the primitive is these sprites of the display list, each a copy of `region`.
  var sprites: Range<Int> = 0..<0
}

/// What limits a primitive, in the pixels of its pass.
struct Clip {
  struct Shape {
    let outline: RoundedRect
    let fromTarget: Projection
    /// Pixels per unit of the outline.
    let scale: Point
    /// Pixels that the shape leaves whole, if it is upright.
    let interior: PixelRect
  }

  /// A hard limit. Where nothing clips, it keeps coordinates within what a rasteriser can take.
  var box: PixelRect
  /// The part of the box that this pass draws.
  var visible: PixelRect
  var shape: Shape?
  /// The newest of a chain in the display list's cuts, or -1.
  var cut: Int32 = -1
}

/// Where one plane crosses another. The side on which the line is positive is kept.
struct Cut {
  /// Scaled so that it measures pixels.
  let line: SIMD3<Double>
  /// Whether the kept side is in front of the other plane, and so is drawn after the rest of its own.
  let isFront: Bool
  let previous: Int32
}

/// What painting a tree yields. The arrays are used as stacks by nested passes, and keep their capacity.
final class DisplayList {
  var primitives: [Primitive] = []
  var clips: [Clip] = []
  var cuts: [Cut] = []
  var sprites: [Sprite] = []
  var uniforms: [Uniforms] = []

  func removeAll() {
    primitives.removeAll(keepingCapacity: true)
    clips.removeAll(keepingCapacity: true)
    cuts.removeAll(keepingCapacity: true)
    sprites.removeAll(keepingCapacity: true)
    uniforms.removeAll(keepingCapacity: true)
  }

  func add(_ clip: Clip) -> Int32 {
    clips.append(clip)
    return Int32(truncatingIfNeeded: clips.count - 1)
  }

  func add(_ block: Uniforms) -> Int32 {
    uniforms.append(block)
    return Int32(truncatingIfNeeded: uniforms.count - 1)
  }
}
