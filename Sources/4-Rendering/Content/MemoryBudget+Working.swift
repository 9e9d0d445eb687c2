import Glibc
import Memory
import Wire

extension MemoryBudget {
  /// Less than this is likely to come from memory that `malloc` has already.
  private static let smallestCheckedBytes: Int = 1 << 20

  /// Reserves memory that is about to be allocated by Swift or GLib, which end the process if the system refuses it.
  /// Textures and thread stacks count towards `RLIMIT_DATA` too, so room in the budget does not prove that it will not.
  func reserveWorkingMemory(_ bytes: Int, for what: @autoclosure () -> String) throws(RequestError) -> Reservation {
    let reservation = try reserve(bytes, .request, for: what())
    guard bytes < Self.smallestCheckedBytes || Self.systemGrants(bytes) else {
      throw RequestError(.limitExceeded, "\(what()) needs \(bytes) bytes, and the system has not enough memory left")
    }
    return reservation
  }

  /// The pages are never touched, so this costs two system calls and no memory.
  private static func systemGrants(_ bytes: Int) -> Bool {
    let memory = mmap(nil, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    guard memory != MAP_FAILED else { return false }
    munmap(memory, bytes)
    return true
  }
}
