import CLinux
import Glibc
import Platform

/// Memory for another process. Its size is sealed, so reading a mapping of it cannot fault.
public enum SealedMemory {
  // Swift's Glibc lacks these constants of memfd_create(2) and fcntl(2).
  private static let closeOnExec: UInt32 = 1
  private static let allowSealing: UInt32 = 2
  private static let addSeals: Int32 = 1033
  private static let sealShrink: Int32 = 2
  private static let sealGrow: Int32 = 4
  private static let sealWrite: Int32 = 8

  /// Zeros, which the owner may overwrite.
  public static func make(named name: String, byteCount: Int) throws(SystemError) -> FileDescriptor {
    let memory = try create(named: name)
    try systemCall("size shared memory") { ftruncate(memory.raw, off_t(byteCount)) }
    try systemCall("seal shared memory") { fcntl(memory.raw, addSeals, sealShrink | sealGrow) }
    return memory
  }

  /// A copy that nobody can change.
  public static func make(named name: String, copying bytes: [UInt8]) throws(SystemError) -> FileDescriptor {
    let memory = try create(named: name)
    try memory.writeAll(bytes, name: "shared memory")
    try systemCall("seal shared memory") { fcntl(memory.raw, addSeals, sealShrink | sealGrow | sealWrite) }
    return memory
  }

  private static func create(named name: String) throws(SystemError) -> FileDescriptor {
    FileDescriptor(owning: try systemCall("create shared memory") { memfd_create(name, closeOnExec | allowSealing) })
  }
}
