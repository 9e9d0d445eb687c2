import Geometry

// What a frame reads of each layer is always inlined. A call would copy the node's values and retain their five arrays.
extension LayerValues {
  @inlinable @inline(__always) public var bounds: Rect { rect(.bounds) }

  @inlinable @inline(__always) public var size: Size {
    let bounds = vectors[Property.bounds.slot]
    return Size(max(bounds.z, 0), max(bounds.w, 0))
  }

  /// Opacity and the fade of `hidden` together.
  @inlinable @inline(__always) public var alpha: Double {
    self[.opacity].clamped(0, 1) * (mayDiffer(.hidden) ? 1 - self[.hidden].clamped(0, 1) : 1)
  }

  /// Whether the sublayers keep their depth and are not flattened into this layer's plane.
  @inlinable @inline(__always) public var keepsDepth: Bool {
    switch type {
    case .transform: true
    case .replicator: flag(.preservesDepth)
    default: false
    }
  }

  /// The anchor point in the layer's own coordinates.
  @inlinable @inline(__always) public var pivot: SIMD3<Double> {
    let bounds = vectors[Property.bounds.slot]
    let anchor = point(.anchorPoint)
    return SIMD3(bounds.x + max(bounds.z, 0) * anchor.x, bounds.y + max(bounds.w, 0) * anchor.y, self[.anchorPointZ])
  }

  /// From the layer's coordinates to its parent's, before the parent's `sublayerTransform`.
  @inlinable @inline(__always) public var matrix: Matrix {
    let shift = SIMD3(vectors[Property.position.slot].lowHalf, self[.zPosition])
    guard hasTransform(.transform) else {
      let offset = shift - pivot
      return .translation(offset.x, offset.y, offset.z)
    }
    return self[transform: .transform].matrix(for: size).pivoted(on: pivot, movedTo: shift)
  }

  /// Whether `transform` consists of components that only scale, move, and turn about z.
  @inlinable @inline(__always) public var hasPlanarTransform: Bool {
    let slot = Property.transform.slot
    let isWhole = vectors[slot + TransformValue.translationSlot].w != 0
    let angles = vectors[slot + TransformValue.anglesSlot]
    // The skew is followed by the perspective and the percentages.
    return !isWhole && angles.x == 0 && angles.y == 0
      && !vectors.has(slot + TransformValue.skewSlot, count: TransformValue.slotCount - TransformValue.skewSlot)
  }

  /// Where `hasPlanarTransform` holds, its projection is `matrix.flattened`, for a fraction of the arithmetic.
  @inlinable @inline(__always) public var planarPlacement: PlanarPlacement {
    let slot = Property.transform.slot
    let translation = vectors[slot + TransformValue.translationSlot]
    let scale = vectors[slot + TransformValue.scaleSlot]
    let pivot = pivot
    return PlanarPlacement(
      pivot: Point(pivot.x, pivot.y), scale: Point(scale.x, scale.y),
      angle: vectors[slot + TransformValue.anglesSlot].z,
      position: point(.position) + Point(translation.x, translation.y))
  }

  /// A transform property as it applies to the sublayers, or nil if it was never set.
  @inlinable public func pivoted(_ property: Property) -> Matrix? {
    hasTransform(property) ? self[transform: property].matrix(for: size).pivoted(on: pivot, movedTo: pivot) : nil
  }

  /// False means that `sublayerMatrix` is certainly nil.
  @inlinable @inline(__always) public var transformsSublayers: Bool {
    hasTransform(.sublayerTransform) || mayDiffer(.zoomScale)
  }

  /// What the layer does to its sublayers: a scroll layer's zoom, and then `sublayerTransform`.
  @inlinable public var sublayerMatrix: Matrix? {
    guard mayDiffer(.zoomScale) else { return pivoted(.sublayerTransform) }
    let zoom = Matrix.scale(zoom, zoom, 1)
    return pivoted(.sublayerTransform).map { zoom * $0 } ?? zoom
  }

  /// The frame as it is written: without the transform.
  @inlinable public var plainFrame: SIMD4<Double> {
    get {
      let size = vectors[Property.bounds.slot].highHalf
      let origin = vectors[Property.position.slot].lowHalf - size * vectors[Property.anchorPoint.slot].lowHalf
      return SIMD4(lowHalf: origin, highHalf: size)
    }
    set {
      let anchor = vectors[Property.anchorPoint.slot].lowHalf
      vectors[Property.bounds.slot].highHalf = newValue.highHalf
      vectors[Property.position.slot].lowHalf = newValue.lowHalf + newValue.highHalf * anchor
    }
  }

  /// The frame as it is read: the box around the transformed bounds.
  public var frame: SIMD4<Double> {
    guard self[transform: .transform] != TransformValue() else { return plainFrame }
    let projection = matrix.flattened
    let bounds = bounds
    let box = (0..<4).reduce(Rect.null) { $0.union(projection.project(bounds.corner($1)) ?? point(.position)) }
    return SIMD4(box)
  }

  /// Whether `point` lies within the bounds as `masksToBounds` clips them.
  public func roundedBoundsContain(_ point: Point) -> Bool {
    let bounds = bounds
    guard bounds.contains(point) else { return false }
    let radius = self[.cornerRadius].clamped(0, min(bounds.width, bounds.height) / 2)
    let offset = point - bounds.center
    let corner = (offset.x > 0 ? 1 : 0) + (offset.y > 0 ? 2 : 0)
    let past = Point(abs(offset.x) - bounds.width / 2 + radius, abs(offset.y) - bounds.height / 2 + radius)
    return integer(.maskedCorners) >> corner & 1 == 0 || past.x <= 0 || past.y <= 0 || past.length <= radius
  }
}

extension Matrix {
  /// Moves `pivot` to the origin, applies this matrix, and moves the origin to `target`.
  @inlinable public func pivoted(on pivot: SIMD3<Double>, movedTo target: SIMD3<Double>) -> Matrix {
    let shift = SIMD4(target, 0)
    let last = apply(to: SIMD4(-pivot, 1))
    return Matrix(row1 + shift * row1.w, row2 + shift * row2.w, row3 + shift * row3.w, last + shift * last.w)
  }
}

extension Size {
  /// The factor that makes this size just fit into `room`.
  public func scale(toFit room: Size) -> Double { isEmpty ? 1 : min(room.width / width, room.height / height) }
}
