import Content
import Dispatch
import Geometry
import Layers
import Model
import Platform
import Rasters
import Typography
import Wire

/// Gathers the images, text and pixels of one edit. What an attempt finds missing is made on workers and kept
/// here, so the next attempt gets further whatever the caches have evicted meanwhile.
final class Preparation: ContentProvider {
  /// On whose behalf the content is made.
  enum Requester {
    /// Its edit follows the uploads that are under way.
    case client(Connection)
    /// The daemon, in the background.
    case daemon(JobWindow)
    /// The daemon at its start or a reload, when content is made on the spot and all clients wait.
    case blocking
  }

  private static let bytesPerPixel: Int = 4

  private(set) var pixelsMade: Int = 0
  private let library: ContentLibrary
  private let client: Connection?
  /// Nil when blocking.
  private let jobs: JobWindow?
  /// In these three tables, a nil value is being made.
  private var compositions: [String: Result<Composition, any Error>?] = [:]
  private var files: [String: Result<Picture, any Error>?] = [:]
  private var layouts: [TextSpec: Result<PreparedText, any Error>?] = [:]
  private var images: [String: PreparedImage] = [:]
  private var tiles: Set<RasterJob.ID> = []
  /// By name, whether the uploads that came before this edit are still under way.
  private var awaitsUpload: [String: Bool] = [:]
  private var hasLookedForFonts: Bool = false
  private var isAwaitingFonts: Bool = false
  private var firstFontGeneration: Int?
  /// Pixels are asked for only once: the renderer makes any that it still lacks.
  private var hasMadePixels: Bool = false
  private var isMakingPixels: Bool = false
  private var unfinishedJobs: Int = 0
  private let parallelJobs: DispatchGroup = DispatchGroup()
  private lazy var videos: VideoPreparation = VideoPreparation(for: self, library: library)
  private var retry: (() -> Void)?

  init(library: ContentLibrary, for requester: Requester) {
    self.library = library
    switch requester {
    case .client(let connection):
      client = connection
      jobs = connection.jobs
    case .daemon(let window):
      client = nil
      jobs = window
    case .blocking:
      client = nil
      jobs = nil
    }
  }

  /// Whether the fonts have changed since it began to lay out text.
  var hasOutdatedLayouts: Bool { firstFontGeneration.map { $0 != FontLibrary.shared.generation } ?? false }

  /// Repeats `attempt` until it no longer returns nil for want of content.
  func run<Value>(
    _ attempt: @escaping (Preparation) throws -> Value?, then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    do {
      if let value = try attempt(self) { return body(.success(value)) }
      guard unfinishedJobs > 0 else { throw Failure("content is missing, but none is being made") }
      retry = { self.run(attempt, then: body) }
    } catch {
      body(.failure(error))
    }
  }

  // MARK: Images

  func image(named name: String) throws -> (any PreparedContent)? {
    guard !mustAwaitUpload(named: name), let picture = try picture(named: name) else { return nil }
    if let image = library.imageInUse(of: picture, named: name) { return image }
    if let image = images[name], image.picture === picture { return image }
    let isFirstVersion = images[name] == nil
    let image = PreparedImage(picture)
    images[name] = image
    // Even an image that is out of view gets its thumbnail, since a finger or an animation may reveal it at any time.
    guard let thumbnail = image.thumbnailJob else { return image }
    make(thumbnail.workload, { thumbnail.run() }, keep: { _ in })
    // An image that is replaced again and again must not hold the edit up for ever.
    return jobs != nil && isFirstVersion ? nil : image
  }

  func source(of slot: ImageSlot) throws -> (any PreparedContent)? {
    switch slot.kind {
    case .image: return try image(named: slot.name)

    case .lottie: return try mustAwaitUpload(named: slot.name) ? nil : composition(named: slot.name)

    case .video: return try mustAwaitUpload(named: slot.name) ? nil : videos.clip(for: slot)
    }
  }

  func firstFrame(of values: LayerValues) -> FirstFrame { videos.firstFrame(of: values) }

  private func mustAwaitUpload(named name: String) -> Bool {
    if let known = awaitsUpload[name] { return known }
    guard client != nil, library.uploads.isBusy(with: name) else { return false }
    awaitsUpload[name] = true
    library.uploads.afterUploads(of: name, job { self.awaitsUpload[name] = false })
    return true
  }

  /// Uploads are looked up in each attempt, or an edit that had to wait could bring back one that has been replaced.
  private func picture(named name: String) throws -> Picture? {
    if let file = files[name], library.store.upload(named: name) == nil { return try file?.get() }
    switch library.store.picture(named: name) {
    case .ready(let picture):
      if library.store.upload(named: name) == nil { files[name] = .success(picture) }
      return picture
    case .failed(let error): throw error
    case .unloaded(let workload, let load):
      files.updateValue(nil, forKey: name)
      make(workload, { try load().get() }, keep: { [self] in files[name] = $0 })
      return try files[name]??.get()
    }
  }

