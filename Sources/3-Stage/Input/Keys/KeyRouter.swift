import Geometry
import Layers
import Stage
import Windows
import Wire

/// Gives keystrokes to the field, the focus and the clients, and carries out the taps that focus, type or toggle.
final class KeyRouter: Simulator {
  /// One event of an encoder moves the focus by no more than this.
  private static let mostEncoderSteps: Int = 64

  private unowned let stage: Stage
  private let focus: Focus
  private let stops: StopGlides
  private let surfaces: SurfaceLayers
  private var keyboard: Keyboard = Keyboard()
  private var fieldTouch: FieldTouch = FieldTouch()
  /// They wait until the touch has let go of its layer's pressed values.
  private var gestures: [(report: GestureReport, node: Node)] = []
  /// The layer that Enter or Space holds down.
  private var pressed: (node: Node, key: Key)?
  /// The modifier keys of an on-screen keyboard that show as pressed.
  private var latched: [(node: Node, key: Key)] = []
  /// The keys of an on-screen keyboard on which a finger rests, by the serials of their layers.
  private var heldKeys: [Int: Key] = [:]
  /// The keys that went down in a secure field, so that their release is not reported either.
  private var concealed: Set<Key> = []
  /// What the last op `focus` of the commit asks for.
  private var wanted: Node??

  init(on stage: Stage, stops: StopGlides, surfaces: SurfaceLayers) {
    self.stage = stage
    self.stops = stops
    self.surfaces = surfaces
    focus = Focus(on: stage, surfaces: surfaces)
  }

  var focusedNode: Node? { focus.node }
  /// Whether the touches on a layer would give away a secure text.
  func conceals(_ node: Node) -> Bool { node.sendsKey != nil && focus.field?.model.isSecure == true }

  func take(_ input: Keyboard.Input, from source: Keystroke.Source, at time: Double) {
    keyboard.repeatHeldKey(until: time)
    keyboard.take(input, from: source, at: time)
    if keyboard.takeKeymapRequest() { stage.events.append(StageEvent(.needsKeymap, time: time)) }
    deliverStrokes()
  }

  func take(_ report: GestureReport, on node: Node) { gestures.append((report, node)) }

  /// A window gets the focus with the press, since a program may act on that before any tap.
  func focusWindow(of node: Node) { if node.model.isFocusable { focus.set(node, at: stage.time) } }

  /// Returns false if there is no layer that can get the focus.
  func turnEncoder(by steps: Int, at time: Double) -> Bool {
    guard let search = FocusSearch(on: stage) else { return false }
    focus.move(steps > 0 ? .next : .previous, times: min(abs(steps), Self.mostEncoderSteps), by: search, at: time)
    return true
  }

  func setKeymap(_ keymap: Keymap?) {
    keyboard.setKeymap(keymap)
    deliverStrokes()
  }

  func forgetKeymap() { keyboard.forgetKeymap() }

  /// A program repeats a key by itself until that is released.
  func stopRepeatingClientKey() {
    if let key = keyboard.stopRepeating(from: .client) { surfaces.send(.key(.key(key.code, isDown: false))) }
  }

  // MARK: Simulator

