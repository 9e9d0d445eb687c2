import Geometry
import Live
import Stage

/// The backend's textures for the parts of live frames. It keeps each up to date by damage alone where it can.
final class LiveTextures {
  /// A window of a part that a node shows.
  struct Key: Hashable {
    let node: Int
    let part: Int
    let column: Int
    let row: Int
  }

  private final class Entry {
    let texture: any LiveTexture
    weak var content: LiveContent?
    /// The serials of what it was last loaded with.
    var frame: Int?
    var buffer: Int?
    var bytes: Int = 0
    var lastUse: Int = -1

    init(_ texture: any LiveTexture) { self.texture = texture }
  }

  /// What has not been drawn for so many frames is deleted.
  private static let retentionFrames = 600

  /// Whether a buffer could be neither imported nor mapped.
  var hasUnreadableBuffer: Bool = false
  private let textures: TextureStore
  private let tiles: TileCache
  private var entries: [Key: Entry] = [:]
  /// Those that this frame has loaded.
  private var loaded: [Entry] = []
  private var frame = 0

  init(textures: TextureStore, tiles: TileCache) {
    self.textures = textures
    self.tiles = tiles
  }

  /// Nil if the window cannot be drawn.
  func load(_ window: PixelRect, of part: LiveFrame.Part, in content: LiveContent, as key: Key) -> (any LiveTexture)? {
    let entry = entries[key] ?? add(key)
    guard entry.lastUse != frame else { return entry.buffer == nil ? nil : entry.texture }
    entry.content = content
    entry.lastUse = frame
    let follows = entry.frame != nil && entry.frame == content.frame.predecessor
    let damage = entry.buffer == part.buffer.serial ? [] : follows ? part.damage : nil
    entry.frame = nil
    entry.buffer = nil
    let bytes = entry.texture.byteCount(for: part.buffer, window: window)
    guard bytes <= entry.bytes || makeRoom(for: bytes - entry.bytes) else { return nil }
    textures.account(for: bytes - exchange(&entry.bytes, with: bytes))
    loaded.append(entry)
    switch entry.texture.load(part.buffer, window: window, damage: damage, isOpaque: part.isOpaque) {
    case .loaded:
      entry.frame = content.frame.serial
      entry.buffer = part.buffer.serial
      return entry.texture
    case .outOfMemory: textures.failedAt = textures.failedAt ?? textures.bytes
    case .unreadable: hasUnreadableBuffer = true
    }
    return nil
  }

  /// Also for a frame that is thrown away.
  func endFrame() {
    while let entry = loaded.popLast() { entry.texture.endFrame() }
    frame += 1
  }

  /// Deletes the textures of layers that have gone, and those that have long been unused.
  func dropUnused() { drop { $0.content == nil || $0.lastUse < frame - Self.retentionFrames } }

  /// Deletes all that the frame in progress has not used.
  func trim() { drop { $0.lastUse != frame } }

  private func add(_ key: Key) -> Entry {
    let entry = Entry(textures.backend.makeLiveTexture())
    entries[key] = entry
    return entry
  }

  private func makeRoom(for bytes: Int) -> Bool {
    if !textures.hasRoom(for: bytes) { trim() }
    return textures.failedAt == nil && tiles.makeRoom(for: bytes)
  }

  private func drop(where isUnused: (Entry) -> Bool) {
    while !entries.isEmpty, let index = entries.firstIndex(where: { isUnused($0.value) }) {
      textures.account(for: -entries.remove(at: index).value.bytes)
    }
  }
}
