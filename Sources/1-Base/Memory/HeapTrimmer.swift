import Platform

/// Returns memory to the system once clients have given up much of it. Otherwise it would stay in one thread's heap,
/// while another thread asked the system for more.
public struct HeapTrimmer {
  /// Trimming goes over every free block, so it waits until so much has been freed.
  private static let leastFreedBytes: Int = 8 << 20

  private var peakBytes: Int = 0

  public init() {}

  public mutating func trimIfWorthwhile() {
    let used = MemoryBudget.shared.used
    peakBytes = max(peakBytes, used)
    guard peakBytes - used >= Self.leastFreedBytes else { return }
    peakBytes = used
    Allocator.trim()
  }
}
