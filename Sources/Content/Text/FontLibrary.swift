import Platform

/// The fonts that text can use: those installed, and those uploaded. Nothing is loaded before the first text.
public final class FontLibrary: Sendable {
  private struct State {
    var uploads: [String: UploadedFont] = [:]
    /// Grows whenever the uploads change.
    var generation: Int = 0
    var idle: [Typesetter] = []
    var reported: Set<String> = []
    var onMissingFont: @Sendable (String) -> Void = { _ in }
  }

  /// The library that the whole process shares.
  public static let shared: FontLibrary = FontLibrary()
  /// Past this many names, missing fonts go unreported, so that a client cannot flood the log with them.
  private static let mostReports: Int = 1000

  private let state: Lock<State> = Lock(State())

  public init() {}

  /// A layout made in an earlier generation may have used other fonts than it would now.
  public var generation: Int { state.withLock { $0.generation } }

  /// `report` is called once for each `font` that names nothing available, on the thread that lays it out.
  public func onMissingFont(_ report: @escaping @Sendable (String) -> Void) {
    state.withLock { $0.onMissingFont = report }
  }

  /// Makes a font available by its family and by `name`. Nil withdraws it.
  public func set(_ font: UploadedFont?, named name: String) {
    state.withLock { state in
      guard state.uploads[name] !== font else { return }
      state.uploads[name] = font
      state.generation += 1
    }
  }

  /// Lends a typesetter that no other thread has, so that a long text holds up no other.
  func withTypesetter<Result>(_ body: (Typesetter) -> Result) -> Result {
    let (idle, uploads, generation) = state.withLock { ($0.idle.popLast(), $0.uploads, $0.generation) }
    let typesetter =
      idle.flatMap { $0.isReusable(in: generation) ? $0 : nil } ?? Typesetter(uploads: uploads, generation: generation)
    let result = body(typesetter)
    let missing = typesetter.takeMissingFonts()
    let (news, report) = state.withLock { state in
      state.idle.append(typesetter)
      return (
        missing.filter { state.reported.count < Self.mostReports && state.reported.insert($0).inserted },
        state.onMissingFont
      )
    }
    news.forEach(report)
    return result
  }
}
