import Geometry
import Layers
import Stage

enum FocusMove { case next, previous, left, right, up, down }

/// Finds the layer that a key or an encoder moves the focus to.
struct FocusSearch {
  /// Of the layers that block touches, only so many of the largest are checked for covering others.
  private static let mostCovers: Int = 16
  /// An arrow prefers a layer straight ahead to a nearer one off to the side, by this factor.
  private static let sidewaysPenalty: Double = 4
  /// In points. It lets layers of no size, and edges that differ by rounding, count as inside.
  private static let tolerance: Double = 0.5

  /// In the order of the tree.
  private(set) var candidates: [Node] = []
  private var reachable: Set<Int> = []
  private var covers: [Rect] = []

  /// Nil if no scene has a layer that can get the focus.
  init?(on stage: Stage) {
    for root in stage.rootsFromFront {
      covers = []
      collect(root, screen: root.outputBox, isInScroll: false)
      guard !reachable.isEmpty else { continue }
      root.forEachInSubtree { if reachable.contains($0.serial) { candidates.append($0) } }
      return
    }
    return nil
  }

  /// Tab and an encoder go round; an arrow stops at the last layer on its side.
  func layer(_ move: FocusMove, from current: Node?) -> Node? {
    guard let current, let index = candidates.firstIndex(where: { $0 === current }) else {
      return (move == .previous ? candidates.last : candidates.first).map { entry(at: $0, move, from: current) }
    }
    switch move {
    case .next: return entry(at: candidates[(index + 1) % candidates.count], move, from: current)
    case .previous: return entry(at: candidates[(index + candidates.count - 1) % candidates.count], move, from: current)
    case .left, .right, .up, .down: return neighbour(of: current, toward: move)
    }
  }

  /// A list is entered where it shows, because the first and the last row that exist are only spare ones near the view.
  private func entry(at next: Node, _ move: FocusMove, from current: Node?) -> Node {
    guard let list = next.enclosingScrolls.last(where: { $0.model.template != nil && current?.isWithin($0) != true }),
      list !== next
    else { return next }
    let view = list.outputBox.outset(by: Self.tolerance)
    let headers = list.sublayers.filter { $0.model.flag(.sticky) }
    func isInView(_ node: Node) -> Bool {
      guard node.isWithin(list), case let box = node.outputBox, view.contains(box) else { return false }
      return !headers.contains { !node.isWithin($0) && $0.outputBox.outset(by: -Self.tolerance).intersects(box) }
    }
    return (move == .previous ? candidates.last(where: isInView) : candidates.first(where: isInView)) ?? next
  }

  /// Goes from front to back. Layers in a scroll layer can be revealed, so only that is checked for being in view.
  private mutating func collect(_ node: Node, screen: Rect, isInScroll: Bool) {
    guard node.isInteractionEnabled, !node.isLeaving, !node.isInvisible else { return }
    let isFocusable = node.model.isFocusable
    let isScroll = node.model.type == .scroll
    let box = !isInScroll && node.takesTouches ? node.outputBox : nil
    if let box, isFocusable || isScroll {
      let isOnScreen = box.isEmpty ? box.outset(by: Self.tolerance).intersects(screen) : box.intersects(screen)
      guard isOnScreen, !covers.contains(where: { $0.contains(box) }) else { return }
    }
    if isFocusable { reachable.insert(node.serial) }
    for sublayer in node.drawOrder.reversed() { collect(sublayer, screen: screen, isInScroll: isInScroll || isScroll) }
    if let box, !isFocusable, !box.isEmpty, node.model[object: .hitPath] == .none { addCover(box) }
  }

  private mutating func addCover(_ box: Rect) {
    let area = box.width * box.height
    covers.insert(box.outset(by: Self.tolerance), at: covers.firstIndex { $0.width * $0.height < area } ?? covers.count)
    if covers.count > Self.mostCovers { covers.removeLast() }
  }

  /// The focus goes through a scroll layer before it leaves it, and enters one only where that shows a layer.
  private func neighbour(of current: Node, toward move: FocusMove) -> Node? {
    let scrolls = current.enclosingScrolls
    // Seen from outside a scroll layer, the focus is inside its view, even while it is still being scrolled there.
    let starts = scrolls.reduce(into: [current.outputBox]) { $0.append($0[$0.count - 1].moved(into: $1.outputBox)) }
    var best: (node: Node, level: Int, distance: Double)?
    for candidate in candidates where candidate !== current {
      let box = candidate.outputBox
      let shared = scrolls.firstIndex(where: candidate.isWithin) ?? scrolls.count
      let from = Self.turned(starts[shared], toward: move)
      let to = Self.turned(box, toward: move)
      guard to.minX > from.minX + Self.tolerance, to.maxX > from.maxX + Self.tolerance else { continue }
      let ahead = max(to.minX - from.maxX, 0)
      let aside = max(to.minY - from.maxY, from.minY - to.maxY, 0)
      let isInLine = to.minY < from.maxY && to.maxY > from.minY
      guard isInLine || to.minX >= from.maxX - Self.tolerance else { continue }
      let foreign = candidate.enclosingScrolls.filter { !current.isWithin($0) }
      guard foreign.allSatisfy({ $0.outputBox.intersects(box) }) else { continue }
      let level = isInLine ? shared : scrolls.count + 1 + shared
      let distance = ahead + Self.sidewaysPenalty * aside + abs(to.center.y - from.center.y) / Self.sidewaysPenalty
      if best.map({ (level, distance) < ($0.level, $0.distance) }) ?? true { best = (candidate, level, distance) }
    }
    return best?.node
  }

  /// The box in coordinates in which the move goes to the right.
  private static func turned(_ box: Rect, toward move: FocusMove) -> Rect {
    switch move {
    case .left: Rect(minX: -box.maxX, minY: box.minY, maxX: -box.minX, maxY: box.maxY)
    case .down: Rect(minX: box.minY, minY: box.minX, maxX: box.maxY, maxY: box.maxX)
    case .up: Rect(minX: -box.maxY, minY: box.minX, maxX: -box.minY, maxY: box.maxX)
    case .right, .next, .previous: box
    }
  }
}

extension Rect {
  /// As little as it takes.
  fileprivate func moved(into view: Rect) -> Rect {
    let x = minX.clamped(view.minX, max(view.maxX - width, view.minX))
    let y = minY.clamped(view.minY, max(view.maxY - height, view.minY))
    return Rect(x: x, y: y, width: min(width, view.width), height: min(height, view.height))
  }
}

extension Node {
  /// The box around its bounds, in the points of the output.
  fileprivate var outputBox: Rect {
    let (projection, bounds) = (projection(), shown.bounds)
    return (0..<4).reduce(Rect.null) { box, corner in projection.project(bounds.corner(corner)).map(box.union) ?? box }
  }

  /// A layer that is only beginning to fade in can have the focus.
  var isInvisible: Bool {
    model.flag(.hidden)
      || (shown.alpha <= 0 && !isAnimatingChange(of: .whole(.opacity)) && !isAnimatingChange(of: .whole(.hidden)))
  }
}
