import Geometry
import Layers
import Stage

/// Which edges are moved onto pixel boundaries. Two antialiased edges that share a pixel each cover only a part of it,
/// and what is behind them shows through as a line.
struct HardEdges: Equatable {
  /// In a scroll layer, all edges of layers with square corners are hard.
  var isInScrollLayer: Bool = false
  /// Where the two slides of a push meet, in the pixels of the pass. Infinite along an axis that has no such seam.
  var seam: SIMD2<Float> = SIMD2(repeating: .infinity)

  /// In pixels. An edge that is this near to the seam lies on it.
  private static let seamTolerance = 1.0 / 64
  /// Edges often lie exactly between two boundaries, where rounding errors would send neighbours different ways.
  private static let roundingBias = 0.001

  @inline(__always) var isAny: Bool { isInScrollLayer || seam.x != .infinity || seam.y != .infinity }

  /// `box` is in pixels. A side thinner than a pixel stays as it is, since it could vanish.
  fileprivate func applied(to box: Rect, onAllSides: Bool) -> Rect {
    func edge(_ edge: Double, seam: Float, length: Double) -> Double {
      let isHard = onAllSides || abs(edge - Double(seam)) < Self.seamTolerance
      return isHard && length > 1 - Self.roundingBias ? (edge - Self.roundingBias).rounded() : edge
    }
    return Rect(
      minX: edge(box.minX, seam: seam.x, length: box.width), minY: edge(box.minY, seam: seam.y, length: box.height),
      maxX: edge(box.maxX, seam: seam.x, length: box.width), maxY: edge(box.maxY, seam: seam.y, length: box.height))
  }
}

extension Painter.Context {
  /// A rectangle that `node` draws, with those of its edges that must be hard moved onto pixel boundaries.
  @inline(__always) func hardened(_ rect: Rect, of node: Node) -> Rect {
    hardEdges.isAny || node.drawn.traits.contains(.hardEdges) ? snapEdges(of: rect, for: node) : rect
  }

  private func snapEdges(of rect: Rect, for node: Node) -> Rect {
    guard toTarget.isAxisAligned, !rect.isEmpty, let fromTarget = toTarget.inverse else { return rect }
    let onAllSides =
      node.drawn.traits.contains(.hardEdges) || (hardEdges.isInScrollLayer && node.shown[.cornerRadius] <= 0)
    let box = toTarget.mapAxisAligned(rect)
    let snapped = hardEdges.applied(to: box, onAllSides: onAllSides)
    return snapped == box ? rect : fromTarget.mapAxisAligned(snapped)
  }
}
