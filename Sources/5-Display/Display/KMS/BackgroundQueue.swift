import Dispatch
import Platform

/// Runs slow calls in order on another thread, and hands their results back to the thread that owns it.
final class BackgroundQueue {
  /// A job is used by one thread at a time: first the background one, and then the owner.
  private final class Job: @unchecked Sendable {
    var work: (() -> Void)?
    let finish: () -> Void

    init(work: @escaping () -> Void, finish: @escaping () -> Void) {
      self.work = work
      self.finish = finish
    }
  }

  private let queue: DispatchQueue = DispatchQueue(label: "lamina-probe")
  private let finished: Lock<[Job]> = Lock([])
  private let wakeup: Wakeup
  private var unfinishedCount: Int = 0

  init() throws(SystemError) { wakeup = try Wakeup() }

  /// Call `finishJobs` when this is readable.
  var descriptor: Int32 { wakeup.descriptor }

  /// `work` must not touch what the owning thread uses meanwhile.
  func run<Value>(_ work: @escaping () -> Value, then finish: @escaping (Value) -> Void) {
    var value: Value?
    let job = Job(work: { value = work() }, finish: { value.take().map(finish) })
    unfinishedCount += 1
    queue.async { [finished, wakeup] in
      job.work.take()?()
      // Under the lock, so that the signal cannot come after the job has been taken.
      finished.withLock {
        $0.append(job)
        wakeup.signal()
      }
    }
  }

  /// Never waits for a job.
  func finishJobs() {
    guard unfinishedCount > 0 else { return }
    let jobs = finished.withLock {
      wakeup.clear()
      return exchange(&$0, with: [])
    }
    unfinishedCount -= jobs.count
    for job in jobs { job.finish() }
  }

  /// Waits for the jobs, and drops their results.
  func abandonJobs() {
    queue.sync {}
    finished.withLock { $0 = [] }
    wakeup.clear()
    unfinishedCount = 0
  }
}
