/// A growing array of plain data. Unlike an `Array`'s, its address may be kept until it next grows, and given to other
/// threads.
public struct RecordBuffer<Element>: ~Copyable {
  @inlinable static var leastCapacity: Int { 16 }

  @usableFromInline var storage: UnsafeMutablePointer<Element> = .allocate(capacity: Self.leastCapacity)
  @usableFromInline var length: Int = 0
  @usableFromInline var capacity: Int = Self.leastCapacity

  @inlinable public init() {}

  deinit { storage.deallocate() }

  @inlinable @inline(__always) public var start: UnsafeMutablePointer<Element> { storage }
  @inlinable @inline(__always) public var count: Int { length }
  @inlinable public var byteCount: Int { capacity * MemoryLayout<Element>.stride }

  /// The index that the next element gets.
  @inlinable @inline(__always) public var end: Int32 { Int32(truncatingIfNeeded: length) }

  @discardableResult @inlinable @inline(__always) public mutating func append(_ element: Element) -> Int32 {
    if length == capacity { grow(toHold: length + 1) }
    let index = end
    (storage + length).initialize(to: element)
    length &+= 1
    return index
  }

  /// Elements that this adds are undefined.
  @inlinable @inline(__always) public mutating func resize(to newCount: Int) {
    if newCount > capacity { grow(toHold: newCount) }
    length = newCount
  }

  @inlinable @inline(never) mutating func grow(toHold needed: Int) {
    capacity = 2 * needed
    let larger = UnsafeMutablePointer<Element>.allocate(capacity: capacity)
    larger.moveInitialize(from: storage, count: length)
    storage.deallocate()
    storage = larger
  }
}
