import Content
import Geometry
import Layers

/// The image of a cell's particles.
public struct SpriteImage {
  public let source: RasterSource
  /// In the source's units.
  public let crop: Rect
  /// Of a particle of scale 1, in points.
  public let size: Size

  /// The two empty subpaths give the raster a clear margin for the dot's soft edge.
  private static let dot = RasterSource(
    ShapeDrawing(
      ShapeSpec(
        path: (try? Path(svg: "M0 4a4 4 0 0 1 8 0a4 4 0 0 1-8 0z M-1 -1z M9 9z")) ?? Path(), style: .fill(.nonZero))),
    kind: .shape)
  private static let typicalScales = 0.01...32.0
  /// Enough to bring any level down to one tile.
  private static let mostHalvings = 16

  /// Without an image it is a dot.
  public init(_ image: PreparedImage?, cell: LayerValues) {
    guard let image else {
      source = Self.dot
      crop = Self.dot.extent
      size = crop.size
      return
    }
    source = image.source
    crop = cell.rect(.contentsRect).scaled(x: image.size.width, y: image.size.height).intersection(source.extent)
    size = crop.isEmpty ? .zero : Size(crop.width / cell.imagePixelsPerPoint, crop.height / cell.imagePixelsPerPoint)
  }

  /// Points per unit of the source. One raster serves all of a cell's particles, so it suits those that are halfway
  /// through their life.
  public func typicalScale(of cell: LayerValues, emitter: LayerValues) -> Double {
    let growth = max(cell[.scaleSpeed], 0) * abs(cell[.lifetime] * emitter[.lifetime]) / 2
    // `scaleRange` spreads half of itself to either side.
    let meanDeviation = abs(cell[.scaleRange]) / 4
    let scale = (abs(cell[.scale]) + meanDeviation + growth) * abs(emitter[.scale])
    let pointsPerUnit = size.isEmpty ? 1 : size.width / crop.width
    return scale.clamped(Self.typicalScales.lowerBound, Self.typicalScales.upperBound) * pointsPerUnit
  }

  /// The level nearest to `scale` that is one tile, since all particles are drawn from one texture.
  public func level(for scale: Point) -> Level {
    var level = source.level(for: scale)
    for _ in 0..<Self.mostHalvings where level.hasSeveralTiles { level = source.level(for: level.scale / 2) }
    return level
  }
}

extension LayerValues {
  /// The picture of an emitter cell. Particles do not cross-fade, so of two it is the one that shows more.
  public var spriteImage: PreparedImage? { self[blend: .contents].resolved.shownImage }

  /// `contentsScale`, which an animation may have taken out of its range.
  var imagePixelsPerPoint: Double {
    let mostScale = 1e3
    return self[.contentsScale].clamped(1 / mostScale, mostScale)
  }
}
