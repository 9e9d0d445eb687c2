import CEvdev
import Layers

/// Turns the keys of all devices, clients and on-screen keyboards into keystrokes, and repeats the one that is held.
struct Keyboard {
  enum Input {
    case key(Key, isDown: Bool)
    case text(String)
  }

  private enum KeymapState {
    /// No key has needed it yet.
    case absent
    case requested
    /// Nil if none could be compiled. Keys then type nothing.
    case settled(Keymap?)
  }

  /// In seconds.
  private static let repeatDelay: Double = 0.5
  private static let repeatInterval: Double = 1.0 / 25
  /// After a jump in time, the repeats beyond these are dropped.
  private static let mostRepeatsAtOnce: Double = 100
  private static let mostWaiting: Int = 1024
  /// What xkbcommon gives for Control and A, in any layout.
  private static let controlA: String = "\u{1}"

  /// The owner takes these away.
  var strokes: [Keystroke] = []
  private var keymapState: KeymapState = .absent
  private var waiting: [(input: Input, source: Keystroke.Source, time: Double)] = []
  private var held: [(key: Key, source: Keystroke.Source)] = []
  private var repeating: (key: Key, source: Keystroke.Source, time: Double)?

  var nextRepeat: Double { repeating?.time ?? .infinity }

  /// Whether a modifier is down, or for Caps Lock, whether that is on.
  func isActive(_ modifier: Key) -> Bool {
    modifier.isCapsLock ? keymap?.isCapsLocked == true : held.contains { $0.key == modifier }
  }

  mutating func take(_ input: Input, from source: Keystroke.Source, at time: Double) {
    var mustWait = !waiting.isEmpty
    if case .key = input, !hasKeymap { mustWait = true }
    guard !mustWait else {
      if waiting.count < Self.mostWaiting { waiting.append((input, source, time)) }
      return
    }
    switch input {
    case .key(let key, true): press(key, from: source, at: time)
    case .key(let key, false): release(key, from: source, at: time)
    case .text(let text): type(text, from: source, at: time)
    }
  }

  /// True once, when keys have begun to wait for `setKeymap`.
  mutating func takeKeymapRequest() -> Bool {
    guard case .absent = keymapState, !waiting.isEmpty else { return false }
    keymapState = .requested
    return true
  }

  mutating func setKeymap(_ keymap: Keymap?) {
    keymapState = .settled(keymap)
    for (key, _) in held { keymap?.update(key.code, isDown: true) }
    for (input, source, time) in exchange(&waiting, with: []) { take(input, from: source, at: time) }
  }

  /// The next key asks for another.
  mutating func forgetKeymap() {
    keymapState = .absent
    repeating = nil
  }

  /// Returns the key that has been repeating.
  mutating func stopRepeating(from source: Keystroke.Source) -> Key? {
    repeating?.source == source ? repeating.take()?.key : nil
  }

  mutating func repeatHeldKey(until now: Double) {
    guard let (key, source, due) = repeating, due <= now else { return }
    var time = max(due, now - (Self.mostRepeatsAtOnce - 1) * Self.repeatInterval)
    for _ in 0..<Int(Self.mostRepeatsAtOnce) where time <= now {
      var stroke = downStroke(of: key, from: source, at: time)
      stroke.isRepeat = true
      strokes.append(stroke)
      time += Self.repeatInterval
    }
    repeating?.time = max(time, now.nextUp)
  }

  private var hasKeymap: Bool { if case .settled = keymapState { true } else { false } }
  private var keymap: Keymap? { if case .settled(let keymap) = keymapState { keymap } else { nil } }
  private var hasShift: Bool { held.contains(where: \.key.isShift) }

  private mutating func press(_ key: Key, from source: Keystroke.Source, at time: Double) {
    // A client may have died with a key down, which must not keep a person from typing.
    if source == .device { releaseKeys(at: time) { $0.source == .client } }
    var stroke = downStroke(of: key, from: source, at: time)
    if !held.contains(where: { $0.key == key }) {
      held.append((key, source))
      stroke.newModifiers = keymap?.update(key.code, isDown: true)
    }
    strokes.append(stroke)
    guard !key.isModifier else { return }
    repeating = keymap?.repeats(key.code) == true && !stroke.isDead ? (key, source, time + Self.repeatDelay) : nil
  }

  private mutating func release(_ key: Key, from source: Keystroke.Source, at time: Double) {
    var stroke = Keystroke(key: key, isDown: false, source: source, time: time)
    if let index = held.firstIndex(where: { $0.key == key }) {
      held.remove(at: index)
      stroke.newModifiers = keymap?.update(key.code, isDown: false)
    }
    strokes.append(stroke)
    if repeating?.key == key { repeating = nil }
    if !key.isModifier, !stroke.mayWorkOnScreenKeys { releaseLatchedModifiers(at: time) }
  }

  /// A modifier of an on-screen keyboard stays down for one key.
  private mutating func releaseLatchedModifiers(at time: Double) {
    releaseKeys(at: time) { $0.source == .screen && $0.key.isModifier }
  }

  private mutating func releaseKeys(at time: Double, where isMeant: ((key: Key, source: Keystroke.Source)) -> Bool) {
    while let (key, source) = held.first(where: isMeant) { release(key, from: source, at: time) }
  }

  private func downStroke(of key: Key, from source: Keystroke.Source, at time: Double) -> Keystroke {
    var stroke = Keystroke(key: key, isDown: true, source: source, time: time)
    let ignoresLatches = stroke.mayWorkOnScreenKeys
    stroke.hasShift = held.contains { $0.key.isShift && !(ignoresLatches && $0.source == .screen) }
    stroke.hasControl = held.contains(where: \.key.isControl)
    guard let keymap else { return stroke }
    let text = keymap.type(key.code)
    stroke.isDead = text == nil
    stroke.isSelectAll = text == Self.controlA
    if let text, !held.contains(where: \.key.isShortcutModifier) { stroke.text = Self.printable(text) }
    return stroke
  }

  /// Each run of ordinary characters is one keystroke.
  private mutating func type(_ text: String, from source: Keystroke.Source, at time: Double) {
    let isShifted = source == .screen && hasShift != (keymap?.isCapsLocked == true)
    var rest = (isShifted ? text.uppercased() : text)[...]
    while let first = rest.first {
      let control = Key(typing: first)
      let run = control == nil ? rest.prefix { Key(typing: $0) == nil } : rest.prefix(1)
      let key = control ?? (run == " " ? Key(code: Int(KEY_SPACE)) : .unknown)
      strokes.append(Keystroke(key: key, isDown: true, source: source, time: time, text: Self.printable(run)))
      strokes.append(Keystroke(key: key, isDown: false, source: source, time: time))
      rest = rest[run.endIndex...]
    }
    releaseLatchedModifiers(at: time)
  }

  private static func printable(_ text: some StringProtocol) -> String {
    String(String.UnicodeScalarView(text.unicodeScalars.filter { !$0.isControl }))
  }
}
