import CEvdev
import Layers
import Windows

/// A key that goes down or up, with what the keymap makes of it.
struct Keystroke {
  enum Source { case device, client, screen }

  let key: Key
  let isDown: Bool
  let source: Source
  let time: Double
  var isRepeat: Bool = false
  /// What it types. It is empty for a key that goes up.
  var text: String = ""
  /// Whether it belongs to a sequence of dead keys that has given no text.
  var isDead: Bool = false
  /// The state of the keymap after it, if it has changed that.
  var newModifiers: KeyModifiers?
  var hasShift: Bool = false
  var hasControl: Bool = false
  /// Whether it is Control with the key that types an A.
  var isSelectAll: Bool = false

  /// With the keypad's keys as those that they stand for while they type nothing.
  var function: Int32 {
    let code = Int32(key.code)
    if isDead { return KEY_RESERVED }
    return code == KEY_KPENTER ? KEY_ENTER : text.isEmpty ? Self.keypad[code] ?? code : code
  }

  /// Whether it tells anything about the text that is being typed.
  var revealsText: Bool { !text.isEmpty || isDead || key.isModifier }

  /// What it does to a field, if anything.
  var fieldEdit: FieldEdit? {
    guard isDown else { return nil }
    guard text.isEmpty else { return .insert(text) }
    guard !isSelectAll else { return .selectAll }
    let unit: FieldEdit.Unit = hasControl ? .word : .character
    return switch function {
    case KEY_BACKSPACE: .delete(.backward, unit)
    case KEY_DELETE: .delete(.forward, unit)
    case KEY_LEFT: .move(.left, unit, extendsSelection: hasShift)
    case KEY_RIGHT: .move(.right, unit, extendsSelection: hasShift)
    case KEY_HOME: .move(.backward, .line, extendsSelection: hasShift)
    case KEY_END: .move(.forward, .line, extendsSelection: hasShift)
    case KEY_ENTER, KEY_OK, KEY_SELECT: isRepeat ? nil : .submit
    default: nil
    }
  }

  /// Where it moves the focus, if anywhere.
  var focusMove: FocusMove? {
    switch function {
    case KEY_TAB: hasShift ? .previous : .next
    case KEY_LEFT: .left
    case KEY_RIGHT: .right
    case KEY_UP: .up
    case KEY_DOWN: .down
    default: nil
    }
  }

  var taps: Bool { [KEY_ENTER, KEY_SPACE, KEY_OK, KEY_SELECT].contains(function) }

  private static let keypad: [Int32: Int32] = [
    KEY_KP4: KEY_LEFT, KEY_KP6: KEY_RIGHT, KEY_KP8: KEY_UP, KEY_KP2: KEY_DOWN, KEY_KP7: KEY_HOME, KEY_KP1: KEY_END,
    KEY_KPDOT: KEY_DELETE,
  ]
}

extension Key {
  /// For text that no particular key has typed.
  static let unknown: Key = Key(code: Int(KEY_UNKNOWN))

  init(code: Int) {
    let name = libevdev_event_code_get_name(UInt32(EV_KEY), UInt32(clamping: code)).map { String(cString: $0) }
    self.init(code: code, name: name ?? "KEY_UNKNOWN")
  }

  /// The key that a control character in typed text stands for.
  init?(typing character: Character) {
    switch character {
    case "\n", "\r", "\r\n": self.init(code: Int(KEY_ENTER))
    case "\t": self.init(code: Int(KEY_TAB))
    case "\u{8}": self.init(code: Int(KEY_BACKSPACE))
    default: return nil
    }
  }

  var isShift: Bool { isAny(of: KEY_LEFTSHIFT, KEY_RIGHTSHIFT) }
  var isControl: Bool { isAny(of: KEY_LEFTCTRL, KEY_RIGHTCTRL) }
  /// The right Alt key is left out, since many layouts type with it.
  var isShortcutModifier: Bool { isControl || isAny(of: KEY_LEFTALT, KEY_LEFTMETA, KEY_RIGHTMETA) }
  var isCapsLock: Bool { isAny(of: KEY_CAPSLOCK) }
  var isModifier: Bool { isShift || isShortcutModifier || isCapsLock || isAny(of: KEY_RIGHTALT) }

  private func isAny(of codes: Int32...) -> Bool { codes.contains(Int32(clamping: code)) }
}

extension Keystroke {
  /// Whether it moves among the keys of an on-screen keyboard or presses one, if those have the focus.
  var mayWorkOnScreenKeys: Bool { source != .screen && (focusMove != nil || taps) }
}
