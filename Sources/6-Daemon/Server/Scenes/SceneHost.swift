import Content
import LayerSyntax
import Layers
import Memory
import Model
import Rasters
import Video
import Wire

/// Every change to the model goes through here, so that each has its content and reaches the stage in order.
final class SceneHost {
  typealias Completion = (Result<Transaction, any Error>) -> Void

  let model: SceneModel
  let library: ContentLibrary
  private(set) lazy var assets: AssetUpdates = AssetUpdates(host: self)
  /// Called with the scenes that changed.
  var onChange: ([String]) -> Void = { _ in }
  private(set) var lastTransaction: Int = 0
  private let publish: (Transaction) -> Void
  private let jobs: JobWindow = JobWindow()

  init(
    settings: Settings, inbox: Inbox, rasters: RasterService, videos: VideoService,
    publish: @escaping (Transaction) -> Void
  ) {
    self.publish = publish
    model = SceneModel(limits: settings.limits.scene)
    library = ContentLibrary(settings: settings, inbox: inbox, rasters: rasters, videos: videos, model: model)
    library.uploads.install = { [unowned self] in assets.install($1, named: $0, then: $2) }
    configure(settings)
    setOutputs([])
  }

  func configure(_ settings: Settings) {
    MemoryBudget.shared.limit = settings.limits.memoryBytes
    model.limits = settings.limits.scene
    library.configure(settings)
  }

  func makeReader() -> CommitReader {
    CommitReader(limits: model.limits, layerType: model.type, imageSlot: model.imageSlot)
  }

  /// `client` is nil for the daemon's own commits.
  func commit(_ commit: Commit, from client: Connection? = nil, then body: @escaping Completion) {
    edit(for: client, { [model] in try model.commit(commit, content: $0) }, then: body)
  }

  /// Holds up all clients while it decodes images.
  func commitNow(_ commit: Commit) throws {
    let content = Preparation(library: library, for: .blocking)
    guard let transaction = try model.commit(commit, content: content) else { throw Failure("content was not ready") }
    content.waitForPixels()
    accept(transaction)
  }

  func setOutputs(_ areas: [OutputArea]) {
    accept(model.setOutputs(areas, content: Preparation(library: library, for: .blocking)))
  }

  func absorb(_ writeBacks: [WriteBack]) {
    let scenes = model.absorb(writeBacks)
    if !scenes.isEmpty { onChange(Array(scenes)) }
  }

  /// Repeats `attempt` until its content is ready.
  func edit(
    for client: Connection? = nil, _ attempt: @escaping (Preparation) throws -> Transaction?,
    then body: @escaping Completion
  ) {
    edit(with: makePreparation(for: client), attempt, then: body)
  }

  /// `client` is nil for the daemon's own edits.
  func makePreparation(for client: Connection? = nil) -> Preparation {
    Preparation(library: library, for: client.map(Preparation.Requester.client) ?? .daemon(jobs))
  }

  /// The same with content that may have been made before.
  func edit(
    with content: Preparation, _ attempt: @escaping (Preparation) throws -> Transaction?,
    then body: @escaping Completion
  ) {
    content.run(attempt) { [self] result in
      guard case .success(var transaction) = result else { return body(result) }
      content.waitForPixels()
      transaction.newPixels = content.pixelsMade
      accept(transaction)
      body(result)
      if content.hasOutdatedLayouts { assets.refreshText {} }
    }
  }

  func accept(_ transaction: Transaction) {
    lastTransaction = transaction.number
    library.uploads.warn(transaction.warnings)
    publish(transaction)
    if !transaction.scenes.isEmpty { onChange(transaction.scenes) }
  }
}

extension ImageFailure {
  /// The error, with the path at which `request` first names the image.
  func located(in request: JSON) -> RequestError {
    RequestError(cause.reason, cause.message, path: request.path(toImage: name) ?? [])
  }
}
