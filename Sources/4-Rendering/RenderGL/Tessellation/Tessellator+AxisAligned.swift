import Compositor
import Geometry

// Primitives that are axis-aligned on the target. They are cut along pixel boundaries, so pieces join exactly and can
// be carved by what is in front of them.
extension Tessellator {
  /// No banding can show in a smaller corner.
  private static var leastDitheredArea: Int { 1024 }

  func addAxisAligned() {
    guard let fromTarget = primitive.toTarget.inverse else { return }
    let limit = PixelRect(centersIn: primitive.toTarget.mapAxisAligned(primitive.region)).intersection(clip.visible)
    guard var shape = primitive.shape else { return add(limit, .even(1), fromTarget) }
    let scale = primitive.toTarget.edgeScale(at: .zero)
    widen(&shape, toOnePixelAt: scale)
    let map = primitive.toTarget
    PixelFrame(shape, map).forEachPiece(of: shape, under: map, smallArea: Self.smallArea) { piece, shading in
      add(piece.intersection(limit), shading, fromTarget)
    }
  }

  private func add(_ rect: PixelRect, _ shading: PieceCoverage, _ fromTarget: Projection) {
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

  private func write(_ rect: PixelRect, _ shading: PieceCoverage, isClipped: Bool, _ fromTarget: Projection) {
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
