import Layers
import Platform

extension Node {
  /// For a loop that is at `index` of `count` nodes: starts to load those that it will reach soon. Thousands of nodes do
  /// not fit the processor's cache, and without this a frame spends a third of its time in waiting for them.
  @inlinable @inline(__always) public static func prefetch(after index: Int, of count: Int, _ node: (Int) -> Node) {
    // A node's values can only be found once the node has arrived.
    let (nodesAhead, valuesAhead) = (8, 4)
    // What an animated frame touches of each.
    let (nodeBytes, valueBytes) = (384, 256)
    guard index + nodesAhead < count else { return }
    let address = node(index + nodesAhead).address
    let values = node(index + valuesAhead).valuesAddress
    Platform.prefetch(address, bytes: nodeBytes)
    Platform.prefetch(values, bytes: valueBytes)
  }

  @inlinable var address: UInt { UInt(bitPattern: ObjectIdentifier(self)) }

  /// Of the array's count, which lies just before its elements.
  @inlinable var valuesAddress: UInt {
    let headerBytes: UInt = 32
    return shown.vectors.stored.withUnsafeBufferPointer { UInt(bitPattern: $0.baseAddress) } &- headerBytes
  }
}
