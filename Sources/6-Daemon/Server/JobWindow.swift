import Content

/// Gives the workers only a few of one client's jobs at a time, so that another client's never wait behind many.
final class JobWindow {
  private struct Lane {
    var running: Int = 0
    var waiting: ArraySlice<() -> Void> = []

    mutating func takeNext(mostRunning: Int) -> (() -> Void)? {
      guard running < mostRunning, !waiting.isEmpty else { return nil }
      // A slice keeps what is taken from its front, and a job holds its input.
      let start = exchange(&waiting[waiting.startIndex], with: {})
      waiting.removeFirst()
      if waiting.isEmpty { waiting = [] }
      running += 1
      return start
    }
  }

  /// Light jobs are so short that the workers would run dry between two turns of the I/O thread.
  private static let mostLightJobs: Int = 8
  private static let mostOtherJobs: Int = 2

  private var lanes: [Workload: Lane] = [:]

  /// As `Inbox.onWorker`. Jobs of one workload start in order.
  func run<Value: Sendable>(
    _ workload: Workload, by inbox: Inbox, _ job: @escaping @Sendable () throws -> Value,
    then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    lanes[workload, default: Lane()].waiting.append { [self] in
      inbox.onWorker(workload, job) { [self] result in
        lanes[workload]?.running -= 1
        startNext(of: workload)
        body(result)
      }
    }
    startNext(of: workload)
  }

  private func startNext(of workload: Workload) {
    lanes[workload]?.takeNext(mostRunning: workload == .light ? Self.mostLightJobs : Self.mostOtherJobs)?()
  }
}
