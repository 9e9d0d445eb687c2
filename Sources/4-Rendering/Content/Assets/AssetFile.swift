import Glibc
import Platform
import Wire

/// A regular file inside an assets folder, as it was when it was found.
struct AssetFile: Hashable, Sendable {
  /// With every link resolved.
  let path: String
  let size: Int
  /// Changes whenever the file is written or replaced.
  private let stamp: [Int]

  /// Searches the folders in order. Links are followed as long as they end inside the same folder.
  init(finding name: String, in folders: [String]) throws(RequestError) {
    guard !name.utf8.contains(0), name.utf8.count < PATH_MAX, !name.hasPrefix("/"), !Self.leavesFolder(name) else {
      throw .badAsset(name, "a file must be given by a relative path that stays inside an assets folder")
    }
    for folder in folders {
      guard let root = Self.resolved(folder) else { continue }
      var status = stat()
      guard let path = Self.resolved(root + "/" + name), stat(path, &status) == 0 else {
        if errno == ENOENT || errno == ENOTDIR { continue }
        throw .badAsset(name, SystemError("open it").description)
      }
      guard root == "/" || (path + "/").utf8.starts(with: (root + "/").utf8) else {
        throw .badAsset(name, "it is a link that leaves the assets folder")
      }
      guard status.st_mode & S_IFMT == S_IFREG else { throw .badAsset(name, "it is not a regular file") }
      self.path = path
      size = Int(status.st_size)
      stamp = [Int(truncatingIfNeeded: status.st_ino), Int(status.st_ctim.tv_sec), status.st_ctim.tv_nsec]
      return
    }
    let searched =
      folders.isEmpty ? "there is no assets folder" : "no such file is in \(folders.joined(separator: " or "))"
    throw RequestError(.noSuchAsset, "no asset is named \(name.quoted), and \(searched)")
  }

  /// Opens each step of the path without following links, in case one has been put there since the file was found.
  func open() throws(SystemError) -> FileDescriptor {
    let steps = path.split(separator: "/").map(String.init)
    // O_PATH, which Swift's Glibc lacks, passes through folders that may be searched but not listed.
    let pathOnly: Int32 = 0o10_000_000
    func open(_ step: String, in folder: Int32, isLast: Bool) throws(SystemError) -> FileDescriptor {
      let flags = (isLast ? O_RDONLY | O_NONBLOCK | O_NOCTTY : pathOnly) | O_NOFOLLOW | O_CLOEXEC
      return FileDescriptor(owning: try systemCall("open it") { openat(folder, step, flags) })
    }
    var file = try open("/" + (steps.first ?? ""), in: AT_FDCWD, isLast: steps.count <= 1)
    for index in steps.indices.dropFirst() {
      file = try open(steps[index], in: file.raw, isLast: index == steps.count - 1)
    }
    return file
  }

  func read(name: String) throws(RequestError) -> [UInt8] {
    do throws(SystemError) {
      let file = try open()
      var bytes = [UInt8](repeating: 0, count: size)
      var filled = 0
      while filled < size {
        let count = try systemCall("read it") {
          bytes.withUnsafeMutableBytes { Glibc.read(file.raw, $0.baseAddress! + filled, size - filled) }
        }
        if count == 0 { break }
        filled += count
      }
      bytes.removeLast(size - filled)
      return bytes
    } catch {
      throw .badAsset(name, error.description)
    }
  }

  /// Refused before any look-up, so that errors say nothing of what exists outside.
  private static func leavesFolder(_ name: String) -> Bool {
    var depth = 0
    return name.split(separator: "/").contains { step in
      depth += step == ".." ? -1 : step == "." ? 0 : 1
      return depth < 0
    }
  }

  private static func resolved(_ path: String) -> String? {
    guard let real = realpath(path, nil) else { return nil }
    defer { free(real) }
    return String(cString: real)
  }
}
