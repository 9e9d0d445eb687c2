import Content
import Layers
import Platform
import Rasters
import Stage
import Wire

/// Every change to the model goes through here, so that each has its content and reaches the stage in order.
final class SceneHost {
  let model: SceneModel
  let library: ContentLibrary
  private let publish: (Transaction) -> Void
  /// Called with the scenes that changed; with none if only assets did.
  var onChange: ([String]) -> Void = { _ in }
  private var lastFontSearch = -Double.infinity

  init(settings: Settings, inbox: Inbox, rasters: RasterService, publish: @escaping (Transaction) -> Void) {
    self.publish = publish
    model = SceneModel(limits: settings.limits.scene)
    library = ContentLibrary(settings: settings, inbox: inbox, rasters: rasters, model: model)
    library.uploads.onChange = { [unowned self] in assetChanged(named: $0, to: $1, then: $2) }
    accept(model.setOutputs([], content: Preparation(library: library)))
  }

  func configure(_ settings: Settings) {
    model.limits = settings.limits.scene
    library.configure(settings)
  }

  func commit(_ params: JSON, then body: @escaping (Result<Transaction, any Error>) -> Void) {
    edit({ [model] in try model.commit(params, content: $0) }, then: body)
  }

  /// Holds up all clients while it decodes images.
  func commitNow(_ params: JSON, isRestoring: Bool = false) throws {
    let content = Preparation(library: library, isBlocking: true)
    guard let transaction = try model.commit(params, content: content, isRestoring: isRestoring) else {
      throw Failure("content was not ready")
    }
    accept(transaction)
  }

  func setOutputs(_ areas: [OutputArea]) {
    accept(model.setOutputs(areas, content: Preparation(library: library, isBlocking: true)))
  }

  func absorb(_ writeBacks: [WriteBack]) {
    let scenes = model.absorb(writeBacks)
    if !scenes.isEmpty { onChange(Array(scenes)) }
  }

  /// Frees the released assets that are no longer shown. Finding a font's users takes a search, so that is rare.
  func dropUnusedAssets() {
    guard case let count = library.store.released.count, count > 0 else { return }
    let now = monotonicTime()
    let maySearch = now - lastFontSearch > 1
    if maySearch { lastFontSearch = now }
    library.store.dropReleased { name, asset in
      guard case .font(let font) = asset else { return model.image(named: name) != nil }
      return !maySearch || model.usesFont(named: name) || model.usesFont(named: font.family)
    }
    if library.store.released.count != count { onChange([]) }
  }

  private func assetChanged(named name: String, to asset: Asset?, then done: @escaping () -> Void) {
    onChange([])
    switch asset {
    case .font:
      return edit(
        { [model] in try model.refreshText(content: $0, afterFontChange: true) }, awaitsFonts: false,
        then: { _ in
          done()
        })
    case .picture(let picture): model.replaceImage(named: name, with: PreparedImage(picture)).map(accept)
    case nil:
      lastFontSearch = -.infinity
      dropUnusedAssets()
    }
    done()
  }

  private func edit(
    _ attempt: @escaping (Preparation) throws -> Transaction?, awaitsFonts: Bool = true,
    then body: @escaping (Result<Transaction, any Error>) -> Void
  ) {
    let content = Preparation(library: library, awaitsFonts: awaitsFonts)
    content.run(attempt) { result in
      if case .success(var transaction) = result {
        transaction.newPixels = content.pixelsMade
        self.accept(transaction)
      }
      body(result)
    }
  }

  private func accept(_ transaction: Transaction) {
    publish(transaction)
    onChange(transaction.scenes)
  }
}
