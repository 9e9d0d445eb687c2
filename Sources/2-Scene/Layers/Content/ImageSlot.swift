import Platform

/// An image by name. Every use of the name shares the slot, so replacing an asset reaches them all.
public final class ImageSlot: Equatable, Sendable {
  /// What the name must stand for. The `source` of a layer is kept in slots too.
  public enum Kind: CaseIterable, Sendable { case image, lottie, video }

  public struct Key: Hashable, Sendable {
    public let name: String
    public let kind: Kind

    public init(name: String, kind: Kind) {
      self.name = name
      self.kind = kind
    }
  }

  private struct State {
    var shown: (any PreparedContent)?
    var latest: (any PreparedContent)?
    var isMissing: Bool = false
  }

  public let name: String
  public let kind: Kind
  private let use: NameUse?
  private let state: Lock<State>

  public init(name: String, kind: Kind = .image, content: (any PreparedContent)? = nil, use: NameUse? = nil) {
    self.name = name
    self.kind = kind
    self.use = use
    state = Lock(State(shown: content, latest: content))
  }

  /// What the stage shows.
  public var shown: (any PreparedContent)? {
    get { state.withLock { $0.shown } }
    set { state.withLock { $0.shown = newValue } }
  }

  /// What the model has, which the stage shows once it has caught up.
  public var latest: (any PreparedContent)? {
    get { state.withLock { $0.latest } }
    set { state.withLock { $0.latest = newValue } }
  }

  /// Whether saved state names the image and it could not be loaded.
  public var isMissing: Bool {
    get { state.withLock { $0.isMissing && $0.latest == nil } }
    set { state.withLock { $0.isMissing = newValue } }
  }

  public static func == (a: ImageSlot, b: ImageSlot) -> Bool { a === b }
}

extension Value {
  public func forEachImage(_ visit: (ImageSlot) -> Void) {
    switch self {
    case .image(let slot): visit(slot)
    case .sources(let slots): slots.forEach(visit)
    case .cells(let cells): for cell in cells { cell.forEachImage(visit) }
    case .pressed(let assignments): for assignment in assignments { assignment.value.forEachImage(visit) }
    case .bindings(let bindings):
      for binding in bindings.entries where binding.target.property == .contents {
        for value in binding.outputs { value.forEachImage(visit) }
      }
    case .blend(let blend):
      blend.from.forEachImage(visit)
      blend.to.forEachImage(visit)
    default: break
    }
  }
}

extension LayerValues {
  /// Visits the images of the layer, of a cross-fade that it shows, of `pressed` and `focused`, and of its cells.
  public func forEachImage(_ visit: (ImageSlot) -> Void) {
    for cell in cells { cell.forEachImage(visit) }
    guard hasObjects else { return }
    let contents = self[blend: .contents]
    contents.to.forEachImage(visit)
    if contents.from != contents.to { contents.from.forEachImage(visit) }
    self[object: .source].forEachImage(visit)
    self[object: .bind].forEachImage(visit)
    self[object: .pressed].forEachImage(visit)
    self[object: .focused].forEachImage(visit)
  }
}
