import CLinux
import Glibc

/// Reports files that leave a folder or arrive in it, through inotify.
public final class FolderWatch {
  public enum Change: Equatable, Sendable {
    /// A file was written and closed, or moved in.
    case arrived(String)
    case left(String)
    /// The folder itself has gone, or there were too many changes to list.
    case unknown
  }

  private static let arrivals: UInt32 = UInt32(IN_CLOSE_WRITE | IN_MOVED_TO)
  private static let departures: UInt32 = UInt32(IN_DELETE | IN_MOVED_FROM)
  private static let bufferSize: Int = 16 << 10

  private let inotify: FileDescriptor

  public init() throws(SystemError) {
    inotify = FileDescriptor(
      owning: try systemCall("start watching files") { inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC)) })
  }

  /// Readable while there are changes to take.
  public var descriptor: Int32 { inotify.raw }

  /// A folder that has been made anew must be watched again. Watching one twice does no harm.
  public func watch(_ folder: String) throws(SystemError) {
    let events = Self.arrivals | Self.departures | UInt32(IN_DELETE_SELF | IN_MOVE_SELF)
    try systemCall("watch \(folder)") { inotify_add_watch(inotify.raw, folder, events) }
  }

  public func takeChanges() -> [Change] {
    var changes: [Change] = []
    withUnsafeTemporaryAllocation(byteCount: Self.bufferSize, alignment: MemoryLayout<UInt32>.alignment) { buffer in
      while case let count = read(inotify.raw, buffer.baseAddress, buffer.count), count > 0 {
        var offset = 0
        while offset < count {
          let event = buffer.load(fromByteOffset: offset, as: inotify_event.self)
          let start = offset + MemoryLayout<inotify_event>.size
          offset = start + Int(event.len)
          let name = String(decoding: buffer[start..<offset].prefix { $0 != 0 }, as: UTF8.self)
          changes.append(name.isEmpty ? .unknown : event.mask & Self.arrivals != 0 ? .arrived(name) : .left(name))
        }
      }
    }
    return changes
  }
}
