import Content
import Layers
import Model
import Rasters
import Typography
import Video

/// Where commits find their images and text.
final class ContentLibrary {
  struct LayoutKey: Hashable {
    let spec: TextSpec
    let fontGeneration: Int
  }

  private static let mostRecentLayouts: Int = 128
  /// In bytes of their texts.
  private static let mostRecentText: Int = 32 << 10

  let store: AssetStore
  let compositions: CompositionFinder
  let uploads: Uploads
  let inbox: Inbox
  let rasters: RasterService
  let videos: VideoService
  private(set) var assetFolders: [String] = []
  var layouts: RecentCache<LayoutKey, PreparedText> = RecentCache(
    mostEntries: mostRecentLayouts, budget: mostRecentText)
  private let model: SceneModel

  init(settings: Settings, inbox: Inbox, rasters: RasterService, videos: VideoService, model: SceneModel) {
    self.inbox = inbox
    self.rasters = rasters
    self.videos = videos
    self.model = model
    store = AssetStore(folders: settings.assetFolders, pixelLimit: settings.limits.content.imagePixels)
    compositions = CompositionFinder(store: store, pixelLimit: settings.limits.content.imagePixels)
    uploads = Uploads(store: store, inbox: inbox, limits: settings.limits)
  }

  /// The model knows an image by identity, so one that has not changed must stay the same object.
  func imageInUse(of picture: Picture, named name: String) -> PreparedImage? {
    (model.existingSlots(named: name).first?.latest as? PreparedImage).flatMap { $0.picture === picture ? $0 : nil }
  }

  /// A long text is not kept, since nothing could evict it when memory is short.
  func remember(_ text: PreparedText, for key: LayoutKey) {
    let length = key.spec.runs.reduce(0) { $0 + $1.string.utf8.count }
    if length <= Self.mostRecentText { layouts.insert(text, for: key, cost: length) }
  }

  func configure(_ settings: Settings) {
    store.configure(folders: settings.assetFolders, pixelLimit: settings.limits.content.imagePixels)
    compositions.pixelLimit = settings.limits.content.imagePixels
    uploads.limits = settings.limits
    assetFolders = settings.assetFolders
    var video = VideoService.Settings()
    video.player = settings.player
    video.sources = VideoSources(settings.videoSources)
    video.mostVideos = settings.limits.scene.videos
    videos.configure(video)
  }
}
