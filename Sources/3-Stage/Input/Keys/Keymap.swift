import CXKB
import Glibc
import Windows
import Wire

/// A keyboard layout from xkbcommon, with the state of its modifiers and dead keys. Compiling one reads files, so a
/// worker does that and hands it over. One thread at a time may use it.
public final class Keymap: @unchecked Sendable {
  public struct Failure: Error, CustomStringConvertible {
    public let description: String
  }

  /// XKB numbers keys from here, where evdev starts at 0.
  private static let firstKeycode: Int = 8
  private static let longestText: Int = 64

  private let keymap: OpaquePointer
  private let state: OpaquePointer?
  /// Nil if the system has no table of dead keys.
  private let compose: OpaquePointer?

  /// Nil is xkbcommon's default, which is `$XKB_DEFAULT_LAYOUT` or `us`.
  public init(layout: String?) throws {
    let context = try Self.makeContext()
    defer { xkb_context_unref(context) }
    let compiled = (layout ?? "").withCString { layout in
      var names = xkb_rule_names(rules: nil, model: nil, layout: layout, variant: nil, options: nil)
      return xkb_keymap_new_from_names(context, &names, XKB_KEYMAP_COMPILE_NO_FLAGS)
    }
    guard let compiled else { throw Failure(description: "cannot compile the layout \((layout ?? "us").quoted)") }
    keymap = compiled
    state = xkb_state_new(compiled)
    let table = xkb_compose_table_new_from_locale(context, "C", XKB_COMPOSE_COMPILE_NO_FLAGS)
    defer { xkb_compose_table_unref(table) }
    compose = table.flatMap { xkb_compose_state_new($0, XKB_COMPOSE_STATE_NO_FLAGS) }
  }

  deinit {
    xkb_compose_state_unref(compose)
    xkb_state_unref(state)
    xkb_keymap_unref(keymap)
  }

  /// Looks for the files of a layout such as `de(nodeadkeys)` or `us,gr`, which is far quicker than compiling it.
  public static func checkExists(layout: String) throws {
    let context = try makeContext()
    defer { xkb_context_unref(context) }
    let folders = (0..<xkb_context_num_include_paths(context)).compactMap { index in
      xkb_context_include_path_get(context, index).map { String(cString: $0) + "/symbols" }
    }
    for part in layout.split(separator: ",", omittingEmptySubsequences: false) {
      let name = String(part.prefix { $0 != "(" })
      guard name.isEmpty || !folders.contains(where: { access("\($0)/\(name)", R_OK) == 0 }) else { continue }
      let advice = "the layouts, such as \"de\" or \"de(nodeadkeys)\", are in \(folders.last ?? "the package xkb-data")"
      throw RequestError(.invalidValue, "unknown keyboard layout \(name.quoted); \(advice)")
    }
  }

  var isCapsLocked: Bool { xkb_state_mod_name_is_active(state, XKB_MOD_NAME_CAPS, XKB_STATE_MODS_LOCKED) > 0 }

  func repeats(_ code: Int) -> Bool { xkb_keymap_key_repeats(keymap, Self.keycode(code)) != 0 }

  /// Call this once for each time that a key goes down or up. Returns the modifiers if they have changed.
  @discardableResult func update(_ code: Int, isDown: Bool) -> KeyModifiers? {
    guard xkb_state_update_key(state, Self.keycode(code), isDown ? XKB_KEY_DOWN : XKB_KEY_UP).rawValue != 0 else {
      return nil
    }
    var modifiers = KeyModifiers()
    modifiers.depressed = xkb_state_serialize_mods(state, XKB_STATE_MODS_DEPRESSED)
    modifiers.latched = xkb_state_serialize_mods(state, XKB_STATE_MODS_LATCHED)
    modifiers.locked = xkb_state_serialize_mods(state, XKB_STATE_MODS_LOCKED)
    modifiers.layout = xkb_state_serialize_layout(state, XKB_STATE_LAYOUT_EFFECTIVE)
    return modifiers
  }

  /// What a press of the key types, which may be a control character. It is nil for a key that only begins, continues
  /// or cancels a sequence of dead keys.
  func type(_ code: Int) -> String? {
    let keycode = Self.keycode(code)
    if let compose,
      xkb_compose_state_feed(compose, xkb_state_key_get_one_sym(state, keycode)) == XKB_COMPOSE_FEED_ACCEPTED
    {
      switch xkb_compose_state_get_status(compose) {
      case XKB_COMPOSE_COMPOSED: return Self.string { xkb_compose_state_get_utf8(compose, $0, $1) }
      case XKB_COMPOSE_COMPOSING, XKB_COMPOSE_CANCELLED: return nil
      default: break
      }
    }
    return Self.string { xkb_state_key_get_utf8(state, keycode, $0, $1) }
  }

  private static func makeContext() throws -> OpaquePointer {
    guard let context = xkb_context_new(XKB_CONTEXT_NO_DEFAULT_INCLUDES) else {
      throw Failure(description: "cannot start xkbcommon")
    }
    // It would write to standard error, in the middle of the daemon's log.
    xkb_context_set_log_level(context, XKB_LOG_LEVEL_CRITICAL)
    xkb_context_include_path_append_default(context)
    return context
  }

  private static func keycode(_ code: Int) -> xkb_keycode_t { xkb_keycode_t(clamping: code + firstKeycode) }

  private static func string(_ write: (UnsafeMutablePointer<CChar>?, Int) -> Int32) -> String {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: longestText) { buffer in
      guard write(buffer.baseAddress, buffer.count) > 0, let start = buffer.baseAddress else { return "" }
      return String(cString: start)
    }
  }
}
