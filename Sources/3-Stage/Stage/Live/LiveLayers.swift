import Geometry
import Layers
import Live

/// Latches the frames of the streams that layers show, and tells each stream what became of them.
public final class LiveLayers: Simulator {
  private final class Source {
    let stream: LiveStream
    var nodes: [Node] = []
    /// The serial of the frame that was latched last.
    var latched: Int?
    /// Whether no frame of an output has shown that yet.
    var isUnpresented: Bool = false
    var isShown: Bool = false
    /// The frame that an output has yet to show.
    var inFlight: (tag: Int, output: Int)?

    init(_ stream: LiveStream) { self.stream = stream }
  }

  /// In seconds. Frames start so long before one of a stream is due, so that it is not late.
  private static let wakingTime: Double = 0.04
  /// In seconds. A manual clock waits so long for a producer that does nothing, and so long for one that is busy.
  private static let patience: Double = 10
  private static let longestWait: Double = 60

  /// Called on a producer's thread when `deadline` has become earlier.
  public var wake: (@Sendable () -> Void)?
  /// In seconds. Frames are latched so much early, or one that is due just at a refresh would come and go with the
  /// jitter of the display's clock.
  public var lead: Double = 0
  public let isActive: Bool = false
  private var sources: [Source] = []
  /// Those that have left the model. They play on during their `onOrderOut` actions.
  private var removed: [Node] = []

  public var isEmpty: Bool { sources.isEmpty }

  /// Lists the nodes whose frontmost part is a dma-buf, in the storage of `nodes`.
  public func listDMABufNodes(in nodes: inout [Node]) {
    for source in sources {
      for node in source.nodes where node.live?.frame.parts.last?.buffer.isDMABuf == true { nodes.append(node) }
    }
  }

  public var deadline: Double {
    var deadline = Double.infinity
    for source in sources {
      if source.isShown, source.isUnpresented { return -.infinity }
      deadline = min(deadline, (source.stream.nextTime ?? .infinity) - Self.wakingTime)
    }
    return deadline
  }

  public func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    if case .removed = change, node.isLive { removed.append(node) }
  }

  public func tick(to time: Double, in stage: Stage) {}
  public func present(fraction: Double, in stage: Stage) {}

  public func didSample(in stage: Stage) {
    while let index = removed.firstIndex(where: { !$0.isLeaving }) { detach(removed.remove(at: index)) }
    latch(at: stage.time)
  }

  /// For a manual clock: waits until each timed stream has its frame for `time`, and latches it.
  public func waitForFrames(at time: Double) {
    for source in sources { source.stream.waitForFrame(at: time, patience: Self.patience, atMost: Self.longestWait) }
    latch(at: time)
  }

  /// Tells each stream whether a layer shows it. `isLit` is asked about screens.
  public func updateVisibility(isLit: (Node) -> Bool) {
    for source in sources {
      let isShown = source.nodes.contains { $0.screenReached.map(isLit) == true }
      if exchange(&source.isShown, with: isShown) != isShown { source.stream.setShown(isShown) }
    }
  }

  /// A frame of `screen` has been drawn for that output.
  public func didDraw(_ screen: Node, on output: Int) {
    for source in sources where source.isUnpresented && source.nodes.contains(where: { $0.screenReached === screen }) {
      source.isUnpresented = false
      guard let tag = source.stream.beginPresenting() else { continue }
      if let lost = exchange(&source.inFlight, with: (tag, output)) { source.stream.didDrop(tag: lost.tag) }
    }
  }

  /// `time` is on the monotonic clock.
  public func didPresent(on output: Int, at time: Double, period: Double) {
    for source in sources where source.inFlight?.output == output {
      if let frame = source.inFlight.take() { source.stream.didPresent(tag: frame.tag, at: time, period: period) }
    }
  }

  fileprivate func attach(_ stream: LiveStream, to node: Node) {
    guard !sources.contains(where: { $0.stream === stream && $0.nodes.contains { $0 === node } }) else { return }
    detach(node)
    if !sources.contains(where: { $0.stream === stream }) {
      sources.append(Source(stream))
      stream.setWaker(wake)
    }
    sources.first { $0.stream === stream }?.nodes.append(node)
  }

  fileprivate func detach(_ node: Node) {
    guard let index = sources.firstIndex(where: { $0.nodes.contains { $0 === node } }) else { return }
    sources[index].nodes.removeAll { $0 === node }
    guard sources[index].nodes.isEmpty else { return }
    let source = sources.remove(at: index)
    source.stream.setWaker(nil)
    if let lost = source.inFlight { source.stream.didDrop(tag: lost.tag) }
    source.stream.setShown(false)
  }

  fileprivate func latch(at time: Double) {
    for source in sources {
      guard let frame = source.stream.latch(at: time + lead) else { continue }
      if exchange(&source.latched, with: frame.serial) != frame.serial { source.isUnpresented = true }
      for node in source.nodes where node.live?.frame.serial != frame.serial {
        let change = node.live?.show(frame) ?? .appearance
        if node.live == nil { node.live = LiveContent(frame) }
        if !change.isEmpty { node.mark(change) }
      }
    }
  }
}

extension Stage {
  /// Has a layer show a stream. What it showed before stays until the stream has a frame. Nil empties the layer.
  public func show(_ stream: LiveStream?, in layer: LayerHandle) {
    guard let node = nodes[layer], node.isLive else { return }
    guard let stream else {
      live.detach(node)
      if node.live.take() != nil { node.mark(.appearance) }
      return
    }
    live.attach(stream, to: node)
    live.latch(at: time)
  }
}

extension Node {
  fileprivate var isLive: Bool { shown.type == .video || shown.type == .surface }

  /// The screen that some of it can be seen on. Layers in front of it are not considered.
  fileprivate var screenReached: Node? {
    var area = shown.bounds.isEmpty ? .everything : shown.bounds.union(live?.extent(in: shown) ?? .null)
    var node = self
    while let parent = node.parent {
      guard node.shown.alpha > 0 else { return nil }
      let isAnywhere = parent.shown.keepsDepth || parent.shown.type == .replicator || node.transition != nil
      area = isAnywhere ? .everything : node.matrixToParent.flattened.bounds(of: area)
      if parent.isScreen || parent.shown.flag(.masksToBounds) { area = area.intersection(parent.shown.bounds) }
      node = parent
    }
    return node.isScreen && !area.isEmpty ? node : nil
  }
}
