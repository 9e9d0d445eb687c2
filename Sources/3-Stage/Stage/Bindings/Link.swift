import Dates
import Geometry
import Layers

/// One binding of one node, at work.
final class Link {
  let binding: Binding
  /// The node owns the link, and disconnects it before it goes.
  unowned(unsafe) let node: Node
  /// Nil while the source is absent, and once the node has been removed.
  var feed: Feed?
  /// Its place in the feed's `followers`.
  var followerIndex: Int = 0
  /// What a node that has been removed goes on showing during its `onOrderOut` action.
  var lastInput: Double?
  /// Mixes the outputs of a target that is not a single number.
  private let tween: Tween?

  init(_ binding: Binding, on node: Node) {
    self.binding = binding
    self.node = node
    tween = binding.outputs.isEmpty ? nil : Tween(mixing: binding.outputs, at: binding.target, on: node.model)
  }

  /// Nil while the model shows.
  var input: Double? { feed?.value ?? lastInput }
  var isText: Bool { binding.target.property == .string }
  var change: Node.Changes { binding.target.changesAppearance ? .appearance : .placement }

  /// For the target `string`.
  var text: String? {
    guard let input else { return nil }
    if case .clock(let clock) = binding.source { return clock.text(at: input) }
    return binding.format?.text(binding.map.output(for: input))
  }

  /// For any other target.
  func write(to values: inout LayerValues) {
    guard let input else { return }
    let output = binding.map.output(for: input)
    guard let tween else {
      let path = binding.target
      return values.withCell(at: path.cell[...]) { $0.setVector(path, SIMD4(repeating: output), lanes: path.mask) }
    }
    let index = Int(output.clamped(0, Double(binding.outputs.count - 2)))
    tween.apply(index: index, fraction: output - Double(index), to: &values)
  }
}

/// What bindings keep on a node that has them, or that they follow.
final class NodeLinks {
  enum State { case connected, stale, connecting }

  unowned(unsafe) let graph: BindingGraph
  var state: State = .connected
  var links: [Link] = []
  /// The node's numbers that are followed.
  var feeds: [Feed] = []
  /// Nil unless `string` is bound.
  var text: BoundText?
  /// False if targets overlap, so that a change of one means writing them all again in order.
  var areIndependent: Bool = true
  /// Whether it is in `BindingGraph.changed`.
  var isQueued: Bool = false
  /// How often its clock has been set in the evaluation of this number.
  var clockChanges: (evaluation: Int, count: Int) = (0, 0)

  init(graph: BindingGraph) { self.graph = graph }

  var isMoving: Bool { links.contains { $0.feed?.isMoving == true && $0.binding.target.moves } }

  /// Nil unless a binding sets it.
  var timeOffset: Double? {
    links.first { $0.binding.target.property == .timeOffset }.flatMap { link in link.input.map(link.binding.map.output)
    }
  }

  /// Lays the bound values over what animations have made.
  func write(to values: inout LayerValues) {
    text?.write(to: &values)
    for link in links where !link.isText { link.write(to: &values) }
  }
}
