import Geometry

/// Turns primitives into batched quads, each with the cheapest shader that draws it right.
final class Tessellator {
  /// Up to so many pixels, one quad with a distance shader is cheaper than more triangles without one.
  static let smallArea: Double = 4096
  /// From so many pixels on, doing without blending is worth a draw call.
  static let largeArea: Int = 32768

  /// Sixty full-HD screens. A software renderer takes seconds for that, and any more would trip the watchdog.
  static let mostPixels: Int = 128_000_000

  var pixelsLeft: Int = mostPixels
  let list: DisplayList
  let batcher: Batcher = Batcher()
  var usesOcclusion: Bool = true
  var carvesTurned: Bool = true
  var occlusion: Occlusion = Occlusion()
  var turnedOcclusion: TurnedOcclusion = TurnedOcclusion()
  var parts: [PixelRect] = []

  /// The primitive at work, and what is worked out once for it.
  var primitive: Primitive = Primitive(toTarget: .identity, paint: Paint(color: .zero), clip: 0)
  var index: Int = 0
  var clip: Clip = Clip(box: .empty, visible: .empty)
  /// From the primitive's coordinates to those of the clip's shape, if that can touch it.
  var toClip: Projection?
  var softCuts: InlineArray<4, SIMD3<Double>> = InlineArray(repeating: .zero)
  var hasSoftCuts: Bool = false

  init(list: DisplayList) {
    self.list = list
  }

  /// Batches a range of primitives for `area`. Returns the colour to clear it to first, if it needs clearing.
  func run(_ range: Range<Int>, in area: PixelRect, over background: SIMD4<Float>) -> SIMD4<Float>? {
    batcher.begin(area: area)
    occlusion.removeAll()
    turnedOcclusion.removeAll()
    var (first, clearColor): (Int, SIMD4<Float>?) = (range.lowerBound, background)
    for index in range.reversed() where usesOcclusion && canHide(list.primitives[index]) {
      guard list.primitives[index].toTarget.isAxisAligned else {
        let clip = Int(list.primitives[index].clip)
        if carvesTurned { turnedOcclusion.add(list.primitives[index], at: index, clip: list.clips[clip]) }
        continue
      }
      let (wide, tall) = opaqueAreas(of: list.primitives[index])
      if wide.contains(area) || tall.contains(area) {
        let isPlain = list.primitives[index].paint.features.isEmpty
        (first, clearColor) = isPlain ? (index + 1, list.primitives[index].paint.color) : (index, nil)
        if !isPlain { occlusion.add(area, of: index) }
        break
      }
      guard !occlusion.isFull else { continue }
      occlusion.add(wide.intersection(area), of: index)
      if tall != wide { occlusion.add(tall.intersection(area), of: index) }
    }
    pixelsLeft -= area.area / 4
    for index in first..<range.upperBound where pixelsLeft > 0 {
      (self.index, primitive) = (index, list.primitives[index])
      clip = list.clips[Int(primitive.clip)]
      clip.visible = clip.box.intersection(area)
      if primitive.sprites.isEmpty { addPrimitive() } else { addSprites() }
    }
    return clearColor
  }

  /// Whether nothing shows through its interior.
  @inline(__always) private func canHide(_ primitive: Primitive) -> Bool {
    guard primitive.paint.isOpaque, primitive.blending == .normal, primitive.sprites.isEmpty else { return false }
    return list.clips[Int(primitive.clip)].cut < 0 && primitive.shape?.hasBorder != true
  }

  func addPrimitive() {
    let area = primitive.shape?.rect.intersection(primitive.region) ?? primitive.region
    let bounds = PixelRect(covering: primitive.toTarget.bounds(of: area).outset(by: 1)).intersection(clip.visible)
    guard !bounds.isEmpty, occlusion.begin(index, bounds: bounds) else { return }
    pixelsLeft -= primitive.paint.features.isDisjoint(with: [.blur, .ramp]) ? bounds.area : 3 * bounds.area
    prepareClip(for: area)
    if clip.cut < 0, primitive.toTarget.isAxisAligned {
      addUpright()
    } else {
      if occlusion.isNear { occlusion.ignore(in: bounds) }
      addTurned(bounds: bounds)
    }
    batcher.endPrimitive()
  }

  private func prepareClip(for area: Rect) {
    (toClip, hasSoftCuts) = (nil, false)
    guard let shape = clip.shape else { return }
    let map = primitive.toTarget * shape.fromTarget
    let margin = Point(1.5 / shape.scale.x, 1.5 / shape.scale.y)
    if !shape.outline.surrounds(map.bounds(of: area), margin: margin) { toClip = map }
  }

