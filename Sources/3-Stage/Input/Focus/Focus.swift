import Layers
import Motion
import Stage

/// The one layer that has the focus, and the field that is being edited.
final class Focus {
  /// In seconds. The caret then stays lit, so that a scene which is left alone does not wake.
  private static let blinkInterval: Double = 0.5
  private static let blinkCount: Double = 20

  private(set) var node: Node?
  /// The focused layer if that is a field. It stays while the focus is on the keys of an on-screen keyboard.
  private(set) var field: Node?
  private(set) var nextBlink: Double = .infinity
  private unowned let stage: Stage
  /// Its `focused` stays like `field`.
  private let surfaces: SurfaceLayers
  /// Where the focus was before it went to another scene, and to which it returns.
  private weak var lastInOtherScene: Node?
  /// The field or the surface that had the focus last. An encoder may pass other layers on its way to the keys.
  private weak var lastTypedIn: Node?
  private var blinkStart: Double = 0

  init(on stage: Stage, surfaces: SurfaceLayers) {
    self.stage = stage
    self.surfaces = surfaces
  }

  func set(_ new: Node?, at time: Double) {
    if let new, new.model.isField || new.isSurface { lastTypedIn = new }
    let receiver = new?.sendsKey == nil ? new : lastTypedIn.flatMap { Self.isUsable($0) ? $0 : nil }
    setField(receiver?.model.isField == true ? receiver : nil)
    surfaces.focused = receiver?.isSurface == true ? receiver : nil
    guard new !== node else { return }
    let old = exchange(&node, with: new)
    if let old { stage.setFocused(old, false) }
    if let old, old.scene != new?.scene {
      if new != nil { lastInOtherScene = old }
      let event = StageEvent.Kind.other(name: "focus", fields: ["id": .null])
      stage.events.append(StageEvent(event, time: time, scene: old.scene, id: nil))
    }
    guard let new else { return }
    stage.setFocused(new, true)
    stage.post("focus", [:], on: new, at: time)
  }

  func move(_ move: FocusMove, times: Int = 1, by search: FocusSearch, at time: Double) {
    for _ in 0..<times {
      let isEntering = !search.candidates.contains { $0 === node }
      let remembered = isEntering ? search.candidates.first { $0 === lastInOtherScene } : nil
      guard let new = remembered ?? search.layer(move, from: node) else { break }
      if remembered != nil { lastInOtherScene = nil }
      set(new, at: time)
    }
    if let node, !node.enclosingScrolls.isEmpty { stage.reveal(node) }
  }

  func edit(_ edit: FieldEdit, at time: Double) {
    guard let field else { return }
    stage.send(edit, to: field, at: time)
    restartBlinking()
  }

  /// Keeps the `focused` values over a change of the model.
  func noteSet(of path: PropertyPath, on changed: Node) {
    guard changed === node else { return }
    let isCovered = changed.model.assignments(of: .focused).contains { $0.path.overlaps(path) }
    if isCovered || path.property == .focused { stage.setFocused(changed, true) }
  }

  func noteRemoval(of removed: Node) {
    if removed === lastTypedIn { lastTypedIn = nil }
    if removed === field { setField(nil) }
    if removed === surfaces.focused { surfaces.focused = nil }
    if removed === node { set(nil, at: stage.time) }
  }

  /// Call this when layers may have been hidden or changed.
  func check() {
    if let field, !field.model.isField || !Self.isUsable(field) { setField(nil) }
    if let surface = surfaces.focused, !Self.isUsable(surface) { surfaces.focused = nil }
    if let node { set(Self.isUsable(node) ? node : nil, at: stage.time) }
  }

  private static func isUsable(_ node: Node) -> Bool { node.model.isFocusable && !node.isOutOfTouch }

  func blink() {
    let now = stage.time + MediaTiming.tolerance
    guard let field, now >= nextBlink else { return }
    let count = min(((now - blinkStart) / Self.blinkInterval).rounded(.down), Self.blinkCount)
    stage.showCaret(Int(count).isMultiple(of: 2) ? .lit : .dark, in: field)
    nextBlink = count < Self.blinkCount ? blinkStart + (count + 1) * Self.blinkInterval : .infinity
  }

  private func setField(_ new: Node?) {
    guard new !== field else { return }
    if let field { stage.showCaret(.absent, in: field) }
    field = new
    restartBlinking()
  }

  private func restartBlinking() {
    blinkStart = stage.time
    nextBlink = field == nil ? .infinity : blinkStart + Self.blinkInterval
    if let field { stage.showCaret(.lit, in: field) }
  }
}
