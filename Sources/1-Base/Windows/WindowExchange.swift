import Platform
import Synchronization

/// All that the Wayland thread shares with the other threads: its queue of commands, and its list of windows.
public final class WindowExchange: Sendable {
  /// Readable when commands are waiting.
  public let commandWakeup: Wakeup
  /// Readable when `windows` has changed. A slow reader thus sees only the latest list, however often a program
  /// changes its title.
  public let listWakeup: Wakeup
  private let commands: Lock<[WindowCommand]> = Lock([])
  private let list: Lock<[OpenWindow]> = Lock([])
  private let changeCount: Atomic<Int> = Atomic(0)

  public init() throws(SystemError) {
    commandWakeup = try Wakeup()
    listWakeup = try Wakeup()
  }

  public func send(_ command: WindowCommand) {
    commands.withLock { $0.append(command) }
    commandWakeup.signal()
  }

  /// For the Wayland thread. Replaces the contents of `batch` with all that has arrived.
  public func receive(into batch: inout [WindowCommand]) {
    batch.removeAll(keepingCapacity: true)
    commands.withLock { swap(&$0, &batch) }
  }

  /// The newest is last.
  public var windows: [OpenWindow] { list.withLock { $0 } }
  /// Changes whenever `windows` does.
  public var version: Int { changeCount.load(ordering: .acquiring) }

  /// For the Wayland thread.
  public func publish(_ windows: [OpenWindow]) {
    // The old list is released outside the lock, since that may unmap buffers.
    _ = list.withLock { exchange(&$0, with: windows) }
    changeCount.add(1, ordering: .releasing)
    listWakeup.signal()
  }
}