  /// The state for a piece of the current primitive that needs `extra` beside its paint.
  @inline(__always) func key(adding extra: Features) -> BatchKey {
    var features = primitive.paint.features.union(extra)
    if extra.contains(.clip), clip.shape?.outline.isContinuous == true { features.insert(.continuous) }
    return BatchKey(
      features: features, texture: primitive.paint.texture, uniforms: primitive.paint.uniforms,
      blending: primitive.blending, isNearest: primitive.paint.isNearest)
  }

  /// Whether a piece that needs `extra` beside its paint, and that its shape covers whole, hides what is behind it.
  func isOpaque(adding extra: Features) -> Bool {
    extra.isEmpty && primitive.paint.isOpaque && primitive.blending == .normal
  }

  /// The cheaper state for such a piece.
  func opaque(_ blended: BatchKey) -> BatchKey {
    var key = blended
    key.blending = .replace
    if key.features == .texture, primitive.paint.color == .one { key.features.insert(.verbatim) }
    return key
  }

  // MARK: Sprites

  private func addSprites() {
    let (template, map, quad) = (primitive, primitive.toTarget, primitive.region)
    let isPlain = clip.shape == nil && clip.cut < 0 && template.shape == nil && map.isAffine
    guard occlusion.begin(index, bounds: clip.visible) else { return }
    occlusion.ignore(in: clip.visible)
    var batch = batcher.batch(for: key(adding: []), bounds: clip.visible, pixels: .max)
    batcher.endPrimitive()

    let (row1, row2, row3) = (SIMD3<Float>(map.row1), SIMD3<Float>(map.row2), SIMD3<Float>(map.row3))
    let (half, paint) = (SIMD2(Float(quad.maxX), Float(quad.maxY)), template.paint)
    let low = SIMD2(Float(paint.u.x * quad.minX + paint.u.z), Float(paint.v.y * quad.minY + paint.v.z))
    let high = SIMD2(Float(paint.u.x * quad.maxX + paint.u.z), Float(paint.v.y * quad.maxY + paint.v.z))
    let (box, visible) = (SIMD4<Float>(clip.box), SIMD4<Float>(clip.visible))
    for number in template.sprites where pixelsLeft > 0 {
      let sprite = list.sprites[number]
      let center = SIMD4(row1 * sprite.center.x + row2 * sprite.center.y + row3, 0)
      let across = SIMD4((row1 * sprite.axis.x + row2 * sprite.axis.y) * half.x, 0)
      let down = SIMD4((row2 * sprite.axis.x - row1 * sprite.axis.y) * half.y, 0)
      let reach = SIMD2(abs(across.x) + abs(down.x), abs(across.y) + abs(down.y))
      let (near, far) = (center.lowHalf - reach, center.lowHalf + reach)
      if isPlain {
        guard far.x > visible.x, far.y > visible.y, near.x < visible.z, near.y < visible.w else { continue }
        if near.x >= box.x, near.y >= box.y, far.x <= box.z, far.y <= box.w {
          let color = sprite.color * paint.color
          pixelsLeft -= Int(floorOf: Double(4 * reach.x * reach.y))
          batch.append(center - across - down, color, SIMD4(low.x, low.y, 0, 0))
          batch.append(center + across - down, color, SIMD4(high.x, low.y, 0, 0))
          batch.append(center + across + down, color, SIMD4(high.x, high.y, 0, 0))
          batch.append(center - across + down, color, SIMD4(low.x, high.y, 0, 0))
          continue
        }
      }
      let (axis, origin) = (SIMD2<Double>(sprite.axis), SIMD2<Double>(sprite.center))
      primitive.toTarget = Projection(SIMD3(axis, 0), SIMD3(-axis.y, axis.x, 0), SIMD3(origin, 1)) * map
      primitive.paint.color = sprite.color * paint.color
      if template.shape != nil { primitive.region = .everything }
      addPrimitive()
      guard isPlain, batch !== batcher.ordered.last else { continue }
      batch = batcher.batch(for: key(adding: []), bounds: clip.visible, pixels: .max)
      batcher.endPrimitive()
    }
  }
}

extension Batch {
  @inline(__always) fileprivate func append(
    _ position: SIMD4<Float>, _ color: SIMD4<Float>, _ coordinates: SIMD4<Float>
  ) {
    vertices.append(position)
    vertices.append(color)
    vertices.append(coordinates)
  }
}

extension SIMD4 where Scalar == Float {
  fileprivate init(_ rect: PixelRect) {
    self.init(Float(rect.minX), Float(rect.minY), Float(rect.maxX), Float(rect.maxY))
  }
}
