import Compositor
import Geometry

// Primitives that are axis-aligned on the target. They are cut along pixel boundaries, so pieces join exactly and can
// be carved by what is in front of them.
extension Tessellator {
  /// No banding can show in a smaller corner.
  private static var leastDitheredArea: Int { 1024 }

  private enum Shading {
    /// The whole piece is covered to this degree.
    case even(Float)
    case distance
  }

  func addAxisAligned() {
    guard let fromTarget = primitive.toTarget.inverse else { return }
    let limit = PixelRect(centersIn: primitive.toTarget.mapAxisAligned(primitive.region)).intersection(clip.visible)
    guard var shape = primitive.shape else { return add(limit, .even(1), fromTarget) }
    let scale = primitive.toTarget.edgeScale(at: .zero)
    widen(&shape, toOnePixelAt: scale)
    let frame = PixelFrame(shape, primitive.toTarget)
    let box = frame.box
    let outer = frame.outer
    let inner = frame.inner
    let core = frame.core
    func piece(_ minX: Int, _ minY: Int, _ maxX: Int, _ maxY: Int, _ shading: Shading) {
      add(PixelRect(minX: minX, minY: minY, maxX: maxX, maxY: maxY).intersection(limit), shading, fromTarget)
    }
    let isSharp = shape.radius == 0 && !shape.hasBorder
    if isSharp, outer == inner { return piece(outer.minX, outer.minY, outer.maxX, outer.maxY, .even(1)) }
    if box.width * box.height <= Self.smallArea, shape.corners == RoundedRect.allCorners, !isSharp {
      return piece(outer.minX, outer.minY, outer.maxX, outer.maxY, .distance)
    }

    let (left, right) = (Float(Double(inner.minX) - box.minX), Float(box.maxX - Double(inner.maxX)))
    let (top, bottom) = (Float(Double(inner.minY) - box.minY), Float(box.maxY - Double(inner.maxY)))
    piece(outer.minX, outer.minY, core.minX, core.minY, isSharp ? .even(left * top) : .distance)
    piece(core.maxX, outer.minY, outer.maxX, core.minY, isSharp ? .even(right * top) : .distance)
    piece(outer.minX, core.maxY, core.minX, outer.maxY, isSharp ? .even(left * bottom) : .distance)
    piece(core.maxX, core.maxY, outer.maxX, outer.maxY, isSharp ? .even(right * bottom) : .distance)
    guard !shape.hasBorder else {
      let hole = PixelRect(inside: primitive.toTarget.mapAxisAligned(shape.rect.outset(by: -shape.border)).snapped)
      piece(core.minX, outer.minY, core.maxX, min(hole.minY, core.minY), .distance)
      piece(core.minX, max(hole.maxY, core.maxY), core.maxX, outer.maxY, .distance)
      piece(outer.minX, core.minY, min(hole.minX, core.minX), core.maxY, .distance)
      return piece(max(hole.maxX, core.maxX), core.minY, outer.maxX, core.maxY, .distance)
    }
    piece(core.minX, outer.minY, core.maxX, inner.minY, .even(top))
    piece(core.minX, inner.maxY, core.maxX, outer.maxY, .even(bottom))
    piece(outer.minX, core.minY, inner.minX, core.maxY, .even(left))
    piece(inner.maxX, core.minY, outer.maxX, core.maxY, .even(right))
    piece(core.minX, inner.minY, core.maxX, core.minY, .even(1))
    piece(inner.minX, core.minY, inner.maxX, core.maxY, .even(1))
    piece(core.minX, core.maxY, core.maxX, inner.maxY, .even(1))
  }

  private func add(_ rect: PixelRect, _ shading: Shading, _ fromTarget: Projection) {
    guard !rect.isEmpty else { return }
    parts.removeAll(keepingCapacity: true)
    visibility.occlusion.carve(rect, into: &parts)
    for number in parts.indices {
      let part = parts[number]
      let unclipped = toClip == nil ? part : part.intersection(clip.shape?.interior ?? .empty)
      guard !unclipped.isEmpty else {
        write(part, shading, isClipped: true, fromTarget)
        continue
      }
      write(unclipped, shading, isClipped: false, fromTarget)
      part.forEachPart(around: unclipped) { write($0, shading, isClipped: true, fromTarget) }
    }
  }

  private func write(_ rect: PixelRect, _ shading: Shading, isClipped: Bool, _ fromTarget: Projection) {
    let area = rect.rect
    var field = DistanceField.none
    var coverage = Float(1)
    var extra = isClipped ? Features.clip : []
    switch shading {
    case .even(let share): coverage = share
    case .distance:
      guard let shape = primitive.shape else { return }
      field = DistanceField(
        shape, over: fromTarget.mapAxisAligned(area), scale: primitive.toTarget.edgeScale(at: .zero))
      extra.formUnion(field.features)
    }
    var key = key(adding: extra)
    // No banding can show along an edge.
    if coverage < 1 || field.radius > 0 && rect.area < Self.leastDitheredArea { key.features.remove(.dither) }
    let isOpaque = coverage == 1 && isOpaque(adding: extra)
    let isFront = isOpaque && visibility.occlusion.isClear(behind: rect, of: visibility.primitives[position])
    if isFront || (isOpaque && rect.area >= Self.largeArea) { key = opaque(key) }
    let batch = isFront ? batcher.frontBatch(for: key) : batcher.batch(for: key, bounds: rect, pixels: rect.area)
    for number in 0..<4 {
      let corner = area.corner(number)
      let local = fromTarget.lift(corner)
      writeVertex(Point(local.x, local.y), at: SIMD3(corner.x, corner.y, 1), coverage: coverage, field, to: batch)
    }
  }
}
