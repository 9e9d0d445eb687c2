import Content
import Geometry
import Platform

/// A part of an image, repeated. Each level is a block of whole copies with a tile's worth of pixels, however small the
/// part is, so few blocks cover a screen. A block's apron continues the pattern, so filtering leaves no seam.
///
/// Its units are the image's pixels, counted from the corner of the part.
final class Pattern: Drawing {
  struct Unit: Hashable {
    let part: Rect
    let repeatsX: Bool
    let repeatsY: Bool
  }

  /// A block is as many copies as fit into this, which is about the most that a small atlas page takes.
  private static let blockWidth: Int = 768
  private static let blockHeight: Int = 128

  let image: RasterSource
  private let unit: Unit

  init(_ unit: Unit, of image: RasterSource) {
    self.unit = unit
    self.image = image
  }

  var extent: Rect { Rect(size: unit.part.size) }
  var isOpaque: Bool { image.isOpaque }
  var workload: Workload { image.drawing.workload }

  func level(for scale: Point) -> Level {
    let base = image.level(for: scale)
    let copy = pixels(ofPartIn: base)
    func axis(_ pixels: Int, length: Double, scale: Double, block: Int?) -> (pixels: Int, density: Double) {
      let density = Double(pixels) / length
      guard let block else { return (pixels, density) }
      // A copy of one pixel looks the same at any period, so it need not be finer than the screen.
      return (pixels * max(block / pixels, 1), pixels == 1 ? min(density, scale) : density)
    }
    let x = axis(copy.width, length: extent.width, scale: base.scale.x, block: unit.repeatsX ? Self.blockWidth : nil)
    let y = axis(copy.height, length: extent.height, scale: base.scale.y, block: unit.repeatsY ? Self.blockHeight : nil)
    return Level(
      block: PixelRect(width: x.pixels, height: y.pixels), scale: base.scale, density: Point(x.density, y.density))
  }

  func rasterize(scale: Point, pixels window: PixelRect) -> Bitmap {
    let copy = image.drawing.rasterize(scale: scale, pixels: pixels(ofPartIn: image.level(for: scale)))
    func source(of index: Int, among count: Int, repeats: Bool) -> Int {
      repeats ? (index % count + count) % count : min(max(index, 0), count - 1)
    }
    let columns = (window.minX..<window.maxX).map { source(of: $0, among: copy.width, repeats: unit.repeatsX) }
    var rows: [Int: [UInt32]] = [:]
    var pixels: [UInt32] = []
    pixels.reserveCapacity(window.area)
    for y in window.minY..<window.maxY {
      let index = source(of: y, among: copy.height, repeats: unit.repeatsY)
      let row = rows[index] ?? columns.map { copy[$0, index] }
      if copy.height < Self.blockHeight { rows[index] = row }
      pixels += row
    }
    return Bitmap(width: window.width, height: window.height, pixels: pixels)
  }

  /// The nearest whole pixels, and at least one.
  private func pixels(ofPartIn level: Level) -> PixelRect {
    let exact = unit.part.scaled(x: level.density.x, y: level.density.y)
    let left = Int(nearest: exact.minX)
    let top = Int(nearest: exact.minY)
    return PixelRect(
      minX: left, minY: top, maxX: max(Int(nearest: exact.maxX), left + 1), maxY: max(Int(nearest: exact.maxY), top + 1)
    )
  }
}

/// The patterns of one image, which the layers that tile it share.
final class PatternTable: Sendable {
  private static let mostPatterns: Int = 256
  /// In seconds. Dropping one that is in use would only have it made again.
  private static let shortestLife: Double = 2
  private static let fewestToSweep: Int = 8

  private let patterns: Lock<[Pattern.Unit: (source: RasterSource, lastUse: Double)]> = Lock([:])

  /// Nil if the image has too many in use.
  func source(for unit: Pattern.Unit, of image: RasterSource) -> RasterSource? {
    let now = monotonicTime()
    return patterns.withLock { patterns in
      if patterns[unit] == nil, patterns.count >= Self.fewestToSweep {
        patterns = patterns.filter { now - $0.value.lastUse < Self.shortestLife }
        guard patterns.count < Self.mostPatterns else { return nil }
      }
      let source = patterns[unit]?.source ?? RasterSource(Pattern(unit, of: image), kind: .pattern)
      patterns[unit] = (source, now)
      return source
    }
  }
}
