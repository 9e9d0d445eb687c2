import CWayland
import Windows

/// `wl_keyboard`. Keys wait in a queue while the client is not reading, so a long text cannot overflow its socket.
final class Keyboard {
  private enum Item {
    case key(Int, isDown: Bool)
    case modifiers(KeyModifiers)
    case character(Unicode.Scalar)
  }

  /// As the daemon's own: repeats a second, and milliseconds before the first.
  private static let repeatRate: Int32 = 25
  private static let repeatDelay: Int32 = 500
  private static let longestQueue: Int = 1 << 16

  private unowned let server: ServerLoop
  private var layoutName: String?
  /// Compiled when a client first asks for a keyboard.
  private var layout: KeyLayout?
  /// The keymap that the focused client has in place of the layout, for characters that the layout lacks.
  private var spare: SpareKeys?
  private var focus: Surface?
  private var modifiers: KeyModifiers = KeyModifiers()
  /// Those that the focused client knows to be down.
  private var pressed: Set<Int> = []
  private var queue: ArraySlice<Item> = []

  init(of server: ServerLoop) { self.server = server }

  func add(_ id: NewID) throws {
    let resource = Resource(lamina_wl_keyboard(), id)
    try id.client.keyboards.add(resource)
    if focus?.client === id.client { restoreLayout() }
    layout = try layout ?? KeyLayout(name: layoutName)
    resource.send { sendKeymap(layout?.file, to: $0) }
    resource.send(since: WL_KEYBOARD_REPEAT_INFO_SINCE_VERSION) {
      wl_keyboard_send_repeat_info($0, Self.repeatRate, Self.repeatDelay)
    }
    if focus?.client === id.client { resource.send(enter) }
  }

  func setLayout(_ name: String?) throws {
    layoutName = name
    guard layout != nil else { return }
    layout = try KeyLayout(name: name)
    spare = nil
    modifiers = KeyModifiers()
    for client in server.clients { client.keyboards.send { sendKeymap(layout?.file, to: $0) } }
  }

  func take(_ key: WindowKey) {
    switch key {
    case .modifiers(let new): queue.append(.modifiers(new))
    case .key(let code, let isDown): queue.append(.key(code, isDown: isDown))
    case .text(let text): queue += text.unicodeScalars.prefix(Self.longestQueue).map(Item.character)
    }
    if queue.count > Self.longestQueue { dropQueuedKeys() }
    sendQueuedKeys()
  }

  func update(focus new: Surface?) {
    if new !== focus {
      // Leaving ends the keys that are down, and a release could still press a button.
      pressed = []
      if new?.client !== focus?.client { dropQueuedKeys() }
      restoreLayout()
      focus.map(leave)
      focus = new
      send(enter)
    }
    sendQueuedKeys()
  }

  func leave(_ surface: Surface) {
    guard surface === focus else { return }
    surface.send { raw in send { wl_keyboard_send_leave($0, server.nextSerial(), raw) } }
  }

  private func enter(through keyboard: OpaquePointer) {
    focus?.send { surface in
      pressed.map(UInt32.init(clamping:)).withWaylandArray {
        wl_keyboard_send_enter(keyboard, server.nextSerial(), surface, $0)
      }
    }
    sendModifiers(modifiers, to: keyboard)
  }

  /// No key may stay down because its release was dropped.
  private func dropQueuedKeys() {
    for case .modifiers(let new) in exchange(&queue, with: []) { modifiers = new }
    for code in pressed { press(code, isDown: false) }
  }

  private func sendQueuedKeys() {
    guard let client = focus?.client, !client.keyboards.all.isEmpty else { return dropQueuedKeys() }
    while let item = queue.first, client.hasRoomForEvents() {
      switch item {
      case .character(let character): type(character)
      case .key(let code, let isDown):
        restoreLayout()
        press(code, isDown: isDown)
      case .modifiers(let new):
        modifiers = new
        send { sendModifiers(new, to: $0) }
      }
      queue.removeFirst()
    }
    // A slice keeps what has been taken from it.
    if queue.isEmpty { queue = [] }
  }

  /// Presses the key that has the character, with the modifiers that it needs.
  private func type(_ character: Unicode.Scalar) {
    var stroke = layout?.strokes[character]
    if stroke != nil {
      restoreLayout()
    } else {
      if spare?.stroke(for: character) == nil { lendSpareKeys() }
      stroke = spare?.stroke(for: character)
    }
    guard let stroke else { return }
    if stroke.modifiers != modifiers { send { sendModifiers(stroke.modifiers, to: $0) } }
    press(stroke.code, isDown: true)
    press(stroke.code, isDown: false)
    if stroke.modifiers != modifiers { send { sendModifiers(modifiers, to: $0) } }
  }

  /// One keymap serves for as many of the coming characters as it has keys.
  private func lendSpareKeys() {
    let coming = queue.lazy.compactMap { if case .character(let character) = $0 { character } else { nil } }
    do {
      spare = try SpareKeys(for: coming.filter { [layout] in layout?.strokes[$0] == nil })
      send { sendKeymap(spare?.file, to: $0) }
    } catch {
      server.warn("\(error)")
    }
  }

  private func restoreLayout() {
    guard spare.take() != nil else { return }
    send { sendKeymap(layout?.file, to: $0) }
    send { sendModifiers(modifiers, to: $0) }
  }

  private func press(_ code: Int, isDown: Bool) {
    guard isDown ? pressed.insert(code).inserted : pressed.remove(code) != nil else { return }
    let state = isDown ? WL_KEYBOARD_KEY_STATE_PRESSED : WL_KEYBOARD_KEY_STATE_RELEASED
    let serial = server.nextSerial()
    send { wl_keyboard_send_key($0, serial, eventTime(), UInt32(clamping: code), state.rawValue) }
  }

  private func sendKeymap(_ file: SealedFile?, to keyboard: OpaquePointer) {
    guard let file else { return }
    wl_keyboard_send_keymap(keyboard, WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1.rawValue, file.descriptor.raw, file.size)
  }

  private func sendModifiers(_ state: KeyModifiers, to keyboard: OpaquePointer) {
    wl_keyboard_send_modifiers(
      keyboard, server.nextSerial(), state.depressed, state.latched, state.locked, state.layout)
  }

  private func send(_ events: (OpaquePointer) -> Void) { focus?.client.keyboards.send(events) }
}
