import Geometry
import Layers
import Stage
import Wire

/// The draggable layers that have been released, and are on their way to one of their `stops`.
final class StopGlides {
  private struct Entry {
    let node: Node
    let glide: Glide
    let isHorizontal: Bool
    let start: Double
  }

  /// A fling ends where its first velocity would take it in so many seconds, at a scroll layer's normal deceleration.
  private static let flingTime: Double = 0.5
  private static let position: PropertyPath = .whole(.position)

  private var entries: [Entry] = []

  var isActive: Bool { !entries.isEmpty }

  /// Does nothing for a layer without stops, or for one that a simulation moves.
  func release(_ node: Node, velocity: Point, at time: Double) {
    guard let rule = node.draggable, !node.isSimulated else { return }
    func along(_ point: Point) -> Double { rule.movesX ? point.x : point.y }
    let position = node.shown.point(.position)
    let end = along(position + velocity * Self.flingTime)
    let stops = rule.stops.map { along(rule.position(from: position, toward: Point($0, $0))) }
    guard let stop = stops.min(by: { abs($0 - end) < abs($1 - end) }) else { return }
    interrupt(node)
    let glide = Glide(from: along(position), velocity: along(velocity), springingTo: stop)
    entries.append(Entry(node: node, glide: glide, isHorizontal: rule.movesX, start: time))
    node.heldPath = Self.position
  }

  /// Leaves the layer where it is. Returns whether it was on its way.
  @discardableResult func interrupt(_ node: Node) -> Bool {
    guard let index = entries.firstIndex(where: { $0.node === node }) else { return false }
    entries.remove(at: index)
    node.heldPath = nil
    return true
  }

  func present(in stage: Stage) {
    for index in entries.indices.reversed() {
      let entry = entries[index]
      let state = entry.glide.state(after: max(stage.time - entry.start, 0))
      var position = entry.node.model.point(.position)
      if entry.isHorizontal { position.x = state.offset } else { position.y = state.offset }
      position = entry.node.draggable?.position(from: position, toward: position) ?? position
      stage.place(Self.position, of: entry.node, at: SIMD4(position))
      guard state.isOver else { continue }
      interrupt(entry.node)
      stage.post("settled", ["position": JSON(vector: position)], on: entry.node, at: stage.time)
    }
  }
}
