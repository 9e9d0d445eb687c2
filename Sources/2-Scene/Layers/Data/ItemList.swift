import Wire

/// One entry of `items`.
public final class Item: Sendable {
  public let id: String?
  public let fields: JSONObject

  public init(id: String?, fields: JSONObject) {
    self.id = id
    self.fields = fields
  }
}

/// The `items` of a layer. It never changes. It is stored in chunks, which a spliced copy shares with it, so that
/// a small edit of a long list takes little time and memory.
public final class ItemList: Equatable, Sendable {
  private final class Chunk: Sendable {
    let items: [Item]
    let indexByID: [String: Int]
    let fieldNames: Set<String>
    let footprint: Int

    init(_ slice: ArraySlice<Item>) {
      items = Array(slice)
      var indexByID: [String: Int] = [:]
      var fieldNames: Set<String> = []
      var footprint = 0
      for (index, item) in items.enumerated() {
        if let id = item.id { indexByID[id] = index }
        for (name, _) in item.fields.members { fieldNames.insert(name) }
        footprint += Footprint.item + JSON.object(item.fields).footprint
      }
      self.indexByID = indexByID
      self.fieldNames = fieldNames
      self.footprint = footprint + fieldNames.count * Footprint.variable
    }
  }

  public static let empty: ItemList = ItemList(chunks: [])
  private static let chunkLength: Int = 512

  public let count: Int
  /// See `Footprint`.
  public let footprint: Int
  private let chunks: [Chunk]
  /// The index of each chunk's first item.
  private let starts: [Int]

  private init(chunks: [Chunk]) {
    var starts: [Int] = []
    var count = 0
    for chunk in chunks {
      starts.append(count)
      count += chunk.items.count
    }
    self.chunks = chunks
    self.starts = starts
    self.count = count
    footprint = chunks.reduce(0) { $0 + $1.footprint }
  }

  public var all: some Sequence<Item> { chunks.lazy.flatMap(\.items) }

  public subscript(index: Int) -> Item {
    let chunk = chunkIndex(holding: index)
    return chunks[chunk].items[index - starts[chunk]]
  }

  /// An item's id, or else its index. It names the item's row.
  public func key(at index: Int) -> String { self[index].id ?? String(index) }

  public func index(ofKey key: String) -> Int? {
    if let index = index(ofID: key) { return index }
    return Int(key).flatMap { (0..<count).contains($0) && self.key(at: $0) == key ? $0 : nil }
  }

  /// Whether any item has the field.
  public func hasField(_ name: String) -> Bool { chunks.contains { $0.fieldNames.contains(name) } }

  /// The last index before `end` whose item matches. Given a `field`, it may pass over items that lack it.
  public func lastIndex(before end: Int, withField field: String?, where matches: (Item) -> Bool) -> Int? {
    for (chunk, start) in zip(chunks, starts).reversed()
    where start < end && field.map(chunk.fieldNames.contains) != false {
      if let index = chunk.items.prefix(end - start).lastIndex(where: matches) { return start + index }
    }
    return nil
  }

  /// About how many items a small splice goes over.
  public var spliceCost: Int { mixesKeys ? count : chunks.count + min(count, Self.chunkLength) }

  /// The list with `new` in place of `range`. The path of an error about a duplicate id begins at the index in `new`.
  public func replacing(_ range: Range<Int>, with new: [Item]) throws -> ItemList {
    try checkIDs(of: new, replacing: range)
    // The chunks on both sides are cut anew as well, so that removals leave no tiny ones.
    let first = max(chunkIndex(holding: range.lowerBound) - 1, 0)
    let end = min(chunkIndex(holding: range.upperBound) + 2, chunks.count)
    let start = chunks.isEmpty ? 0 : starts[first]
    var items = chunks[first..<end].flatMap(\.items)
    items.replaceSubrange(range.lowerBound - start..<range.upperBound - start, with: new)
    let parts = (items.count + Self.chunkLength - 1) / Self.chunkLength
    let length = parts == 0 ? 1 : (items.count + parts - 1) / parts
    let middle = stride(from: 0, to: items.count, by: length).map { Chunk(items[$0..<min($0 + length, items.count)]) }
    var newChunks = chunks
    newChunks.replaceSubrange(first..<end, with: middle)
    let list = ItemList(chunks: newChunks)
    try list.checkIndexKeys(blaming: range.lowerBound..<range.lowerBound + new.count)
    return list
  }

  /// Comparing the items would take too long on the render thread.
  public static func == (a: ItemList, b: ItemList) -> Bool { a === b }

  /// Whether some items have ids and others have none.
  private var mixesKeys: Bool {
    let idCount = chunks.reduce(0) { $0 + $1.indexByID.count }
    return idCount > 0 && idCount < count
  }

  private func index(ofID id: String) -> Int? {
    for (chunk, start) in zip(chunks, starts) {
      if let index = chunk.indexByID[id] { return start + index }
    }
    return nil
  }

  /// The last chunk for an index past the end.
  private func chunkIndex(holding index: Int) -> Int {
    var candidates = starts.indices
    while candidates.count > 1 {
      let middle = candidates.lowerBound + candidates.count / 2
      candidates = starts[middle] <= index ? middle..<candidates.upperBound : candidates.lowerBound..<middle
    }
    return candidates.lowerBound
  }

  private func checkIDs(of new: [Item], replacing range: Range<Int>) throws {
    // Looking an id up goes over all chunks, so for many ids one pass over the items is quicker.
    let looksUpEach = new.count < Self.chunkLength
    var taken = Set(looksUpEach ? [] : all.enumerated().compactMap { range.contains($0) ? nil : $1.id })
    for (index, item) in new.enumerated() {
      guard let id = item.id else { continue }
      let isKept = looksUpEach && self.index(ofID: id).map { !range.contains($0) } == true
      guard isKept || !taken.insert(id).inserted else { continue }
      let message = "another item has the id \(id.quoted); the ids in a list must be unique"
      throw RequestError(.duplicateId, message, path: [.index(index), .key("id")])
    }
  }

  /// An item without an id goes by its index, which no other item may then have as its id.
  private func checkIndexKeys(blaming new: Range<Int>) throws {
    guard mixesKeys else { return }
    for (index, item) in all.enumerated() {
      guard let id = item.id, let other = Int(id), (0..<count).contains(other), self[other].id == nil,
        String(other) == id
      else { continue }
      let message = "the id \(id.quoted) is also the index of an item that has no id; give all items ids"
      let path: [PathStep] = new.contains(index) ? [.index(index - new.lowerBound), .key("id")] : []
      throw RequestError(.duplicateId, message, path: path)
    }
  }
}
