import Content
import Geometry
import Layers

/// One tile to rasterise on a worker.
public struct RasterJob: Sendable {
  /// Equal for jobs that make the same tile.
  public struct ID: Hashable, Sendable {
    let source: Int
    let key: TileKey
  }

  let source: RasterSource
  let level: Level
  let key: TileKey

  public var id: ID { ID(source: source.id, key: key) }
  public var workload: Workload { source.drawing.workload }
  public var pixelCount: Int { level.core(of: key).area }
  public func run() { source.make(key, of: level) }
}

// The tiles that a commit waits for, so that its first frame is sharp.
extension RasterService {
  /// A commit waits for at most so many pixels of one drawing: a 4K screen, with the tiles that reach beyond it.
  private static let mostPreparedPixels = 16_000_000
  private static let mostPreparedColumns = 256
  /// A layer at a smaller scale starts collapsed, and will most likely grow to its plain size.
  private static let collapsedScale = 0.01
  /// The rest is left for the tiles that frames ask for meanwhile.
  private static let shareOfReadyTiles = 2.0 / 3

  /// The bytes that one commit should prepare at most. Any more might evict its own first tiles.
  public var preparationBudget: Int { Int(Double(ReadyTiles.shared.capacity) * Self.shareOfReadyTiles) }

  /// The work that lets a layer appear whole in its first frame. `scale` is its pixels per point, and `window` the part
  /// of it, in its own coordinates, that is or will soon be visible.
  public func preparation(for values: LayerValues, scale: Point, window: Rect) -> [RasterJob] {
    let scale = Point(scale.x > Self.collapsedScale ? scale.x : 1, scale.y > Self.collapsedScale ? scale.y : 1)
    return imageJobs(for: values, scale: scale, window: window) + textJobs(for: values, scale: scale, window: window)
      + shapeJobs(for: values, scale: scale, window: window) + cellJobs(for: values.cells, of: values, scale: scale)
  }

  /// The memory of the tiles that show a layer's image within `window`, which is in the layer's coordinates.
  public func textureBytes(ofImageIn values: LayerValues, scale: Point, window: Rect) -> Int {
    guard let plan = ImagePlan(values.latestImage, values) else { return 0 }
    let level = plan.source.level(for: plan.scale(at: scale))
    return level.area(of: level.tiles(touching: plan.part(within: window))) * MemoryLayout<UInt32>.size
  }

  private func imageJobs(for values: LayerValues, scale: Point, window: Rect) -> [RasterJob] {
    guard let plan = ImagePlan(values.latestImage, values) else { return [] }
    let part = plan.part(within: window)
    var level = plan.source.level(for: plan.scale(at: scale))
    while level.area(of: level.tiles(touching: part)) > Self.mostPreparedPixels {
      level = plan.source.level(for: level.scale / 2)
    }
    var jobs = jobs(for: plan.source, level: level, over: part)
    guard !plan.stretchesWhole, !part.isEmpty else { return jobs }
    plan.forEachPatch { patch in
      if let pattern = plan.pattern(for: patch, at: level.scale) {
        jobs += tileJobs(for: pattern, level: pattern.level(for: level.scale), over: .everything)
      } else if let finer = plan.finerLevel(for: patch, than: level) {
        jobs += tileJobs(for: plan.source, level: finer, over: patch.part)
      }
    }
    return jobs
  }

  private func textJobs(for values: LayerValues, scale: Point, window: Rect) -> [RasterJob] {
    guard let plan = TextPlan(values[object: .textLayout].layout, values),
      let part = plan.placement.inverse?.bounds(of: window)
    else { return [] }
    return [plan.text.plain, plan.text.colored].compactMap(\.self).flatMap { source in
      jobs(for: source, level: source.level(for: scale * plan.zoom), over: part)
    }
  }

  private func shapeJobs(for values: LayerValues, scale: Point, window: Rect) -> [RasterJob] {
    let castsShadow = values[.shadowOpacity] > 0 && values[object: .shadowPath] != .none
    guard values.type == .shape || castsShadow else { return [] }
    let shapes = LayerShapes()
    shapes.update(values, rasters: self)
    func jobs(for part: LayerShapes.Part, at origin: Point) -> [RasterJob] {
      guard let source = part.wanted, !source.isQuick(at: scale) else { return [] }
      keepUntilDrawn(source)
      return self.jobs(for: source, level: source.level(for: scale), over: window.offset(by: -origin))
    }
    let origin = values.bounds.origin
    let shadow = castsShadow ? jobs(for: shapes.shadow, at: origin + values.point(.shadowOffset)) : []
    return shadow + jobs(for: shapes.fill, at: origin) + jobs(for: shapes.stroke, at: origin)
  }

  private func cellJobs(for cells: [LayerValues], of emitter: LayerValues, scale: Point) -> [RasterJob] {
    cells.flatMap { cell -> [RasterJob] in
      let nested = cellJobs(for: cell.cells, of: emitter, scale: scale)
      guard let image = cell.latestImage else { return nested }
      let sprite = SpriteImage(image, cell: cell)
      let level = sprite.level(for: scale * sprite.typicalScale(of: cell, emitter: emitter))
      return jobs(for: image.source, level: level, over: .everything) + nested
    }
  }

  /// With the thumbnail, even if `part` is empty: an animation or a finger can bring the rest into view at any time.
  private func jobs(for source: RasterSource, level: Level, over part: Rect) -> [RasterJob] {
    let tiles = tileJobs(for: source, level: level, over: part)
    guard let thumbnail = source.thumbnailJob, !tiles.contains(where: { $0.key == thumbnail.key }) else { return tiles }
    return [thumbnail] + tiles
  }

  private func tileJobs(for source: RasterSource, level: Level, over part: Rect) -> [RasterJob] {
    var cells = level.tiles(touching: part)
    cells.maxX = min(cells.maxX, cells.minX + Self.mostPreparedColumns)
    var jobs: [RasterJob] = []
    var pixelsLeft = Self.mostPreparedPixels
    _ = cells.allCells { column, row in
      let job = RasterJob(source: source, level: level, key: level.key(column: column, row: row))
      pixelsLeft -= job.pixelCount
      if pixelsLeft >= 0, !source.isMade(job.key) { jobs.append(job) }
      return pixelsLeft > 0
    }
    return jobs
  }
}

extension LayerValues {
  /// The picture that `contents` will show once the stage has caught up with the model.
  fileprivate var latestImage: PreparedImage? { self[object: .contents].image?.latest as? PreparedImage }
}
