import Memory
import Platform
import Typography
import Wire

/// Images and fonts by name: what clients have uploaded, and else the files in the assets folders.
public final class AssetStore: Sendable {
  public enum Lookup: Sendable {
    case ready(Picture)
    case failed(RequestError)
    /// The file must be read first, which `load` does. It belongs on a worker.
    case unloaded(Workload, load: @Sendable () -> Result<Picture, RequestError>)
  }

  private struct WeakPicture {
    weak var picture: Picture?
  }

  private struct State {
    var folders: [String]
    var pixelLimit: Int
    var uploads: [String: Asset] = [:]
    var uploadedBytes: Int = 0
    var released: Set<String> = []
    /// A file's picture lives while a layer holds it, or while it is among the recent ones.
    var files: [AssetFile: WeakPicture] = [:]
    var recentFiles: RecentCache<AssetFile, Picture> = RecentCache(
      mostEntries: mostRecentFiles, budget: mostRecentBytes)
    /// The size of `files` at which entries without a picture are next removed.
    var nextSweep: Int = 0
    /// The fonts that have been read from the assets folders, the oldest first.
    var fontFiles: [(name: String, file: AssetFile)] = []
  }

  /// A file is held whole in memory.
  private static let largestFile: Int = 256 << 20
  /// Loading a larger file is a heavy job.
  private static let largestQuickFile: Int = 1 << 20
  private static let mostRecentFiles: Int = 128
  private static let mostRecentBytes: Int = 16 << 20
  private static let fontFileEndings: [String] = [".ttf", ".otf", ".ttc", ".woff", ".woff2"]
  private static let mostFontFiles: Int = 64
  private static let fewestFilesToSweep: Int = 64

  private let state: Lock<State>
  /// Held while a font file is read, so that the texts that name it wait for one reading.
  private let fontLoading: Lock<Void> = Lock(())
  private let fonts: FontLibrary
  private let cache: LevelCache

  public convenience init(folders: [String], pixelLimit: Int, fonts: FontLibrary = .shared) {
    self.init(folders: folders, pixelLimit: pixelLimit, fonts: fonts, cache: .shared)
  }

  init(folders: [String], pixelLimit: Int, fonts: FontLibrary, cache: LevelCache) {
    state = Lock(State(folders: folders, pixelLimit: pixelLimit))
    self.fonts = fonts
    self.cache = cache
    cache.budget.addCache { [weak self] in self?.state.withLock { $0.recentFiles.removeAll() } }
  }

  public func configure(folders: [String], pixelLimit: Int) {
    state.withLock { state in
      state.folders = folders
      state.pixelLimit = pixelLimit
    }
  }

  /// With those that are released but still in use.
  public var uploads: [String: Asset] { state.withLock { $0.uploads } }
  public var uploadedBytes: Int { state.withLock { $0.uploadedBytes } }
  /// The uploads that wait for `drop`.
  public var released: Set<String> { state.withLock { $0.released } }

  public var uploadCount: Int { state.withLock { $0.uploads.count } }

  public func upload(named name: String) -> Asset? { state.withLock { $0.uploads[name] } }

  public func isReleased(_ name: String) -> Bool { state.withLock { $0.released.contains(name) } }

  /// Adds an upload, or replaces the one with that name.
  public func store(_ asset: Asset, named name: String) { set(asset, named: name) }

  /// Marks an upload to be dropped once it is unused. False if there is none of that name.
  @discardableResult public func release(_ name: String) -> Bool {
    state.withLock { state in
      guard state.uploads[name] != nil else { return false }
      state.released.insert(name)
      return true
    }
  }

  /// Drops an upload if it has been released.
  public func drop(_ name: String) {
    if isReleased(name) { set(nil, named: name) }
  }

  /// Looks at the file system, but reads no file. A file that has changed since it was loaded is loaded again.
  public func picture(named name: String) -> Lookup {
    switch upload(named: name) {
    case .picture(let picture): return .ready(picture)
    case .lottie:
      return .failed(.badAsset(name, "it is a Lottie file, not an image; a lottie layer takes it as its source"))
    case .font: return .failed(.badAsset(name, "it is a font, not an image"))
    case .video: return .failed(.badAsset(name, "it is a video, not an image; a video layer takes it as its source"))
    case nil: break
    }
    let pixelLimit = state.withLock { $0.pixelLimit }
    do {
      let file = try AssetFile(finding: name, in: state.withLock { $0.folders })
      if let picture = loadedPicture(of: file) { return .ready(picture) }
      if file.size > Self.largestFile {
        return .failed(.badAsset(name, "it is larger than \(Self.largestFile >> 20) MiB"))
      }
      return .unloaded(file.size > Self.largestQuickFile ? .heavy : .upload) {
        Result { () throws(RequestError) in try self.load(file, name: name, pixelLimit: pixelLimit) }
      }
    } catch {
      return .failed(error)
    }
  }

