import Glibc
import Platform

/// Jobs in order of arrival, and threads for them that start when first needed and sleep when idle.
final class JobQueue: Sendable {
  typealias Job = @Sendable () -> Void

  private struct State {
    /// Jobs are added to `incoming` and taken from the end of `outgoing`.
    var incoming: [Job] = []
    var outgoing: [Job] = []
    var unfinished: Int = 0
    var threads: Int = 0
  }

  private let name: String
  private let mostThreads: Int
  private let niceness: Int32
  private let stackSize: Int
  private let state: Lock<State> = Lock(State())
  /// Counts the jobs that wait. A thread that it wakes with no job left ends.
  nonisolated(unsafe) private let waiting: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

  init(name: String, mostThreads: Int, niceness: Int32, stackSize: Int) {
    self.name = name
    self.mostThreads = mostThreads
    self.niceness = niceness
    self.stackSize = stackSize
    sem_init(waiting, 0, 0)
  }

  deinit { waiting.deallocate() }

  func add(_ job: @escaping Job) {
    let isQueued = state.withLock { state in
      if state.unfinished >= state.threads, state.threads < mostThreads,
        (try? NamedThread(name: name, stackSize: stackSize) { self.work() }) != nil
      {
        state.threads += 1
      }
      guard state.threads > 0 else { return false }
      state.incoming.append(job)
      state.unfinished += 1
      return true
    }
    if isQueued { sem_post(waiting) } else { job() }
  }

  func close() {
    for _ in 0..<mostThreads { sem_post(waiting) }
  }

  private func work() {
    // A thread inherits its scheduling, and the render thread's may be real-time.
    var priority = sched_param()
    pthread_setschedparam(pthread_self(), SCHED_OTHER, &priority)
    let thisThread = __priority_which_t(PRIO_PROCESS.rawValue)
    setpriority(thisThread, 0, max(getpriority(thisThread, 0), niceness))
    while let job = nextJob() {
      job()
      state.withLock { $0.unfinished -= 1 }
    }
  }

  private func nextJob() -> Job? {
    while sem_wait(waiting) != 0 {}
    return state.withLock { state in
      if state.outgoing.isEmpty {
        swap(&state.incoming, &state.outgoing)
        state.outgoing.reverse()
      }
      return state.outgoing.popLast()
    }
  }
}
