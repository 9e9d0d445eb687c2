import Geometry
import Memory
import Synchronization
import Wire

/// The levels of one image, decoded on demand and within the memory budget. One thread at a time may use it.
///
/// While memory allows, a level is always made the same way, whatever is cached, so its pixels never change.
final class MipChain {
  /// In pixels.
  struct Sizes {
    /// The preview is the largest level within this size. Every smaller level is made from it.
    var preview: Int = 2_500_000
    /// A level up to this size is decoded whole, and a larger one in bands of this size: two of the largest tiles.
    var band: Int = 2 * largestTile.area
  }

  /// The largest window that the renderer asks for.
  private static let largestTile: PixelRect = PixelRect(width: 2048, height: 2048)
  /// Work up to this size is never refused, so that an icon is always sharp. Few workers run at once.
  private static let negligibleBytes: Int = 2 << 20
  private static let thumbnailPixels: Int = 4096
  private static let lastSerial: Atomic<Int> = Atomic(0)

  private let file: ImageFile
  private let cache: LevelCache
  private let bandPixels: Int
  private let previewLevel: MipLevel
  private let serial: Int = lastSerial.add(1, ordering: .relaxed).newValue
  private var cachedLevels: Set<MipLevel> = []
  /// What is shown when there is no room even for the preview.
  private var thumbnail: DecodedRegion?
  private(set) var isOpaque: Bool = false

  /// Decodes the preview, which reads the whole file, so that a fault anywhere in it is found now.
  init(_ file: ImageFile, name: String, cache: LevelCache, sizes: Sizes) throws(RequestError) {
    self.file = file
    self.cache = cache
    bandPixels = sizes.band
    previewLevel = MipLevel(of: file.bounds, within: sizes.preview)

    let subject =
      "decoding the \(file.format) image \(name.quoted) of \(file.header.width)x\(file.header.height) pixels"
    guard file.bytes.count + bytesToDecodeAnyTile <= cache.budget.limit else {
      throw .limit(MemoryBudget.limitName, cache.budget.limit, subject)
    }
    let reservation = try cache.budget.reserveWorkingMemory(file.bytesToDecode(previewLevel), for: subject)
    let preview: Bitmap
    do { preview = try file.decode(previewLevel) } catch { throw error.refusal(of: name, format: file.format) }
    isOpaque = !file.header.hasAlpha || (preview.bounds == file.bounds && preview.isOpaque)
    if reservation.bytes > Self.negligibleBytes { keepThumbnail(of: preview) }
    store(DecodedRegion(preview, at: preview.bounds, reservation: reservation), as: previewLevel)
  }

  deinit { cache.remove(picture: serial, levels: cachedLevels) }

  /// Where the window reaches outside the level, it repeats the edge pixels.
  func pixels(in window: PixelRect, of level: MipLevel) -> Bitmap {
    guard !window.isEmpty else { return Bitmap(width: window.width, height: window.height) }
    let bounds = level.bounds(of: file.bounds)
    // Taken first, because a reservation that fails empties the cache.
    let cachedPreview = cache.level(for: key(previewLevel))
    if let region = region(of: level, containing: window.nearestPixels(in: bounds)) { return region.pixels(in: window) }

    if let cachedPreview { store(cachedPreview, as: previewLevel) }
    let substitute = wholeLevel(previewLevel) ?? thumbnail
    return substitute?.bitmap.interpolated(to: bounds, window: window)
      ?? Bitmap(width: window.width, height: window.height)
  }

  /// For the levels that are not made from the preview.
  private var bytesToDecodeAnyTile: Int {
    let costs = (0..<previewLevel.commonShift).map { shift in
      let level = MipLevel(shift: shift)
      return file.bytesToDecode(level, window: Self.largestTile.intersection(level.bounds(of: file.bounds)))
    }
    return costs.max() ?? 0
  }

  /// As much around `window` as is worth keeping and fits. Nil if there is no room even for the window.
  private func region(of level: MipLevel, containing window: PixelRect) -> DecodedRegion? {
    guard level.commonShift < previewLevel.commonShift else { return wholeLevel(level) }
    let isSmall = level.bounds(of: file.bounds).area <= bandPixels
    return (isSmall ? wholeLevel(level) : band(of: level, containing: window)) ?? decode(level, window: window)
  }

  private func wholeLevel(_ level: MipLevel) -> DecodedRegion? {
    if let cached = cache.level(for: key(level)) { return cached }
    let isMadeFromPreview = level != previewLevel && level.commonShift >= previewLevel.commonShift
    guard let region = isMadeFromPreview ? shrinkPreview(to: level) : decode(level) else { return nil }
    store(region, as: level)
    return region
  }

  /// The renderer asks for the tiles of a row from left to right, so the band reaches to the right where it can.
  /// Nil if a band would save little time, or does not fit.
  private func band(of level: MipLevel, containing window: PixelRect) -> DecodedRegion? {
    guard !file.header.cropsCheaply else { return nil }
    if let cached = cache.band(for: key(level), containing: window) { return cached }
    let levelWidth = level.bounds(of: file.bounds).width
    let width = min(bandPixels / window.height, levelWidth)
    guard width > window.width else { return nil }
    let rect = PixelRect(x: min(window.minX, levelWidth - width), y: window.minY, width: width, height: window.height)
    cache.removeBand()
    guard let band = decode(level, window: rect) else { return nil }
    cache.insert(band: band, for: key(level))
    return band
  }

  private func decode(_ level: MipLevel, window: PixelRect? = nil) -> DecodedRegion? {
    guard let reservation = reserve(file.bytesToDecode(level, window: window)),
      let bitmap = try? file.decode(level, window: window)
    else { return nil }
    return DecodedRegion(bitmap, at: window ?? bitmap.bounds, reservation: reservation)
  }

  private func shrinkPreview(to level: MipLevel) -> DecodedRegion? {
    let bounds = level.bounds(of: file.bounds)
    guard let preview = wholeLevel(previewLevel),
      let reservation = reserve(bounds.byteCount + preview.rect.width * BoxFilter.bytesPerColumn)
    else { return nil }
    return DecodedRegion(preview.bitmap.shrunk(to: bounds), at: bounds, reservation: reservation)
  }

  private func keepThumbnail(of preview: Bitmap) {
    let bounds = MipLevel(of: preview.bounds, within: Self.thumbnailPixels).bounds(of: preview.bounds)
    let bitmap = preview.interpolated(to: bounds, window: bounds)
    thumbnail = DecodedRegion(bitmap, at: bounds, reservation: cache.budget.charge())
  }

  private func reserve(_ bytes: Int) -> Reservation? {
    guard bytes > Self.negligibleBytes else { return cache.budget.charge(bytes) }
    return try? cache.budget.reserveWorkingMemory(bytes, for: "decoding an image")
  }

  private func store(_ region: DecodedRegion, as level: MipLevel) {
    cachedLevels.insert(level)
    cache.insert(level: region, for: key(level))
  }

  private func key(_ level: MipLevel) -> LevelCache.Key { LevelCache.Key(picture: serial, level: level) }
}
