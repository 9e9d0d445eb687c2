import Platform

/// Low-priority threads for decoding and rasterising, in a queue for each workload.
public final class WorkerPool: Sendable {
  /// The pool that the whole process shares.
  public static let shared: WorkerPool = WorkerPool()

  /// One core is left to the render thread, within these bounds.
  public static let defaultLightThreads: Int = min(max(usableProcessorCount() - 1, 2), 4)
  /// All of a stack counts towards `RLIMIT_DATA`, so threads that run no recursive jobs get a small one.
  private static let smallStack: Int = 2 << 20
  private static let largeStack: Int = 8 << 20

  private let light: JobQueue
  private let image: JobQueue = JobQueue(name: "content-image", mostThreads: 2, niceness: 4, stackSize: smallStack)
  private let animation: JobQueue = JobQueue(name: "content-frames", mostThreads: 2, niceness: 3, stackSize: smallStack)
  private let upload: JobQueue = JobQueue(name: "content-upload", mostThreads: 2, niceness: 8, stackSize: smallStack)
  /// One job at a time, which also bounds the memory that heavy jobs take.
  private let heavy: JobQueue = JobQueue(name: "content-heavy", mostThreads: 1, niceness: 5, stackSize: largeStack)

  public init(lightThreads: Int = defaultLightThreads) {
    light = JobQueue(name: "content", mostThreads: lightThreads, niceness: 2, stackSize: Self.largeStack)
  }

  deinit {
    for queue in [light, image, animation, upload, heavy] { queue.close() }
  }

  /// Jobs of one workload start in order. If the system refuses a first thread, the job runs on the caller's.
  public func run(_ workload: Workload = .light, _ job: @escaping @Sendable () -> Void) {
    switch workload {
    case .light: light.add(job)
    case .image: image.add(job)
    case .animation: animation.add(job)
    case .upload: upload.add(job)
    case .heavy: heavy.add(job)
    }
  }
}
