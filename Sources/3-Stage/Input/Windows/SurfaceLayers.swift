import Geometry
import Layers
import Stage
import Windows

/// Gives each `surface` layer the window that it matches, and tells the Wayland thread what the layers offer.
public final class SurfaceLayers: Simulator {
  private struct Entry {
    let node: Node
    var pattern: AppIDPattern?
    var window: WindowContent?
    var isCovered: Bool = false
  }

  /// Nil if the daemon has no Wayland socket.
  public var exchange: WindowExchange?
  /// Called for the first layer that can show nothing because there is no socket.
  public var onUnusableLayer: (() -> Void)?
  public let isActive: Bool = false

  var outputs: [TouchOutput] = [] { didSet { isOutdated = true } }
  /// The layer whose window gets the keys.
  var focused: Node? { didSet { sendFocus() } }

  /// By serial.
  private var entries: [Int: Entry] = [:]
  private var isOutdated: Bool = false
  private var listVersion: Int = 0
  private var sentSlots: [WindowSlot] = []
  private var sentFocus: Int?

  var isEmpty: Bool { entries.isEmpty }

  /// Nil once its program has ended, although the layer still shows the last frame.
  func window(of node: Node) -> WindowContent? { entries[node.serial]?.window }

  /// Whether the layer's window takes input at a point of the output.
  func takesInput(_ node: Node, at point: Point) -> Bool {
    node.windowPoint(point).map { window(of: node)?.takesInput(at: $0) == true } ?? false
  }

  func send(_ command: WindowCommand) { exchange?.send(command) }

  /// For a layer whose visibility has been checked.
  public func note(_ visibility: LayerVisibility, of node: Node, in stage: Stage) {
    let isCovered = visibility.reason == .covered && visibility.fraction == 0
    guard entries[node.serial]?.isCovered == !isCovered else { return }
    entries[node.serial]?.isCovered = isCovered
    sendSlots(in: stage)
  }

  public func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    guard node.model.type == .surface else { return }
    guard exchange != nil else { return onUnusableLayer.take()?() ?? () }
    let pattern = { node.model[object: .appId].name.map(AppIDPattern.init) }
    switch change {
    case .added: entries[node.serial] = Entry(node: node, pattern: pattern())
    case .removed: entries[node.serial] = nil
    case .set(let path) where path.property == .appId && pattern() != entries[node.serial]?.pattern:
      // The last frame of one program must not stand for another.
      entries[node.serial] = Entry(node: node, pattern: pattern())
      stage.show(nil, in: node)
    default: break
    }
  }

  /// Any commit may have resized a layer or its scene.
  public func commitDidEnd(in stage: Stage) { isOutdated = true }
  public func tick(to time: Double, in stage: Stage) {}
  public func present(fraction: Double, in stage: Stage) {}

  public func didSample(in stage: Stage) {
    guard let exchange, isOutdated || exchange.version != listVersion else { return }
    isOutdated = false
    listVersion = exchange.version
    match(exchange.windows, in: stage)
    sendSlots(in: stage)
    sendFocus()
  }

  private func match(_ windows: [OpenWindow], in stage: Stage) {
    for (serial, entry) in entries {
      let window = entry.pattern?.newestMatch(in: windows)?.content
      guard window != entry.window else { continue }
      entries[serial]?.window = window
      if let window { stage.show(window.stream, in: entry.node) }
    }
  }

  /// Sizes are the model's, so a program is resized once and not in every frame of an animation.
  private func sendSlots(in stage: Stage) {
    let slots: [WindowSlot] = entries.values.sorted { $0.node.serial < $1.node.serial }.compactMap { entry in
      guard let pattern = entry.pattern else { return nil }
      let name = stage.outputName(of: entry.node)
      let outputScale = outputs.first { $0.name == name }?.scale ?? 1
      return WindowSlot(
        pattern: pattern, size: entry.node.model.bounds.size, scale: outputScale * entry.node.sceneScale, output: name,
        isCovered: entry.isCovered)
    }
    guard slots != sentSlots else { return }
    sentSlots = slots
    send(.slots(slots))
  }

  private func sendFocus() {
    let window = focused.flatMap(window(of:))?.id
    guard window != sentFocus else { return }
    sentFocus = window
    send(.focus(window: window))
  }
}

extension Node {
  /// A point of the output in the window that the layer shows.
  func windowPoint(_ onOutput: Point) -> Point? {
    point(onOutput).flatMap { live?.placement(in: shown)?.inverse?.project($0) }
  }

  /// By how much its scene's `designSize` is scaled to fit the output.
  fileprivate var sceneScale: Double {
    guard let root = lineage.first(where: \.isRoot), let screen = root.parent else { return 1 }
    return root.fit(on: screen).scale
  }
}
