import Memory
import Platform

/// The fonts that text can use: those installed, and those uploaded. Nothing is loaded before the first text.
public final class FontLibrary: Sendable {
  private struct State {
    var uploads: [String: UploadedFont] = [:]
    var generation: Int = 0
    /// All are of the current generation.
    var idle: [Typesetter] = []
    var reported: Set<String> = []
    var onMissingFont: @Sendable (String) -> Void = { _ in }
  }

  /// The library that the whole process shares.
  public static let shared: FontLibrary = FontLibrary()
  /// Past this many names, missing fonts go unreported, so that a client cannot flood the log with them.
  private static let mostReports: Int = 1000

  let budget: MemoryBudget
  private let state: Lock<State> = Lock(State())
  private let spareDescriptors: SpareDescriptors = SpareDescriptors()

  public init(budget: MemoryBudget = .shared) {
    self.budget = budget
    budget.addCache { [weak self] in self?.removeIdleTypesetters() }
  }

  /// A layout made in an earlier generation may have used other fonts than it would now.
  public var generation: Int { state.withLock { $0.generation } }

  /// `report` is called once for each `font` that names nothing available, on the thread that lays it out.
  public func onMissingFont(_ report: @escaping @Sendable (String) -> Void) {
    state.withLock { $0.onMissingFont = report }
  }

  /// Makes a font available by its family and by `name`. Nil withdraws it.
  public func set(_ font: UploadedFont?, named name: String) {
    guard state.withLock({ $0.uploads[name] !== font }) else { return }
    startGeneration { $0.uploads[name] = font }
  }

  /// Runs `body` with a typesetter that no other thread has, so that a long text holds up no other.
  /// `hasAllFonts` is false if a font could not be opened for lack of file descriptors.
  func withTypesetter<Result>(_ body: (Typesetter) -> Result) -> (result: Result, hasAllFonts: Bool) {
    spareDescriptors.freeIfNeeded {
      let first = attempt(with: takeIdleTypesetter() ?? makeTypesetter(), body)
      guard first.hasFailed else { return (first.result, true) }
      // pango remembers a font that it failed to open, so only a new typesetter tries again.
      let second = attempt(with: makeTypesetter(), body)
      // With descriptors to spare the font itself is at fault, and no later layout would be better.
      guard second.hasFailed, SpareDescriptors.areShort else { return (second.result, true) }
      startGeneration { _ in }
      return (second.result, false)
    }
  }

  private func attempt<Result>(with typesetter: Typesetter, _ body: (Typesetter) -> Result)
    -> (result: Result, hasFailed: Bool)
  {
    let result = body(typesetter)
    guard !typesetter.hasFailed else {
      FontConfiguration.stopUsingDefault()
      return (result, true)
    }
    report(typesetter.takeMissingFonts())
    state.withLock { state in
      if typesetter.isReusable(in: state.generation) { state.idle.append(typesetter) }
    }
    return (result, false)
  }

  private func takeIdleTypesetter() -> Typesetter? { state.withLock { $0.idle.popLast() } }

  private func makeTypesetter() -> Typesetter {
    let (uploads, generation) = state.withLock { ($0.uploads, $0.generation) }
    return Typesetter(uploads: uploads, generation: generation, budget: budget)
  }

  private func report(_ missingFonts: [String]) {
    let (unreported, report) = state.withLock { state in
      let unreported = missingFonts.filter {
        state.reported.count < Self.mostReports && state.reported.insert($0).inserted
      }
      return (unreported, state.onMissingFont)
    }
    unreported.forEach(report)
  }

  /// Idle typesetters hold the uploads of their generation, so they go with it.
  private func startGeneration(_ change: (inout State) -> Void) {
    removeIdleTypesetters { state in
      change(&state)
      state.generation += 1
    }
  }

  /// They are destroyed outside the lock, since that takes a while.
  private func removeIdleTypesetters(and change: (inout State) -> Void = { _ in }) {
    let removed = state.withLock { state in
      change(&state)
      defer { state.idle = [] }
      return state.idle
    }
    withExtendedLifetime(removed) {}
  }
}
