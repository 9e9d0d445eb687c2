import Geometry
import Glibc
import Layers
import Stage

/// Two fingers on a scroll layer that zooms. The point of the content that was between them stays there.
struct Pinch {
  /// Past a limit, the zoom follows the fingers to this power.
  private static let resistance: Double = 0.35

  let node: Node
  private let limits: ClosedRange<Double>
  private let content: Point
  /// The zoom scale that the fingers ask for at a hand's scale of 1.
  private let baseZoom: Double

  /// Nil unless the layer zooms.
  init?(on node: Node, by hand: Hand) {
    guard hand.fingers.count > 1, let limits = node.model.zoomLimits, let point = node.point(hand.center) else {
      return nil
    }
    self.node = node
    self.limits = limits
    content = point / node.shown.zoom
    baseZoom = Self.stretching(node.shown.zoom, past: limits, by: 1 / Self.resistance) / hand.scale
  }

  /// The zoom scale for the hand, and where in the layer's view the point of the content belongs.
  func state(for hand: Hand) -> (zoom: Double, content: Point, focus: Point)? {
    guard let point = node.point(hand.center) else { return nil }
    let zoom = Self.stretching(baseZoom * hand.scale, past: limits, by: Self.resistance)
    let scales = LayerValues.zoomScales
    return (zoom.clamped(scales.lowerBound, scales.upperBound), content, point - node.shown.bounds.origin)
  }

  private static func stretching(_ zoom: Double, past limits: ClosedRange<Double>, by power: Double) -> Double {
    let edge = zoom.clamped(limits.lowerBound, limits.upperBound)
    return edge * pow(zoom / edge, power)
  }
}
