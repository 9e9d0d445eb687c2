import Glibc
import Platform

/// Notices when the restored scenes themselves bring the daemon down, which would otherwise repeat for ever.
/// Faults and the watchdog's abort count. So does a kill before the first frame, which is how running out of memory
/// ends. A later kill says nothing about the scenes.
enum CrashCounter {
  private static let mostCrashes: UInt8 = 3
  /// A daemon that has lived longer than this has proved its state.
  private static let provingSeconds = 120.0

  // A signal handler can reach only globals. They are written before it is installed.
  nonisolated(unsafe) private static var file: FileDescriptor?
  nonisolated(unsafe) private static var earlierCrashes: UInt8 = 0
  nonisolated(unsafe) private static var provenAt = 0.0
  nonisolated(unsafe) private static var formerActions: [(signal: Int32, action: sigaction)] = []

  /// Throws if the last runs all crashed early. Call it once.
  static func start(in folder: String) throws {
    let path = folder + "/crashes"
    let count = (try? File.read(path, limit: 1))?.first ?? 0
    file = try? FileDescriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW, mode: 0o600)
    earlierCrashes = count < mostCrashes ? count : 0
    // A kill cannot be caught, so this start counts as a crash until it has succeeded.
    store(earlierCrashes + 1)
    provenAt = monotonicTime() + provingSeconds
    formerActions = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP].map { number in
      var action = sigaction()
      sigaction(number, nil, &action)
      return (number, action)
    }
    for (number, _) in formerActions { signal(number) { CrashCounter.record($0) } }
    if count >= mostCrashes { throw Failure("the daemon crashed, hung or was killed \(count) times in a row with it") }
  }

  /// Whether the run before this one ended badly.
  static var followsCrash: Bool { earlierCrashes > 0 }

  /// Call this after the first frame, and before an exit.
  static func noteSurvival() { store(0) }

  private static func store(_ count: UInt8) {
    var count = count
    if let file { _ = pwrite(file.raw, &count, 1, 0) }
  }

  /// Then lets the signal take its former course.
  private static func record(_ number: Int32) {
    store(monotonicTime() < provenAt ? earlierCrashes + 1 : 1)
    for case (number, var action) in formerActions { sigaction(number, &action, nil) }
    // Swift's backtracer returns and counts on the fault to repeat, which the watchdog's abort would not.
    if number == SIGABRT { signal(number, SIG_DFL) }
    raise(number)
  }
}
