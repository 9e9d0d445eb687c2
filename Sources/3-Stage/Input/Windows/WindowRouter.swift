import Geometry
import Layers
import Stage
import Windows

/// Passes fingers and the mouse on to the windows of `surface` layers, through each layer's transform.
final class WindowRouter {
  private typealias Target = (node: Node, window: Int)

  let layers: SurfaceLayers
  /// A finger stays with the window that it came down on.
  private var fingers: [FingerID: (window: Int, number: Int)] = [:]
  private var lastFingerNumber: Int = 0
  /// Nil while no mouse is in use.
  private var mouse: (screen: Node, point: Point)?
  private var hovered: Target?
  private var lastHoverPoint: Point?
  /// The buttons that have gone down on the hovered window, which keeps the mouse meanwhile.
  private var buttons: Set<Int> = []

  init(layers: SurfaceLayers) { self.layers = layers }

  /// The frontmost layer that takes a touch. Where a window takes no input, the touch goes on to what is behind it.
  func target(at point: Point, on screen: Node) -> Node? {
    screen.frontmostDescendant(touchedAt: point) { node in
      let takes = node.isSurface ? node.hasTouchRules || layers.takesInput(node, at: point) : node.takesTouches
      return takes && !node.isOutOfTouch
    }?.node
  }

  /// For a touch that the layer has been given. `point` is on the output.
  func touch(_ phase: TouchPhase, _ finger: FingerID, at point: Point, on node: Node) {
    guard finger.source != .pointer else { return pressPrimaryButton(phase) }
    if phase == .down, let window = layers.window(of: node) {
      lastFingerNumber += 1
      fingers[finger] = (window.id, lastFingerNumber)
    }
    guard let (window, number) = fingers[finger] else { return }
    if phase == .up || phase == .cancel { fingers[finger] = nil }
    let event: WindowTouch? =
      switch phase {
      case .down: node.windowPoint(point).map(WindowTouch.down)
      case .move: node.windowPoint(point).map(WindowTouch.move)
      case .up: .up
      case .cancel: .cancel
      }
    if let event { layers.send(.touch(event, finger: number, window: window)) }
  }

  /// A press on anything but a window closes the programs' menus.
  func notePress(on target: Node?) {
    if !layers.isEmpty, target.flatMap(layers.window) == nil { layers.send(.pressOutside) }
  }

  /// Call `updateHover` afterwards.
  func placeMouse(at point: Point, on screen: Node) { mouse = (screen, point) }

  /// The window hears of it before the touch, for which it may need the pointer.
  func hideMouse() {
    guard buttons.isEmpty else { return }
    mouse = nil
    hover(over: nil)
  }

  /// Layers can also move under a mouse that rests. `isDragging` tells whether its primary button holds some layer.
  func updateHover(isDragging: Bool) {
    guard hovered != nil || (mouse != nil && !layers.isEmpty) else { return }
    let isHeld = !buttons.isEmpty && hovered.flatMap { layers.window(of: $0.node)?.id } == hovered?.window
    if !isHeld {
      let node = isDragging ? nil : mouse.flatMap { target(at: $0.point, on: $0.screen) }
      hover(over: node.flatMap { node in layers.window(of: node).map { (node, $0.id) } })
    }
    guard let point = mouse.flatMap({ hovered?.node.windowPoint($0.point) }), point != lastHoverPoint else { return }
    lastHoverPoint = point
    send(.move(point))
  }

  /// Only windows have a use for the buttons other than the primary one.
  func press(button: Int, isDown: Bool) {
    if isDown, hovered == nil { notePress(on: nil) }
    guard hovered != nil, isDown ? buttons.insert(button).inserted : buttons.remove(button) != nil else { return }
    send(.button(button, isDown: isDown))
  }

  /// Returns false if the mouse is over no window.
  func turnWheel(by change: Point) -> Bool {
    send(.wheel(change))
    return hovered != nil
  }

  private func pressPrimaryButton(_ phase: TouchPhase) {
    switch phase {
    case .down, .up: press(button: WindowPointer.primaryButton, isDown: phase == .down)
    case .cancel: hover(over: nil)
    case .move: break
    }
  }

  private func hover(over new: Target?) {
    guard new?.node !== hovered?.node || new?.window != hovered?.window else { return }
    send(.leave)
    hovered = new
    lastHoverPoint = nil
    buttons = []
  }

  private func send(_ event: WindowPointer) { if let hovered { layers.send(.pointer(event, window: hovered.window)) } }
}

extension Node {
  var isSurface: Bool { model.type == .surface }
}

extension GestureRule {
  /// Has the touches on a layer passed to its window, until another layer takes them over.
  static let windowTouch: GestureRule = unreported(.touch) { _ in }
}
