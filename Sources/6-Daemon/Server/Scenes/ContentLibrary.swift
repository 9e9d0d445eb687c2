import Content
import Layers
import Rasters
import Typography

/// Where commits find their images and text.
final class ContentLibrary {
  struct LayoutKey: Hashable {
    private let spec: TextSpec
    private let fonts: Int = FontLibrary.shared.generation

    init(_ spec: TextSpec) { self.spec = spec }
  }

  let store: AssetStore
  let uploads: Uploads
  let inbox: Inbox
  let rasters: RasterService
  private let model: SceneModel
  /// The cost of a layout is the length of its text.
  var layouts: RecentCache<LayoutKey, PreparedText> = RecentCache(mostEntries: 128, budget: 1 << 15)

  init(settings: Settings, inbox: Inbox, rasters: RasterService, model: SceneModel) {
    (self.inbox, self.rasters, self.model) = (inbox, rasters, model)
    store = AssetStore(folders: settings.assetFolders, pixelLimit: settings.limits.content.imagePixels)
    uploads = Uploads(store: store, inbox: inbox, limits: settings.limits.content)
  }

  /// The model knows an image by identity, so one that has not changed must stay the same object.
  func image(of picture: Picture, named name: String) -> PreparedImage {
    if let known = model.image(named: name) as? PreparedImage, known.picture === picture { return known }
    return PreparedImage(picture)
  }

  func configure(_ settings: Settings) {
    store.configure(folders: settings.assetFolders, pixelLimit: settings.limits.content.imagePixels)
    uploads.limits = settings.limits.content
  }
}
