/// What a `SiblingList` can hold.
public protocol Sibling: AnyObject {
  /// Where the list last saw the element. It belongs to the list.
  var siblingPosition: Int { get set }
}

/// The sublayers of one layer, back to front. Removing any of them takes constant time: it leaves a gap, and gaps are
/// closed once they outnumber the elements.
public struct SiblingList<Element: Sibling>: Sequence {
  public struct Iterator: IteratorProtocol {
    @usableFromInline var positions: IndexingIterator<[Element?]>

    @inlinable init(_ storage: [Element?]) { positions = storage.makeIterator() }

    @inlinable public mutating func next() -> Element? {
      while let position = positions.next() {
        if let element = position { return element }
      }
      return nil
    }
  }

  /// Insertions shift elements from where they were last seen. Past this distance all are numbered again.
  @inlinable static var longestSearch: Int { 32 }

  /// The last position is never a gap.
  @usableFromInline var storage: [Element?] = []
  @usableFromInline var gaps: Int = 0

  @inlinable public init(_ elements: [Element] = []) {
    storage = elements
    renumber()
  }

  @inlinable public var count: Int { storage.count - gaps }
  @inlinable public var isEmpty: Bool { storage.isEmpty }
  @inlinable public var underestimatedCount: Int { count }

  @inlinable public func makeIterator() -> Iterator { Iterator(storage) }

  /// Nil for `count`, the place after the last.
  @inlinable public mutating func element(at index: Int) -> Element? {
    guard index < count else { return nil }
    closeGaps()
    return storage[index]
  }

  @inlinable public func element(after element: Element) -> Element? {
    guard var position = position(of: element) else { return nil }
    repeat { position += 1 } while position < storage.count && storage[position] == nil
    return position < storage.count ? storage[position] : nil
  }

  /// A nil successor appends.
  @inlinable public mutating func insert(_ element: Element, before successor: Element?) {
    let position = successor.flatMap(position) ?? storage.count
    if position > 0, storage[position - 1] == nil {
      storage[position - 1] = element
      element.siblingPosition = position - 1
      gaps -= 1
    } else {
      storage.insert(element, at: position)
      element.siblingPosition = position
    }
  }

  @inlinable public mutating func remove(_ element: Element) {
    guard let position = position(of: element) else { return }
    storage[position] = nil
    gaps += 1
    while !storage.isEmpty, storage[storage.count - 1] == nil {
      storage.removeLast()
      gaps -= 1
    }
    if gaps > count { closeGaps() }
  }

  /// Insertions only move elements toward the end, so the search goes that way.
  @inlinable public func position(of element: Element) -> Int? {
    var position = element.siblingPosition
    let end = Swift.min(position + Self.longestSearch, storage.count)
    while position < end, storage[position] !== element { position += 1 }
    if position < end {
      element.siblingPosition = position
      return position
    }
    renumber()
    position = element.siblingPosition
    return position < storage.count && storage[position] === element ? position : nil
  }

  @inlinable mutating func closeGaps() {
    guard gaps > 0 else { return }
    storage.removeAll { $0 == nil }
    gaps = 0
    renumber()
  }

  @inlinable func renumber() {
    for position in storage.indices { storage[position]?.siblingPosition = position }
  }
}
