import CXKB
import Glibc
import Platform
import Windows

/// A key, and the modifiers with which it types some character.
struct KeyStroke {
  /// XKB numbers keys from here, where evdev starts at 0.
  static let firstKeycode: Int = 8

  /// As in evdev.
  let code: Int
  var modifiers: KeyModifiers = KeyModifiers()
}

/// The daemon's keyboard layout as clients get it, and the keys that type each of its characters.
struct KeyLayout {
  /// Up to the key beside the left Shift. Browsers ignore many of the later ones.
  private static let typingKeys: ClosedRange<Int> = 1...86
  /// Its digits depend on Num Lock, and mean something else to some programs.
  private static let keypad: Set<Int> = Set([55] + (71...83))
  private static let mostLevels: xkb_level_index_t = 4

  let file: SealedFile
  private(set) var strokes: [Unicode.Scalar: KeyStroke] = [:]

  /// A layout that does not compile gives way to the default one, as it does in the daemon.
  init(name: String?) throws {
    let context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES)
    guard context != nil else { throw SystemError("start xkbcommon") }
    defer { xkb_context_unref(context) }
    xkb_context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL)
    xkb_context_include_path_append_default(context)
    func compile(_ layout: UnsafePointer<CChar>?) -> OpaquePointer? {
      var names = xkb_rule_names(rules: nil, model: nil, layout: layout, variant: nil, options: nil)
      return xkb_keymap_new_from_names(context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS)
    }
    let keymap = name?.withCString(compile) ?? compile(nil)
    defer { xkb_keymap_unref(keymap) }
    guard keymap != nil, let text = xkb_keymap_get_as_string(keymap, XKB_KEYMAP_FORMAT_TEXT_V1) else {
      throw SystemError("compile a keymap from the package xkb-data", code: ENOENT)
    }
    defer { free(text) }
    file = try SealedFile(keymap: String(cString: text))
    for level in 0..<Self.mostLevels {
      for code in Self.typingKeys where !Self.keypad.contains(code) { addStroke(code: code, level: level, of: keymap) }
    }
  }

  private mutating func addStroke(code: Int, level: xkb_level_index_t, of keymap: OpaquePointer?) {
    let keycode = xkb_keycode_t(code + KeyStroke.firstKeycode)
    var symbols: UnsafePointer<xkb_keysym_t>?
    var stroke = KeyStroke(code: code)
    guard xkb_keymap_key_get_syms_by_level(keymap, keycode, 0, level, &symbols) == 1, let symbol = symbols?.pointee,
      xkb_keymap_key_get_mods_for_level(keymap, keycode, 0, level, &stroke.modifiers.depressed, 1) == 1,
      let character = Unicode.Scalar(xkb_keysym_to_utf32(symbol)), strokes[character] == nil
    else { return }
    strokes[character] = stroke
  }
}

/// A keymap that puts any characters on the letter keys. Wayland has only keys, so this is how text is typed that the
/// layout has no keys for.
struct SpareKeys {
  private static let letterKeys: [Int] = Array(16...25) + Array(30...38) + Array(44...50)

  let file: SealedFile
  private let characters: [Unicode.Scalar]

  /// It takes as many of the first characters as there are keys.
  init(for wanted: some Sequence<Unicode.Scalar>) throws {
    characters = Array(wanted.prefix(Self.letterKeys.count))
    let keys = zip(Self.letterKeys, characters)
    let codes = keys.map { code, _ in "<K\(code)> = \(code + KeyStroke.firstKeycode);" }
    let symbols = keys.map { code, character in "key <K\(code)> { [ U\(String(character.value, radix: 16)) ] };" }
    file = try SealedFile(
      keymap: """
        xkb_keymap {
          xkb_keycodes { minimum = 8; maximum = 255; \(codes.joined(separator: " ")) };
          xkb_types { type "ONE_LEVEL" { modifiers = none; }; };
          xkb_compat { };
          xkb_symbols { \(symbols.joined(separator: " ")) };
        };
        """)
  }

  func stroke(for character: Unicode.Scalar) -> KeyStroke? {
    characters.firstIndex(of: character).map { KeyStroke(code: Self.letterKeys[$0]) }
  }
}

extension SealedFile {
  fileprivate init(keymap text: String) throws { try self.init(name: "keymap", bytes: Array(text.utf8) + [0]) }
}
