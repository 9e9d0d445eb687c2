/// What a `SiblingList` can hold.
public protocol Sibling: AnyObject {
  /// Where the list last saw the element. It belongs to the list.
  var siblingPosition: Int { get set }
}

/// The sublayers of one layer, back to front. Removing any of them takes constant time: it leaves a gap, and gaps are
/// closed once they outnumber the elements.
public struct SiblingList<Element: Sibling>: Sequence {
  @usableFromInline struct Slot {
    /// Nil in a gap.
    @usableFromInline var element: Element?
    /// In the first and the last slot of a run of gaps: the length of that run, so that it can be skipped in one step.
    @usableFromInline var runLength: Int = 0

    @inlinable init(_ element: Element) { self.element = element }
  }

  public struct Iterator: IteratorProtocol {
    @usableFromInline var slots: IndexingIterator<[Slot]>

    @inlinable init(_ slots: [Slot]) { self.slots = slots.makeIterator() }

    @inlinable public mutating func next() -> Element? {
      while let slot = slots.next() {
        if let element = slot.element { return element }
      }
      return nil
    }
  }

  /// Insertions shift elements from where they were last seen. Past this distance all are numbered again.
  @inlinable static var longestSearch: Int { 32 }

  /// The last slot is never a gap.
  @usableFromInline var slots: [Slot]
  @usableFromInline var gaps: Int = 0

  @inlinable public init(_ elements: [Element] = []) {
    slots = elements.map { Slot($0) }
    renumber()
  }

  @inlinable public var count: Int { slots.count - gaps }
  @inlinable public var isEmpty: Bool { slots.isEmpty }
  @inlinable public var underestimatedCount: Int { count }

  @inlinable public func makeIterator() -> Iterator { Iterator(slots) }

  /// Nil for `count`, the place after the last.
  @inlinable public mutating func element(at index: Int) -> Element? {
    guard index < count else { return nil }
    closeGaps()
    return slots[index].element
  }

  @inlinable public func element(after element: Element) -> Element? {
    guard let position = position(of: element), position + 1 < slots.count else { return nil }
    return slots[position + 1 + gapCount(endingAt: position + 1)].element
  }

  /// A nil successor appends.
  @inlinable public mutating func insert(_ element: Element, before successor: Element?) {
    var position = successor.flatMap(position) ?? slots.count
    let gapsBefore = gapCount(endingAt: position - 1)
    if gapsBefore > 0 {
      markGaps(position - gapsBefore..<position - 1)
      position -= 1
      slots[position] = Slot(element)
      gaps -= 1
    } else {
      slots.insert(Slot(element), at: position)
    }
    element.siblingPosition = position
  }

  @inlinable public mutating func remove(_ element: Element) {
    guard let position = position(of: element) else { return }
    let run = position - gapCount(endingAt: position - 1)..<position + 1 + gapCount(endingAt: position + 1)
    slots[position].element = nil
    gaps += 1
    if run.upperBound == slots.count {
      slots.removeLast(run.count)
      gaps -= run.count
    } else {
      markGaps(run)
    }
    if gaps > count { closeGaps() }
  }

  /// Insertions only move elements toward the end, so the search goes that way.
  @inlinable func position(of element: Element) -> Int? {
    var position = element.siblingPosition
    let end = Swift.min(position + Self.longestSearch, slots.count)
    while position < end, slots[position].element !== element { position += 1 }
    if position < end {
      element.siblingPosition = position
      return position
    }
    renumber()
    position = element.siblingPosition
    return position < slots.count && slots[position].element === element ? position : nil
  }

  /// The length of the run of gaps that has one of its two ends at `position`, or 0 if there is no gap.
  @inlinable func gapCount(endingAt position: Int) -> Int {
    slots.indices.contains(position) && slots[position].element == nil ? slots[position].runLength : 0
  }

  @inlinable mutating func markGaps(_ run: Range<Int>) {
    guard !run.isEmpty else { return }
    slots[run.lowerBound].runLength = run.count
    slots[run.upperBound - 1].runLength = run.count
  }

  @inlinable mutating func closeGaps() {
    guard gaps > 0 else { return }
    slots.removeAll { $0.element == nil }
    gaps = 0
    renumber()
  }

  @inlinable func renumber() {
    for position in slots.indices { slots[position].element?.siblingPosition = position }
  }
}
