import CLinux
import Glibc
import Platform

func sharedMemory(_ bytes: [UInt8], isSealed: Bool = true) throws -> FileDescriptor {
  // Glibc declares these only under _GNU_SOURCE.
  let (allowSealing, addSeals, sealShrink): (UInt32, Int32, Int32) = (2, 1033, 2)
  let descriptor = FileDescriptor(owning: memfd_create("test", allowSealing))
  try descriptor.writeAll(bytes, name: "memfd")
  if isSealed { try systemCall("seal") { fcntl(descriptor.raw, addSeals, sealShrink) } }
  return descriptor
}
