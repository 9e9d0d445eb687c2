import Geometry
import Live
import Stage

/// Which live layers of one output are on hardware planes.
///
/// New frames of such a layer cause no damage. It is still drawn wherever something else does, so a snapshot shows it,
/// and it only has to be drawn again when it leaves its plane.
final class OverlayTracker {
  private struct Entry {
    let content: LiveContent
    let placement: Overlay.Placement
    let destination: PixelRect
    let buffer: Int
  }

  /// Few displays have more planes that can scale and convert.
  private static let mostOverlays: Int = 4

  private var offered: [Overlay] = []
  private var shown: [Entry] = []

  var count: Int { shown.count }

  /// Offers what it can of `nodes`, and damages what has left its plane. Returns whether any plane has changed.
  func update(_ nodes: [Node], on screen: Node, damage: OutputDamage, assign: (inout [Overlay]) -> Void) -> Bool {
    guard !nodes.isEmpty || !shown.isEmpty else { return false }
    defer { offered.removeAll(keepingCapacity: true) }
    for node in nodes where offered.count < Self.mostOverlays {
      // A backdrop blur also reads the pixels around it.
      guard let overlay = node.overlay(on: screen, viewport: damage.viewport),
        !damage.indivisible.contains(where: overlay.destination.intersects)
      else { continue }
      offered.append(overlay)
    }
    assign(&offered)
    let isSame = shown.elementsEqual(offered) { $0.buffer == $1.buffer.serial && $0.placement == $1.placement }
    guard !isSame else { return false }
    for entry in shown where !offered.contains(where: { $0.placement == entry.placement }) {
      entry.content.isOnPlane = false
      damage.dirty.add(entry.destination)
    }
    shown.removeAll(keepingCapacity: true)
    for overlay in offered {
      guard let content = nodes.first(where: { $0.serial == overlay.id })?.live else { continue }
      content.isOnPlane = true
      shown.append(
        Entry(
          content: content, placement: overlay.placement, destination: overlay.destination,
          buffer: overlay.buffer.serial))
    }
    return true
  }

  deinit { for entry in shown { entry.content.isOnPlane = false } }
}
