import Geometry
import Layers
import Rasters
import Stage

extension Node.Traits {
  /// Whether a change below shows elsewhere than just where it happens.
  var spreadsDamage: Bool {
    !isDisjoint(with: [.blur, .depth, .copies, .transition, .rasterized])
      || (contains(.shadow) && !contains(.boxShadow))
  }
}

extension Node {
  /// The body with its shadow and its mask, in the node's own coordinates.
  var maskedExtent: Rect {
    let traits = drawn.traits
    var extent = drawn.bodyExtent
    if traits.contains(.shadow) { extent = extent.union(shadowExtent.offset(by: shown.point(.shadowOffset))) }
    if traits.contains(.mask), let mask = limitingMask { extent = extent.intersection(mask.drawn.extent) }
    return extent
  }

  /// All that the node draws, in its own coordinates.
  @inline(__always) var ownExtent: Rect {
    drawn.traits.isDisjoint(with: [.shadow, .mask, .blur, .backdrop]) ? drawn.bodyExtent : extentWithEffects
  }

  private var extentWithEffects: Rect {
    let traits = drawn.traits
    let extent = maskedExtent.outset(by: traits.contains(.blur) ? Blur.reach * shown.sigma(.blurRadius) : 0)
    return traits.contains(.backdrop) ? extent.union(shown.bounds) : extent
  }

  /// What casts the shadow.
  var casterExtent: Rect {
    guard let shape = drawn.preparedShapes?.shadowExtent, !shape.isEmpty else {
      return drawn.traits.contains(.boxShadow) ? shown.bounds : drawn.bodyExtent
    }
    return shape.offset(by: shown.bounds.origin)
  }

  /// Before the offset.
  var shadowExtent: Rect { casterExtent.outset(by: Blur.reach * shown.sigma(.shadowRadius)) }
}

extension LayerValues {
  @inline(__always) func hasFilter(_ property: Property) -> Bool {
    hasObjects && !(self[blend: property].from.filter.isEmpty && self[blend: property].to.filter.isEmpty)
  }

  /// A blur's standard deviation in points, bounded at far more than any screen can tell apart.
  @inline(__always) func sigma(_ property: Property) -> Double {
    let mostSigma = 2000.0
    return self[property].clamped(0, mostSigma)
  }
}

extension Node.Drawn {
  /// Only the compositor sets `preparedShapes`, so it knows their class.
  var shapes: LayerShapes? {
    get { preparedShapes.map { unsafeDowncast($0, to: LayerShapes.self) } }
    set { preparedShapes = newValue }
  }
}
