import CLinux

/// Has the processor start to load memory into its cache. It is only a hint, so no address can do harm.
@inlinable @inline(__always) public func prefetch(_ address: UInt, bytes: Int) {
  let cacheLine = 64
  for line in 0..<(bytes + cacheLine - 1) / cacheLine { lamina_prefetch(address &+ UInt(line * cacheLine)) }
}
