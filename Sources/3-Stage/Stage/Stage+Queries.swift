import Geometry
import Layers
import Wire

// Answers about what is shown at the stage's time.
extension Stage {
  public func answer(_ query: ValueQuery) throws -> ValueAnswer {
    let node = try existing(query.layer)
    return switch query.subject {
    case .everything: .everything(model: node.model, shown: node.shown, isRoot: node.isRoot)
    case .velocity: .velocity(node.velocity)
    case .angularVelocity: .angularVelocity(node.angularVelocity)
    case .path(let path):
      .path(path, node.model.type, model: node.model.reported(path), shown: node.shown.reported(path))
    }
  }

  /// The result of `hitTest`. A layer without an id stands for its nearest ancestor that has one.
  public func hitTest(_ point: Point, under root: LayerHandle) throws -> (id: String, point: Point) {
    let root = try existing(root)
    let isClipped = root.shown.flag(.masksToBounds) && !root.shown.roundedBoundsContain(point)
    var node = root.shown.alpha > 0 && !isClipped ? root.frontmostDescendant(at: point)?.node ?? root : root
    while node.id == nil, let parent = node.parent { node = parent }
    let local = node.projection(to: root).inverse?.project(point) ?? point
    return (node.id ?? Commit.rootID, local)
  }

  /// The result of `convert`, for two layers of one scene.
  public func convert(_ point: Point, from source: LayerHandle, to target: LayerHandle) throws -> Point {
    let source = try existing(source)
    let target = try existing(target)
    var common = source
    while !target.isWithin(common) || common.shown.keepsDepth, !common.isRoot, let parent = common.parent {
      common = parent
    }
    guard let inverse = target.projection(to: common).inverse,
      let shared = source.projection(to: common).project(point),
      let converted = source === target ? point : inverse.project(shared)
    else {
      throw RequestError(
        .notAvailable, "the point has no image there: a layer is collapsed, edge-on or behind the viewer")
    }
    return converted
  }

  public func existing(_ handle: LayerHandle) throws -> Node {
    guard let node = nodes[handle] else { throw RequestError(.noSuchLayer, "the layer has been removed") }
    return node
  }
}