  private func composition(named name: String) throws -> Composition? {
    if let file = compositions[name], library.store.upload(named: name) == nil { return try file?.get() }
    switch try library.compositions.find(name) {
    case .ready(let composition): return composition
    case .unloaded(let workload, let version, let load):
      compositions.updateValue(nil, forKey: name)
      make(workload, load) { [self] result in
        compositions[name] = result
        if case .success(let composition) = result {
          library.compositions.remember(composition, as: name, version: version)
        }
      }
      return try compositions[name]??.get()
    }
  }

  // MARK: Text

  func layout(_ spec: TextSpec) throws -> (any PreparedContent)? {
    if !exchange(&hasLookedForFonts, with: true) { awaitFonts() }
    if isAwaitingFonts { return nil }
    if let known = layouts[spec] { return try known?.get() }
    let key = ContentLibrary.LayoutKey(spec: spec, fontGeneration: FontLibrary.shared.generation)
    if firstFontGeneration == nil { firstFontGeneration = key.fontGeneration }
    if let cached = library.layouts.value(for: key) {
      layouts[spec] = .success(cached)
      return cached
    }
    layouts.updateValue(nil, forKey: spec)
    make(TextLayout.workload(of: spec)) { [store = library.store] in
      try store.loadFontFiles(of: spec)
      return PreparedText(try TextLayout.withinBudget(spec))
    } keep: { [self] result in
      layouts[spec] = result
      if case .success(let text) = result { library.remember(text, for: key) }
    }
    return try layouts[spec]??.get()
  }

  /// Any text might fall back on a font that its own client is uploading. The fonts of others are not waited for.
  private func awaitFonts() {
    for name in client.map(library.uploads.comingFonts) ?? [] {
      isAwaitingFonts = true
      library.uploads.afterUploads(of: name, job {})
    }
  }

  // MARK: Pixels

  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool {
    guard !hasMadePixels else { return true }
    for job in library.rasters.preparation(for: values, scale: scale, window: window) {
      guard pixelsMade * Self.bytesPerPixel < library.rasters.preparationBudget else { break }
      guard tiles.insert(job.id).inserted else { continue }
      isMakingPixels = jobs != nil
      pixelsMade += job.pixelCount
      if jobs == nil, job.workload == .light {
        makeInParallel(job)
      } else {
        make(job.workload, { job.run() }, keep: { _ in })
      }
    }
    return !isMakingPixels
  }

  /// When blocking, call this before the edit goes to the stage.
  func waitForPixels() { parallelJobs.wait() }

  /// Lets all processors share the texts of a scene file.
  private func makeInParallel(_ job: RasterJob) {
    parallelJobs.enter()
    WorkerPool.shared.run(.light) { [parallelJobs] in
      job.run()
      parallelJobs.leave()
    }
  }

  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int {
    library.rasters.textureBytes(ofImageIn: values, scale: scale, window: window)
  }

  // MARK: Jobs

  func make<Value: Sendable>(
    _ workload: Workload, _ work: @escaping @Sendable () throws -> Value,
    keep: @escaping (Result<Value, any Error>) -> Void
  ) {
    guard let jobs else { return keep(Result(catching: work)) }
    let done = job {}
    jobs.run(workload, by: library.inbox, work) {
      keep($0)
      done()
    }
  }

  /// For work that is not a worker's. `start` is given the function that any thread may call with the result.
  func receive<Value: Sendable>(
    then keep: @escaping (Value) -> Void, _ start: (@escaping @Sendable (Value) -> Void) -> Void
  ) {
    guard jobs != nil else {
      let result = Lock<Value?>(nil)
      let arrival = DispatchSemaphore(value: 0)
      start { value in
        result.withLock { $0 = value }
        arrival.signal()
      }
      arrival.wait()
      return result.withLock { $0 }.map(keep) ?? ()
    }
    let done = job {}
    start(
      library.inbox.expect { value in
        keep(value)
        done()
      })
  }

  /// Counts one more thing to wait for, and returns what to call when it is there.
  private func job(_ body: @escaping () -> Void) -> () -> Void {
    unfinishedJobs += 1
    return { [self] in
      body()
      unfinishedJobs -= 1
      guard unfinishedJobs == 0 else { return }
      isAwaitingFonts = false
      hasMadePixels = isMakingPixels
      retry.take()?()
    }
  }
}
