import Glibc
import Platform

/// Low-priority threads for decoding and rasterising. They start when first needed, and sleep when idle.
public final class WorkerPool: Sendable {
  /// The pool that the whole process shares.
  public static let shared: WorkerPool = WorkerPool()

  private let light: JobQueue
  private let image: JobQueue = JobQueue(name: "content-image", mostThreads: 2, niceness: 4)
  private let upload: JobQueue = JobQueue(name: "content-upload", mostThreads: 2, niceness: 8)
  /// One job at a time, which also bounds the memory that heavy jobs take.
  private let heavy: JobQueue = JobQueue(name: "content-heavy", mostThreads: 1, niceness: 5)

  public init(lightThreads: Int = min(max(sysconf(Int32(_SC_NPROCESSORS_ONLN)) - 1, 2), 4)) {
    light = JobQueue(name: "content", mostThreads: lightThreads, niceness: 2)
  }

  deinit {
    for queue in [light, image, upload, heavy] { queue.close() }
  }

  /// Jobs of one workload start in order. If the system refuses a first thread, the job runs on the caller's.
  public func run(_ workload: Workload = .light, _ job: @escaping @Sendable () -> Void) {
    switch workload {
    case .light: light.add(job)
    case .image: image.add(job)
    case .upload: upload.add(job)
    case .heavy: heavy.add(job)
    }
  }
}

private final class JobQueue: Sendable {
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
  private let state: Lock<State> = Lock(State())
  /// Counts the jobs that wait. A thread that it wakes with no job left ends.
  nonisolated(unsafe) private let waiting: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

  init(name: String, mostThreads: Int, niceness: Int32) {
    self.name = name
    self.mostThreads = mostThreads
    self.niceness = niceness
    sem_init(waiting, 0, 0)
  }

  deinit { waiting.deallocate() }

  func add(_ job: @escaping Job) {
    let isQueued = state.withLock { state in
      if state.unfinished >= state.threads, state.threads < mostThreads,
        (try? NamedThread(name: name) { self.work() }) != nil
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