  /// Finds a file in the assets folders. `read` belongs on a worker.
  public func file(named name: String) throws(RequestError) -> (
    version: Int, size: Int, read: @Sendable () throws -> [UInt8]
  ) {
    let file = try AssetFile(finding: name, in: state.withLock { $0.folders })
    guard file.size <= Self.largestFile else {
      throw .badAsset(name, "it is larger than \(Self.largestFile >> 20) MiB")
    }
    return (file.hashValue, file.size, { try file.read(name: name) })
  }

  /// Changes whenever the file of this name in the assets folders does. Nil if there is none.
  public func fileVersion(named name: String) -> Int? {
    (try? AssetFile(finding: name, in: state.withLock { $0.folders }))?.hashValue
  }

  /// Makes the font files that a text names available under those names. It reads files, so it belongs on a worker.
  /// A name that is no file is left to the font library, which reports it.
  public func loadFontFiles(of text: TextSpec) throws(RequestError) {
    for list in Set([text.font] + text.runs.compactMap(\.font)) {
      for name in list.fontNames.prefix(Self.mostFontFiles)
      where Self.fontFileEndings.contains(where: name.lowercased().hasSuffix) {
        guard upload(named: name) == nil, let file = try? AssetFile(finding: name, in: state.withLock { $0.folders })
        else { continue }
        try fontLoading.withLock { _ throws(RequestError) in try loadFont(file, name: name) }
      }
    }
  }

  private func loadFont(_ file: AssetFile, name: String) throws(RequestError) {
    guard !state.withLock({ $0.fontFiles.contains { $0 == (name, file) } }) else { return }
    let reading = try cache.budget.reserve(file.size, .request, for: "the font \(name.quoted)")
    let bytes = try file.read(name: name)
    reading.charge(total: 0)
    guard UploadedFont.recognizes(bytes) else {
      throw .badAsset(name, "it is not a font\(UnsupportedFormat.contrast(for: bytes))")
    }
    fonts.set(try UploadedFont(name: name, bytes: bytes, budget: cache.budget), named: name)
    let evicted = state.withLock { state in
      state.fontFiles = state.fontFiles.filter { $0.name != name } + [(name, file)]
      return state.fontFiles.count > Self.mostFontFiles ? state.fontFiles.removeFirst().name : nil
    }
    if let evicted { fonts.set(nil, named: evicted) }
  }

  private func set(_ asset: Asset?, named name: String) {
    state.withLock { state in
      state.uploadedBytes += (asset?.bytes.count ?? 0) - (state.uploads[name]?.bytes.count ?? 0)
      state.uploads[name] = asset
      state.released.remove(name)
      state.fontFiles.removeAll { $0.name == name }
    }
    if case .font(let font) = asset { fonts.set(font, named: name) } else { fonts.set(nil, named: name) }
  }

  private func loadedPicture(of file: AssetFile) -> Picture? {
    state.withLock { $0.recentFiles.value(for: file) ?? $0.files[file]?.picture }
  }

  private func load(_ file: AssetFile, name: String, pixelLimit: Int) throws(RequestError) -> Picture {
    if let picture = loadedPicture(of: file) { return picture }
    let reservation = try cache.budget.reserve(file.size, .lasting, for: "the image \(name.quoted)")
    let picture = try Picture(
      name: name, bytes: file.read(name: name), pixelLimit: pixelLimit, cache: cache, reservation: reservation)
    return state.withLock { state in
      if let loadedMeanwhile = state.files[file]?.picture { return loadedMeanwhile }
      if state.files.count >= state.nextSweep {
        state.files = state.files.filter { $0.value.picture != nil }
        state.nextSweep = 2 * state.files.count + Self.fewestFilesToSweep
      }
      state.files[file] = WeakPicture(picture: picture)
      state.recentFiles.insert(picture, for: file, cost: picture.bytes.count)
      return picture
    }
  }
}
