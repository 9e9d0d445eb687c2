import Content
import Geometry
import Layers
import Rasters
import Typography
import Wire

/// Gathers the images, text and pixels of one commit. What an attempt finds missing is made on workers and kept
/// here, so the next attempt gets further whatever the caches have evicted meanwhile.
final class Preparation: ContentProvider {
  private(set) var pixelsMade: Int = 0
  private let library: ContentLibrary
  /// Makes everything on the spot instead, which only suits the start and a reload.
  private let isBlocking: Bool
  /// A nil value is being made.
  private var images: [String: Result<PreparedImage, any Error>?] = [:]
  private var layouts: [TextSpec: PreparedText?] = [:]
  private var awaitedUploads: Set<String> = []
  private var hasAwaitedFonts: Bool
  private var isAwaitingFonts = false
  /// Pixels are asked for only once: the renderer makes any that it still lacks.
  private var hasMadePixels = false
  private var isMakingPixels = false
  private var unfinishedJobs = 0
  private var retry: (() -> Void)?

  init(library: ContentLibrary, isBlocking: Bool = false, awaitsFonts: Bool = true) {
    (self.library, self.isBlocking, hasAwaitedFonts) = (library, isBlocking, isBlocking || !awaitsFonts)
  }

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

  func image(named name: String) throws -> (any PreparedContent)? {
    if let known = images[name] { return try known?.get() }
    if !isBlocking, library.uploads.isBusy(with: name), awaitedUploads.insert(name).inserted {
      images.updateValue(nil, forKey: name)
      library.uploads.afterUploads(of: name, job { self.images[name] = nil })
      return nil
    }
    switch library.store.picture(named: name) {
    case .ready(let picture): images[name] = .success(library.image(of: picture, named: name))
    case .failed(let error): throw error
    case .unloaded(let workload, let load):
      images.updateValue(nil, forKey: name)
      make(
        workload, { try load().get() }, keep: { [self] in images[name] = $0.map { library.image(of: $0, named: name) } }
      )
    }
    return try image(named: name)
  }

  func layout(_ spec: TextSpec) -> (any PreparedContent)? {
    if !hasAwaitedFonts { awaitFonts() }
    if isAwaitingFonts { return nil }
    if let known = layouts[spec] { return known }
    let key = ContentLibrary.LayoutKey(spec)
    let cached = library.layouts.value(for: key)
    layouts.updateValue(cached, forKey: spec)
    if cached == nil {
      make(
        TextLayout.workload(of: spec), { () -> PreparedText in PreparedText(TextLayout(spec)) },
        keep: { [self] result in
          guard case .success(let text) = result else { return }
          layouts[spec] = text
          library.layouts.insert(text, for: key, cost: spec.runs.reduce(0) { $0 + $1.string.utf8.count })
        })
    }
    return layouts[spec] ?? nil
  }

  func hasPixels(for values: LayerValues, scale: Point) -> Bool {
    guard !hasMadePixels else { return true }
    for job in library.rasters.preparation(for: values, scale: scale, window: .everything) {
      (isMakingPixels, pixelsMade) = (!isBlocking, pixelsMade + job.pixelCount)
      make(job.workload, { job.run() }, keep: { _ in })
    }
    return !isMakingPixels
  }

  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int {
    library.rasters.textureBytes(ofImageIn: values, scale: scale, window: window)
  }

  /// Any text might fall back on a font that is being uploaded.
  private func awaitFonts() {
    hasAwaitedFonts = true
    for name in library.uploads.comingFonts {
      isAwaitingFonts = true
      library.uploads.afterUploads(of: name, job {})
    }
  }

  private func make<Value: Sendable>(
    _ workload: Workload, _ work: @escaping @Sendable () throws -> Value,
    keep: @escaping (Result<Value, any Error>) -> Void
  ) {
    if isBlocking { return keep(Result(catching: work)) }
    let done = job {}
    library.inbox.onWorker(workload, work) {
      keep($0)
      done()
    }
  }

  /// Counts one more thing to wait for, and returns what to call when it is there.
  private func job(_ body: @escaping () -> Void) -> () -> Void {
    unfinishedJobs += 1
    return { [self] in
      body()
      unfinishedJobs -= 1
      guard unfinishedJobs == 0 else { return }
      (isAwaitingFonts, hasMadePixels) = (false, isMakingPixels)
      retry.take()?()
    }
  }
}