  var isActive: Bool { false }
  var deadline: Double { min(keyboard.nextRepeat, focus.nextBlink) }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    switch change {
    case .focus(isWanted: true): wanted = node
    case .focus(isWanted: false): if (wanted ?? focus.node)?.scene == node.scene { wanted = .some(nil) }
    case .set(let path): focus.noteSet(of: path, on: node)
    case .removed:
      if wanted ?? nil === node { wanted = nil }
      focus.noteRemoval(of: node)
    case .added, .moved, .animated, .shifted, .behavior: break
    }
  }

  /// The op waits until here, since a later op of its commit may unhide the layer.
  func commitDidEnd(in stage: Stage) {
    if let node = wanted.take(), node?.isOutOfTouch != true { focus.set(node, at: stage.time) }
    focus.check()
  }

  func tick(to time: Double, in stage: Stage) {}

  func present(fraction: Double, in stage: Stage) {
    // A tap on a key can add more.
    while !gestures.isEmpty {
      let (report, node) = gestures.removeFirst()
      perform(report, on: node)
    }
    keyboard.repeatHeldKey(until: stage.time)
    deliverStrokes()
    focus.blink()
  }

  // MARK: Keystrokes

  private func deliverStrokes() {
    guard !keyboard.strokes.isEmpty else { return }
    // A search visits the whole scene, so strokes that come together share one, and their repeats move only once.
    lazy var search = FocusSearch(on: stage)
    var hasMoved = false
    for stroke in exchange(&keyboard.strokes, with: []) {
      report(stroke)
      if passToWindow(stroke) { continue }
      guard let move = perform(stroke), !(stroke.isRepeat && hasMoved), let search else { continue }
      releasePressed()
      focus.move(move, by: search, at: stroke.time)
      hasMoved = true
    }
    for (node, key) in latched { stage.setPressed(node, keyboard.isActive(key)) }
    latched.removeAll { !keyboard.isActive($0.key) }
  }

  private func report(_ stroke: Keystroke) {
    if stroke.isDown, stroke.revealsText, focus.field?.model.isSecure == true {
      concealed.insert(stroke.key)
      return
    }
    if stroke.isRepeat, concealed.contains(stroke.key) { return }
    if concealed.remove(stroke.key) != nil, !stroke.isDown { return }
    var fields: JSONObject = [
      "code": JSON(stroke.key.code), "name": .string(stroke.key.name), "down": .bool(stroke.isDown),
      "repeat": .bool(stroke.isRepeat),
    ]
    if !stroke.text.isEmpty { fields["text"] = .string(stroke.text) }
    stage.post("key", fields, on: nil, at: stroke.time)
  }

  /// While the focus is on an on-screen keyboard, the arrows and Enter of a real one work that.
  private func isMeant(for receiver: Node, _ stroke: Keystroke) -> Bool {
    receiver === focus.node || !stroke.mayWorkOnScreenKeys
  }

  /// Returns whether a window has used the stroke up.
  private func passToWindow(_ stroke: Keystroke) -> Bool {
    // The modifiers also count for a window that gets the focus later.
    defer { if let modifiers = stroke.newModifiers { surfaces.send(.key(.modifiers(modifiers))) } }
    guard let node = surfaces.focused, surfaces.window(of: node) != nil, !stroke.isDown || isMeant(for: node, stroke)
    else { return false }
    if stroke.key == .unknown {
      if !stroke.text.isEmpty { surfaces.send(.key(.text(stroke.text))) }
    } else if !stroke.isRepeat {
      surfaces.send(.key(.key(stroke.key.code, isDown: stroke.isDown)))
    }
    return stroke.isDown
  }

  /// Returns the move of the focus that is left to do.
  private func perform(_ stroke: Keystroke) -> FocusMove? {
    guard stroke.isDown else {
      if pressed?.key == stroke.key { releasePressed() }
      return nil
    }
    if let field = focus.field, isMeant(for: field, stroke), let edit = stroke.fieldEdit {
      focus.edit(edit, at: stroke.time)
      return nil
    }
    if stroke.taps, !stroke.isRepeat, let node = focus.node, !node.model.isField,
      stroke.source != .screen || node.sendsKey == nil
    {
      tap(node, with: stroke)
    }
    return stroke.focusMove
  }

  private func tap(_ node: Node, with stroke: Keystroke) {
    guard !node.lineage.contains(where: \.isInvisible) else { return }
    releasePressed()
    pressed = (node, stroke.key)
    stage.setPressed(node, true)
    let listed = node.gestures.first(where: \.isSingleTap)
    let center = node.projection().project(node.shown.bounds.center) ?? .zero
    var report = GestureReport(rule: listed ?? GestureRule(.tap), state: .ended, time: stroke.time, point: center)
    report.key = stroke.key.name
    if listed != nil, !conceals(node) { stage.post(report, on: node) }
    if node.sendsKey != nil || node.draggable?.toggles == true { take(report, on: node) }
  }

  private func releasePressed() {
    if let (node, _) = pressed.take(), !latched.contains(where: { $0.node === node }) { stage.setPressed(node, false) }
  }

  // MARK: Gestures

  private func perform(_ report: GestureReport, on node: Node) {
    if report.rule == .keyHold {
      hold(node, report)
    } else if node.isLeaving || node.parent == nil || node.isOutOfTouch {
      return
    } else if let input = node.sendsKey {
      if report.rule.isSingleTap { send(input, from: node, at: report.time) }
    } else if node.model.isField {
      if report.rule.isTap || report.rule == .selection { fieldTouch.take(report, on: node, focus: focus, in: stage) }
    } else if report.rule.isSingleTap {
      stops.toggle(node, at: report.time)
      if let owner = node.lineage.first(where: \.model.isFocusable) { focus.set(owner, at: report.time) }
    }
  }

  private func send(_ input: KeyInput, from node: Node, at time: Double) {
    switch input {
    case .text(let text): take(.text(text), from: .screen, at: time)
    case .key(let key):
      if key.isModifier, !latched.contains(where: { $0.node === node }) { latched.append((node, key)) }
      let latches = key.isModifier && !key.isCapsLock
      take(.key(key, isDown: !(latches && keyboard.isActive(key))), from: .screen, at: time)
      if !latches { take(.key(key, isDown: false), from: .screen, at: time) }
    }
  }

  /// A finger that rests on a key holds it down, so that it repeats.
  private func hold(_ node: Node, _ report: GestureReport) {
    if report.state == .began, case .key(let key) = node.sendsKey {
      heldKeys[node.serial] = key
      take(.key(key, isDown: true), from: .screen, at: report.time)
    } else if report.state != .changed, let key = heldKeys.removeValue(forKey: node.serial) {
      take(.key(key, isDown: false), from: .screen, at: report.time)
    }
  }
}

// The gestures that the daemon recognises for itself.
extension GestureRule {
  private static let keyHoldDelay: Double = 0.3

  static let activation: GestureRule = unreported(.tap) { _ in }
  static let selection: GestureRule = unreported(.pan) { $0.axis = .x }
  static let keyHold: GestureRule = unreported(.longPress) { $0.duration = keyHoldDelay }

  static func unreported(_ type: Gesture, _ configure: (inout GestureRule) -> Void) -> GestureRule {
    var rule = GestureRule(type)
    rule.isReported = false
    configure(&rule)
    return rule
  }
}
