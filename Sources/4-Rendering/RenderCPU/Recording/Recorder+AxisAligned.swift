import Compositor
import Geometry
import KernelRecords

// Primitives that are axis-aligned on the target. They are cut along pixel boundaries, so pieces join exactly and can
// be carved by what is in front of them.
extension Recorder {
  /// Up to so many pixels, measuring all of a rounded shape is cheaper than more pieces.
  private static var smallArea: Double { 1024 }

  func addAxisAligned(_ given: consuming Fill, placed: PlacedPrimitive, occludedBy visibility: Visibility) {
    let limit = PixelRect(centersIn: placed.toTarget.mapAxisAligned(placed.region)).intersection(placed.bounds)
    guard !limit.isEmpty else { return }
    var fill = given
    if placed.clipShape != nil || placed.shape.map({ $0.radius > 0 || $0.hasBorder }) == true {
      fill.edges = edges.append(outlines(of: placed))
    }
    let cost = fill.cost
    let index = fills.append(fill)
    let interior = placed.clipShape?.interior ?? limit

    func addPiece(_ rect: PixelRect, _ coverage: PieceCoverage) {
      var share = UInt16.max
      var kinds: (unclipped: Piece.Kind, clipped: Piece.Kind) = (.shaped, .edged)
      if case .even(let fraction) = coverage {
        share = UInt16(share: fraction)
        kinds = (.even, .clipped)
      }
      forEachVisiblePart(of: rect.intersection(limit), by: visibility) { part in
        let unclipped = part.intersection(interior)
        guard !unclipped.isEmpty else { return add(kinds.clipped, part, index: index, coverage: share, cost: .sampled) }
        add(kinds.unclipped, unclipped, index: index, coverage: share, cost: cost)
        part.forEachPart(around: unclipped) { add(kinds.clipped, $0, index: index, coverage: share, cost: .sampled) }
      }
    }
    guard let shape = placed.shape else { return addPiece(limit, .even(1)) }
    PixelFrame(shape, placed.toTarget).forEachPiece(
      of: shape, under: placed.toTarget, smallArea: Self.smallArea, addPiece)
  }
}
