import Dispatch
import Platform

/// Runs jobs that may block, in order, on a thread that lasts as long as the process and sleeps while it has none.
/// A dispatch queue would do, but its threads wake to retire.
final class SerialQueue: Sendable {
  typealias Job = @Sendable () -> Void

  private let jobs = Lock<[Job]>([])
  private let arrivals = DispatchSemaphore(value: 0)

  init(name: String) throws {
    _ = try NamedThread(name: name) { [self] in
      while true {
        arrivals.wait()
        for job in jobs.withLock({ exchange(&$0, with: []) }) { job() }
      }
    }
  }

  func run(_ job: @escaping Job) {
    let isFirst = jobs.withLock {
      $0.append(job)
      return $0.count == 1
    }
    if isFirst { arrivals.signal() }
  }

  /// Waits for the jobs given so far.
  func drain(within seconds: Double) {
    let done = DispatchSemaphore(value: 0)
    run { done.signal() }
    _ = done.wait(timeout: .now() + seconds)
  }
}
