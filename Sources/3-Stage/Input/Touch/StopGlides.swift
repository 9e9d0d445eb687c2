import Geometry
import Layers
import Stage
import Wire

/// The draggable layers that have been released, and are on their way to one of their `stops`.
final class StopGlides {
  private struct Entry {
    let node: Node
    let glide: Glide
    let stop: Double
    let isHorizontal: Bool
    let start: Double
  }

  /// A fling ends where its first velocity would take it in so many seconds, at a scroll layer's normal deceleration.
  private static let flingTime: Double = 0.5
  private static let position: PropertyPath = .whole(.position)

  private var entries: [Entry] = []

  var isActive: Bool { !entries.isEmpty }

  func release(_ node: Node, velocity: Point, at time: Double) {
    let end = node.along(node.shown.point(.position) + velocity * Self.flingTime)
    if let stop = node.stop(nearest: end) { send(node, to: stop, velocity: velocity, at: time) }
  }

  /// Sends a layer that `toggles` to the stop after the one that it rests on or is heading for.
  func toggle(_ node: Node, at time: Double) {
    let place = entries.first { $0.node === node }?.stop ?? node.along(node.shown.point(.position))
    guard node.draggable?.toggles == true, let current = node.stop(nearest: place) else { return }
    let stops = node.stops
    let next = stops.lastIndex(of: current).map { ($0 + 1) % stops.count } ?? 0
    send(node, to: stops[next], velocity: .zero, at: time)
  }

  private func send(_ node: Node, to stop: Double, velocity: Point, at time: Double) {
    interrupt(node)
    let glide = Glide(from: node.along(node.shown.point(.position)), velocity: node.along(velocity), springingTo: stop)
    entries.append(
      Entry(node: node, glide: glide, stop: stop, isHorizontal: node.draggable?.movesX == true, start: time))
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

extension Node {
  /// Within its limits. A layer that a simulation moves has none.
  fileprivate var stops: [Double] {
    guard let rule = draggable, !isSimulated else { return [] }
    return rule.stops.map { along(rule.position(from: .zero, toward: Point($0, $0))) }
  }

  fileprivate func stop(nearest place: Double) -> Double? { stops.min { abs($0 - place) < abs($1 - place) } }

  /// The component along the axis of its stops.
  fileprivate func along(_ point: Point) -> Double { draggable?.movesX == true ? point.x : point.y }
}
