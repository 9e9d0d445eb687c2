import Geometry
import Layers
import Motion

/// Plays the source of one Lottie layer: it finds the frame for the layer's time or progress, and fits it to the bounds.
final class CompositionPlayer {
  /// In frames. Layers end with their last frame, so a segment stops just short of its end.
  private static let endMargin: Double = 1e-4
  /// In seconds. Layers count as moving for this long after the frame has last changed.
  private static let settlingTime: Double = 0.1
  /// Frames go on through a shorter rest, and start again this long before its end, so that none is late.
  private static let wakingTime: Double = 0.04

  private(set) weak var node: Node?
  /// When it next has to be shown.
  private(set) var deadline: Double = .infinity
  private var layers: CompositionLayers?
  /// In the layer's time.
  private var start: Double
  private var segmentValue: Value
  private var shownFrame: Double?
  /// When the layers come to rest, if the frame does not change again.
  private var restTime: Double?

  init(for node: Node, in stage: Stage) {
    self.node = node
    start = node.clock.local(stage.time - stage.lateness)
    segmentValue = node.model[object: .segment]
  }

  /// A new source or another segment plays from its start.
  func noteChange(of property: Property, on node: Node, in stage: Stage) {
    let isNewSegment = exchange(&segmentValue, with: node.model[object: .segment]) != segmentValue
    if property == .source || isNewSegment { start = node.clock.local(stage.time - stage.lateness) }
  }

  func show(on node: Node, in stage: Stage) {
    deadline = .infinity
    guard let layers = layers(for: node, in: stage), node.isShowing else { return }
    let composition = layers.composition
    fit(layers.root, of: composition.size, to: node.shown)
    let segment = composition.segment(for: segmentValue) ?? composition.frames
    let length = abs(segment.to - segment.from)
    var played = node.shown[.progress] * length
    if !node.followsProgress {
      let elapsed = (node.clock.local(stage.time) - start) * composition.frameRate
      let isLooping = node.model.flag(.loops) && length > 0
      played = isLooping ? elapsed - ((elapsed + MediaTiming.tolerance) / length).rounded(.down) * length : elapsed
      let frames = framesOfRest(
        from: played, in: segment, of: composition, isForward: node.clock.rate > 0, isLooping: isLooping)
      let rest = frames / abs(node.clock.rate * composition.frameRate)
      if node.clock.rate != 0 { deadline = stage.time + (rest < Self.settlingTime ? 0 : rest - Self.wakingTime) }
    }
    let low = min(segment.from, segment.to)
    let frame = segment.frame(at: length > 0 ? played / length : 0).clamped(low, low + max(length - Self.endMargin, 0))
    show(
      min(frame, composition.frames.to - Self.endMargin), of: layers, at: stage.time, isPlaying: deadline <= stage.time)
    deadline = min(deadline, restTime ?? .infinity)
  }

  private func show(_ frame: Double, of layers: CompositionLayers, at time: Double, isPlaying: Bool) {
    let hasRested = restTime.map { time >= $0 } ?? false
    guard frame != shownFrame || hasRested else { return }
    let isMoving = isPlaying || (shownFrame != nil && frame != shownFrame)
    restTime = isMoving ? time + Self.settlingTime : nil
    shownFrame = frame
    let frames = layers.composition.frames
    layers.show(at: (frame - frames.from) / (frames.to - frames.from), isMoving: isMoving)
  }

  private func layers(for node: Node, in stage: Stage) -> CompositionLayers? {
    let composition = node.model[object: .source].sources.first?.shown as? Composition
    guard composition !== layers?.composition else { return layers }
    layers?.root.detach()
    layers = composition.map { CompositionLayers($0, scene: node.scene, in: stage) }
    shownFrame = nil
    if let root = layers?.root { node.insert(root, below: nil) }
    return layers
  }

  private func fit(_ root: Node, of size: Size, to values: LayerValues) {
    let frame = (values.choice(.contentsGravity) as ContentsGravity).place(size, in: values.bounds)
    let position = SIMD4(frame.center)
    let scale = SIMD4(frame.width / size.width, frame.height / size.height, 1, 0)
    let scaleSlot = PropertyPath.scale.slot
    guard root.shown.vectors[Property.position.slot] != position || root.shown.vectors[scaleSlot] != scale else {
      return
    }
    root.shown.vectors[Property.position.slot] = position
    root.shown.vectors[scaleSlot] = scale
    root.mark(.placement)
  }

  /// How many frames pass before anything changes, from the moment at which `played` frames of the segment are over.
  private func framesOfRest(
    from played: Double, in segment: Composition.Segment, of composition: Composition, isForward: Bool, isLooping: Bool
  ) -> Double {
    let length = abs(segment.to - segment.from)
    let changes = composition.changes
    guard !changes.isEmpty, length > 0 else { return .infinity }
    let untilEnd = isForward ? length - played : played
    if untilEnd > length { return untilEnd - length }
    if untilEnd <= 0, !isLooping { return .infinity }
    let frame = segment.frame(at: played / length)
    let index = lastIndex(below: changes.count) { changes[$0].lowerBound <= frame }
    if changes[index].contains(frame) { return 0 }
    let isRising = isForward == (segment.to > segment.from)
    let next = changes[index].lowerBound > frame ? index : index + 1
    let ahead =
      isRising
      ? changes[next...].first.map { $0.lowerBound - frame } : changes[..<next].last.map { frame - $0.upperBound }
    return min(ahead ?? .infinity, untilEnd)
  }
}

extension Node {
  /// Whether it is on a screen, and neither it nor an ancestor is hidden.
  fileprivate var isShowing: Bool { isScreen || (shown.alpha > 0 && parent?.isShowing == true) }

  /// Whether `progress` is set, bound or animated.
  fileprivate var followsProgress: Bool {
    shown[.progress] != PropertyRow.unset || playbacks.contains { $0.paths.contains { $0.property == .progress } }
  }
}

extension PropertyPath {
  fileprivate static let scale: PropertyPath = known("transform.scale")
}
