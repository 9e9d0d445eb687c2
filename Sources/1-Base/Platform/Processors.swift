import CLinux
import Glibc

/// How many processors the calling thread may run on.
public func usableProcessorCount() -> Int {
  var processors = cpu_set_t()
  guard sched_getaffinity(0, MemoryLayout<cpu_set_t>.size, &processors) == 0 else { return 1 }
  return withUnsafeBytes(of: processors) { $0.reduce(0) { $0 + $1.nonzeroBitCount } }
}
