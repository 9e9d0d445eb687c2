import CLinux

/// The C library's `malloc`, which all of the process's memory comes from.
public enum Allocator {
  /// A block of this size gets pages of its own, which go back to the system when it is freed.
  private static let smallestMappedBlock: Int32 = 1 << 20
  /// So much free memory stays at the top of the heap, so that a steady flow of tiles makes no system calls.
  private static let mostIdleHeap: Int32 = 8 << 20

  /// Makes freed memory available to every thread. By default each has a heap of its own, and keeps what it frees.
  /// Call this before any thread starts.
  public static func shareFreedMemory() {
    mallopt(M_ARENA_MAX, 1)
    mallopt(M_MMAP_THRESHOLD, smallestMappedBlock)
    mallopt(M_TRIM_THRESHOLD, mostIdleHeap)
  }

  /// The block's pages are never touched, so asking costs no memory.
  public static func canAllocate(_ bytes: Int) -> Bool { lamina_can_allocate(bytes) }
}
