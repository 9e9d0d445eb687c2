import Geometry
import Scene

/// What a node has to draw, worked out when it changes so that painting need not read every property.
struct Traits: OptionSet {
  let rawValue: UInt32

  static var background: Traits { Traits(rawValue: 1 << 0) }
  static var border: Traits { Traits(rawValue: 1 << 1) }
  static var image: Traits { Traits(rawValue: 1 << 2) }
  /// The text, shape, gradient or particles that the layer's type draws.
  static var figure: Traits { Traits(rawValue: 1 << 3) }
  static var sublayers: Traits { Traits(rawValue: 1 << 4) }
  static var clips: Traits { Traits(rawValue: 1 << 5) }
  static var shadow: Traits { Traits(rawValue: 1 << 6) }
  /// The shadow is that of the rounded bounds, and needs no picture of the layer.
  static var boxShadow: Traits { Traits(rawValue: 1 << 7) }
  static var blur: Traits { Traits(rawValue: 1 << 8) }
  static var backdrop: Traits { Traits(rawValue: 1 << 9) }
  static var mask: Traits { Traits(rawValue: 1 << 10) }
  static var rasterized: Traits { Traits(rawValue: 1 << 11) }
  /// Its own parts or its sublayers can cover each other, so opacity needs a group.
  static var overlaps: Traits { Traits(rawValue: 1 << 12) }
  /// It or a layer below it may have a backdrop blur.
  static var holdsBackdrop: Traits { Traits(rawValue: 1 << 13) }
  static var depth: Traits { Traits(rawValue: 1 << 14) }
  static var copies: Traits { Traits(rawValue: 1 << 15) }
  static var transition: Traits { Traits(rawValue: 1 << 16) }
  /// `allowsEdgeAntialiasing` is false.
  static var hardEdges: Traits { Traits(rawValue: 1 << 17) }

  /// Whether a change below shows elsewhere than just where it happens.
  var spreadsDamage: Bool {
    !isDisjoint(with: [.blur, .depth, .copies, .transition, .rasterized])
      || (contains(.shadow) && !contains(.boxShadow))
  }
}

extension Node {
  var traits: Traits {
    get { Traits(rawValue: drawn.traits) }
    set { drawn.traits = newValue.rawValue }
  }

  /// The body with its shadow and its mask, in the node's own coordinates.
  var maskedExtent: Rect {
    let traits = traits
    var extent = drawn.bodyExtent
    if traits.contains(.shadow) { extent = extent.union(shadowExtent.offset(by: shown.point(.shadowOffset))) }
    if traits.contains(.mask) { extent = extent.intersection(mask?.drawn.extent ?? .null) }
    return extent
  }

  /// All that the node draws, in its own coordinates.
  var ownExtent: Rect {
    let traits = traits
    guard !traits.isDisjoint(with: [.shadow, .mask, .blur, .backdrop]) else { return drawn.bodyExtent }
    let extent = maskedExtent.outset(by: traits.contains(.blur) ? Blur.reach * shown.sigma(.blurRadius) : 0)
    return traits.contains(.backdrop) ? extent.union(shown.bounds) : extent
  }

  /// What casts the shadow.
  var casterExtent: Rect {
    guard let shape = shapes?.shadow.extent, !shape.isEmpty else {
      return traits.contains(.boxShadow) ? shown.bounds : drawn.bodyExtent
    }
    return shape.offset(by: shown.bounds.origin)
  }

  /// Before the offset.
  var shadowExtent: Rect { casterExtent.outset(by: Blur.reach * shown.sigma(.shadowRadius)) }
}

extension LayerValues {
  /// A blur's standard deviation in points, bounded at far more than any screen can tell apart.
  func sigma(_ property: Property) -> Double { self[property].clamped(0, 2000) }

  @inline(__always) func isVisible(_ color: Property) -> Bool { vectors[color.slot].w > 0 }
}
