import CLinux

/// The C library's `malloc`, which all of the process's memory comes from.
public enum Allocator {
  /// A block of this size gets pages of its own, which go back to the system when it is freed.
  private static let smallestMappedBlock: Int32 = 512 << 10
  /// So much free memory stays at the top of the heap, so that a steady flow of tiles makes no system calls.
  private static let mostIdleHeap: Int32 = 8 << 20

  /// Keeps large blocks out of the threads' heaps, where they would stay after they are freed. Call this before any
  /// thread starts. One heap for all threads would save more, but scatters the render thread's data among the gaps that
  /// parsing leaves, and slows its frames.
  public static func configure() {
    mallopt(M_MMAP_THRESHOLD, smallestMappedBlock)
    mallopt(M_TRIM_THRESHOLD, mostIdleHeap)
  }

  /// Gives the free pages inside all heaps back to the system.
  public static func trim() { malloc_trim(0) }

  /// The block's pages are never touched, so asking costs no memory.
  public static func canAllocate(_ bytes: Int) -> Bool { lamina_can_allocate(bytes) }
}
