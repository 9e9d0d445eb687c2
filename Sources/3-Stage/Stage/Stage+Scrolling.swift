import Geometry
import Layers

// What scroll layers need of the stage beyond their offset: shifts, sticky sublayers and indicators.
extension Stage {
  /// Moves all sublayers by `shift` and the offset along with them, so that nothing moves on the screen.
  func shiftContent(of node: Node, by shift: Point) {
    guard shift != .zero else { return }
    for sublayer in node.sublayers where sublayer.handle != nil { translate(.position, of: sublayer, by: shift) }
    let scaled = shift * node.model.zoom
    translate(.contentOffset, of: node, by: scaled)
    node.contentShift = node.contentShift + scaled
    noteDivergence(at: .whole(.contentOffset), of: node)
    notify(.shifted, on: node)
  }

  /// Tells the model what a list shows. Other layers send nothing.
  public func reportView(of node: Node, velocity: Point, isAtRest: Bool) {
    guard let handle = node.handle, node.model.template != nil else { return }
    let report = ListViewReport(
      list: handle, offset: node.shown.bounds.origin - node.contentShift, velocity: velocity, zoom: node.shown.zoom,
      isAtRest: isAtRest, transaction: lastTransaction)
    events.append(StageEvent(.listView(report), time: time))
  }

  /// Says that a simulator is scaling the node, so that what it holds is not rasterised anew for each frame.
  public func setMoving(_ node: Node, _ isMoving: Bool) {
    guard node.isMoving != isMoving else { return }
    node.isMoving = isMoving
    node.mark(.appearance)
  }

  // MARK: Sticky sublayers

  /// Shows a node where its model and its animations put it, and returns its frame there. Follow this with `displace`.
  public func undisplace(_ node: Node) -> SIMD4<Double> {
    if node.isAnimated || node.isBound {
      node.sample(at: time)
    } else if node.shown.point(.position) != node.model.point(.position) {
      node.shown.vectors[Property.position.slot] = node.model.vectors[Property.position.slot]
    }
    return node.shown.plainFrame
  }

  /// Shows a node away from its place, until it is sampled again. `previous` is the last distance that it was shown at.
  public func displace(_ node: Node, by distance: Point, previous: Point) {
    if distance != .zero { node.shown.vectors[Property.position.slot] += SIMD4(distance) }
    if distance != previous { node.mark(.placement) }
  }

  // MARK: Indicators

  /// Shows a bar with round ends in front of a scroll layer's sublayers. Pass the node that the last call returned.
  public func showIndicator(_ previous: Node?, in scroll: Node, frame: Rect, color: Color) -> Node {
    let node = previous ?? makeNode(LayerValues(.layer), scene: scroll.scene)
    if node.parent == nil {
      node.stacking = .indicator
      scroll.insert(node, below: nil)
    }
    let before = node.shown.fingerprint
    node.shown.plainFrame = SIMD4(frame)
    node.shown.vectors[Property.cornerRadius.slot].x = min(frame.width, frame.height) / 2
    node.shown.vectors[Property.backgroundColor.slot] = SIMD4(color)
    if node.shown.fingerprint != before { node.mark(.appearance) }
    return node
  }

  public func hideIndicator(_ node: Node) { node.detach() }

  /// Changes a model value and its running change by the same step.
  private func translate(_ property: Property, of node: Node, by step: Point) {
    let path = PropertyPath.whole(property)
    for playback in node.playbacks where playback.origin == .implicit {
      playback.track.tween?.follow(path, by: SIMD4(step))
    }
    node.model[path] = path.clamping(.vector(node.model[path].vector + SIMD4(step)))
    modelDidChange(path, of: node)
  }
}

extension Node {
  /// Orders siblings of equal depth, before their places in the list do.
  public enum Stacking: UInt8 { case composition, normal, sticky, indicator }

  /// Whether an animation of any kind, also an endless one, has yet to finish with the offset or the zoom scale.
  public var isAnimatingScroll: Bool {
    playbacks.contains { playback in
      !playback.hasStopped && playback.paths.contains { $0.property == .zoomScale || $0.overlaps(.boundsOrigin) }
    }
  }

  /// The key of the innermost row that holds the node.
  var enclosingItem: String? { model.itemKey ?? parent?.enclosingItem }
}
