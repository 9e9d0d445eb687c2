// The images that the scenes refer to by name.
extension SceneModel {
  /// Shows `content` wherever the image of that name is used.
  public func replaceImage(named name: String, with content: any PreparedContent) -> Transaction? {
    guard let slot = images[name] else { return nil }
    slot.promise(content)
    var transaction = Transaction()
    (transaction.changes, transaction.hasNewLook) = ([.image(slot, content)], true)
    return numbered(transaction)
  }

  /// Nil unless a layer, an animation or a cell still refers to the image.
  public func image(named name: String) -> (any PreparedContent)? { images[name]?.latest }
}

/// The image slots that something still refers to.
struct ImageTable {
  private struct Entry {
    weak var slot: ImageSlot?
  }

  private var entries: [String: Entry] = [:]
  private var sweepCount = 64

  subscript(name: String) -> ImageSlot? { entries[name]?.slot }

  /// Of all images at their full size.
  var pixelCount: Double {
    entries.values.lazy.compactMap { $0.slot?.latest?.size }.reduce(0) { $0 + $1.width * $1.height }
  }

  mutating func insert(_ slot: ImageSlot) {
    if entries.count >= sweepCount {
      entries = entries.filter { $0.value.slot != nil }
      sweepCount = 2 * entries.count + 64
    }
    entries[slot.name] = Entry(slot: slot)
  }
}
