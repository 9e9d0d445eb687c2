import Glibc

/// Whole files and folders.
public enum File {
  private static let chunkSize: Int = 64 << 10
  /// The size that a file reports is believed up to this.
  private static let mostReservedBytes: Int = 256 << 20

  /// Fails with `EFBIG` once more than `limit` bytes have been read.
  public static func read(_ path: String, limit: Int = .max) throws(SystemError) -> [UInt8] {
    let file = try FileDescriptor(opening: path)
    defer { withExtendedLifetime(file) {} }
    var contents: [UInt8] = []
    var status = stat()
    if fstat(file.raw, &status) == 0 {
      contents.reserveCapacity(min(Int(clamping: status.st_size), limit, mostReservedBytes))
    }
    var chunk = [UInt8](repeating: 0, count: chunkSize)
    while true {
      let count = try systemCall("read \(path)") { Glibc.read(file.raw, &chunk, chunkSize) }
      if count == 0 { return contents }
      guard count <= limit - contents.count else { throw SystemError("read \(path)", code: EFBIG) }
      contents += chunk[..<count]
    }
  }

  /// Readers see the old contents or the new, never a part, even if the process or the power dies.
  public static func writeAtomically(_ bytes: [UInt8], to path: String, mode: mode_t = 0o644) throws(SystemError) {
    let draft = path + ".new"
    do {
      let file = try FileDescriptor(opening: draft, flags: O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, mode: mode)
      try file.writeAll(bytes, name: draft)
      try systemCall("write \(draft)") { fsync(file.raw) }
      try systemCall("replace \(path)") { rename(draft, path) }
    } catch {
      unlink(draft)
      throw error
    }
  }

  /// The names in a folder, sorted, without `.` and `..`.
  public static func names(in folder: String) throws(SystemError) -> [String] {
    guard let stream = opendir(folder) else {
      let code = errno
      throw SystemError("list \(folder)", code: code)
    }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      // An entry is only as long as its name, so the name's field must not be copied whole.
      let start = UnsafeRawPointer(entry) + MemoryLayout<dirent>.offset(of: \.d_name)!
      let name = String(cString: start.assumingMemoryBound(to: CChar.self))
      if name != "." && name != ".." { names.append(name) }
    }
    return names.sorted()
  }
}

/// The value of an environment variable, or nil if it is unset or empty.
public func environmentVariable(_ name: String) -> String? {
  getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}
