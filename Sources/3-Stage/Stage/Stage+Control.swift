import Geometry
import Layers
import Motion
import Wire

// What simulators and touch do to the stage.
extension Stage {
  /// Quick, so that a press is felt at once.
  private static let pressDuration: Double = 0.08
  private static let pressing = Animation(.implicit, timing: MediaTiming(duration: pressDuration), curve: .easeOut)

  /// Writes a value to model and presentation at once, ending implicit animations of it. In steady use it allocates
  /// nothing. The value's numbers are in the lanes of the path: a z rotation is in lane 2.
  public func place(_ path: PropertyPath, of node: Node, at value: SIMD4<Double>) {
    // A simulation calls this for each item and frame, and `vector` would copy the values even to read a stored one.
    let isStored = path.form != .frame && (path.form != .component || node.model.vectors[path.property.slot].w == 0)
    var vector = isStored ? node.model.vectors[path.slot] : node.model.vector(path)
    var hasChanged = false
    for lane in path.lanes {
      let number = value[lane & 3].clamped(-JSON.largestMagnitude, JSON.largestMagnitude)
      if vector[lane & 3] != number { hasChanged = true }
      vector[lane & 3] = number
    }
    guard hasChanged else { return }
    if path.form == .component {
      node.model.splitTransform(holding: path.slot)
      node.shown.splitTransform(holding: path.slot)
    }
    node.model.vectors[path.slot] = vector
    var shown = node.shown.vectors[path.slot]
    for lane in path.lanes { shown[lane & 3] = vector[lane & 3] }
    node.shown.vectors[path.slot] = shown
    node.mark(path.changesAppearance ? .appearance : .placement)
    noteDivergence(at: path, of: node)
    guard node.isAnimated || node.isBound else { return }
    supersede(path, on: node)
    invalidate(node)
  }

  /// Shows the node's `pressed` values over its model, or lets them go.
  public func setPressed(_ node: Node, _ isPressed: Bool) { show(.pressed, as: .pressed, on: node, isPressed) }

  /// The same for its `focused` values. Showing them again puts them over later changes.
  public func setFocused(_ node: Node, _ isFocused: Bool) { show(.focused, as: .focused, on: node, isFocused) }

  private func show(_ state: Property, as origin: AnimationOrigin, on node: Node, _ isShown: Bool) {
    func changeTrack(_ path: PropertyPath, to value: Value, else fallback: Animation) -> Track {
      let chosen = node.actions?.action(for: path).map { $0.animation ?? .instant } ?? fallback
      return self.changeTrack(path, of: node, to: value, by: chosen.transition == nil ? chosen : fallback)
    }
    let assignments = isShown ? node.model.assignments(of: state) : []
    var beneath = node.model
    if origin == .pressed, node.playbacks.contains(where: { $0.origin == .focused }) {
      for assignment in node.model.assignments(of: .focused) { beneath[assignment.path] = assignment.value }
    }
    var playbacks: [Playback] = []
    for path in node.playbacks.filter({ $0.origin == origin }).flatMap(\.paths) {
      guard !assignments.contains(where: { $0.path == path }) else { continue }
      let track = changeTrack(path, to: beneath[path], else: .standard)
      playbacks.append(Playback(track, key: nil, origin: .implicit, paths: [path]))
    }
    for assignment in assignments {
      var track = changeTrack(assignment.path, to: assignment.value, else: Self.pressing)
      track.timing.fillsForwards = true
      playbacks.append(Playback(track, key: nil, origin: origin, paths: [assignment.path]))
      playbacks[playbacks.count - 1].staysWhenDone = true
    }
    end(on: node, finished: false) { $0.origin == origin }
    for playback in playbacks {
      if playback.origin == .implicit { supersede(playback.paths[0], on: node) }
      add(playback, to: node, nil, run: nil)
    }
    refresh(node)
  }
}

extension Animation {
  /// Over before any frame can show it.
  fileprivate static let instant: Animation = {
    let microsecond = 1e-6
    var timing = MediaTiming(duration: microsecond)
    timing.beginTime = -10 * microsecond
    return Animation(.implicit, timing: timing, curve: .linear)
  }()
}
