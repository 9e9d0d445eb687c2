import CLinux
import Glibc
import Platform

/// Bytes that all clients may map, and none can change.
struct SealedFile {
  // Glibc declares these only under _GNU_SOURCE.
  private static let closesOnExecAndAllowsSealing: UInt32 = 0b11
  private static let addSeals: Int32 = 1033
  /// The seals against further seals, shrinking, growing and later writing. Unlike the one against all writing, the
  /// last lets clients map the file as shared.
  private static let seals: Int32 = 0b1_0111

  let descriptor: FileDescriptor
  let size: UInt32

  init(name: String, bytes: [UInt8]) throws(SystemError) {
    let raw = try systemCall("create the \(name)") { memfd_create(name, Self.closesOnExecAndAllowsSealing) }
    descriptor = FileDescriptor(owning: raw)
    size = UInt32(bytes.count)
    try descriptor.writeAll(bytes, name: name)
    try systemCall("seal the \(name)") { fcntl(raw, Self.addSeals, Self.seals) }
  }
}
