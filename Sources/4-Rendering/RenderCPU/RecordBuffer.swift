/// A growing array of plain data. Unlike an `Array`'s, its address may be kept until it next grows, and given to other
/// threads.
struct RecordBuffer<Element>: ~Copyable {
  private static var leastCapacity: Int { 64 }

  private(set) var start: UnsafeMutablePointer<Element> = .allocate(capacity: Self.leastCapacity)
  private(set) var count: Int = 0
  private var capacity = Self.leastCapacity

  deinit { start.deallocate() }

  /// The index that the next element gets.
  @inline(__always) var end: Int32 { Int32(truncatingIfNeeded: count) }

  @discardableResult @inline(__always) mutating func append(_ element: Element) -> Int32 {
    if count == capacity { grow(toHold: count + 1) }
    let index = end
    (start + count).initialize(to: element)
    count &+= 1
    return index
  }

  /// Elements that this adds are undefined.
  @inline(__always) mutating func resize(to newCount: Int) {
    if newCount > capacity { grow(toHold: newCount) }
    count = newCount
  }

  @inline(never) private mutating func grow(toHold needed: Int) {
    capacity = 2 * needed
    let larger = UnsafeMutablePointer<Element>.allocate(capacity: capacity)
    larger.moveInitialize(from: start, count: count)
    start.deallocate()
    start = larger
  }
}
