import Content
import Geometry
import Memory

/// The fill or the stroke of a shape in a composition. The frame that shows a form rasterises it, so no older form ever
/// stands in, and the parts of a figure stay together.
public final class DirectShape {
  /// Edges are made a little finer than needed, and serve until they are too coarse or far too fine.
  private static let headroom: Double = 1.15
  private static let mostExcess: Double = 2
  /// Larger working memory is not kept from one use to the next.
  private static let mostKeptBytes: Int = 1 << 20

  public private(set) var shape: MeasuredShape
  /// Whether this form has replaced another, and no frame has shown it yet.
  public private(set) var isNew: Bool = false
  /// For a form that stays, when it is drawn from textures.
  private var source: RasterSource?
  private var edges = EdgeList()
  /// The pixels per unit that the edges are good for. 0 if they are not those of this form.
  private var edgeScale: Double = 0
  private var coverage = Coverage()
  /// What the coverage was made with. Nil if it is not that of this form.
  private var coverageMap: Projection?
  private let memory: Reservation = MemoryBudget.shared.charge()

  init(_ spec: ShapeSpec) { shape = MeasuredShape(spec) }

  /// The number of edges that it had when it was last rasterised.
  public var edgeCount: Int { edges.count }

  func show(_ spec: ShapeSpec) {
    shape = shape.replacing(spec)
    isNew = true
    source = nil
    edgeScale = 0
    coverageMap = nil
  }

  public func source(in rasters: RasterService) -> RasterSource {
    let known = source ?? rasters.source(for: shape.spec)
    source = known
    return known
  }

  /// At least `area` of the shape as the affine `map` places it. Nil if the frame has no work left for it.
  public func coverage(under map: Projection, in area: PixelRect, by rasterizer: DirectRasterizer) -> Coverage? {
    isNew = false
    if map == coverageMap, coverage.area.contains(area) { return coverage }
    guard rasterizer.workLeft > 0 else { return nil }
    let scale = max(Point(map.row1.x, map.row1.y).length, Point(map.row2.x, map.row2.y).length)
    if scale > edgeScale || scale * Self.mostExcess < edgeScale {
      edgeScale = scale * Self.headroom
      rasterizer.outliner.outline(shape.spec, tolerance: ShapeOutliner.pixelTolerance / edgeScale, into: edges)
    }
    // A display list may still hold the last one, for another copy of the shape.
    if !isKnownUniquelyReferenced(&coverage) { coverage = Coverage() }
    let work = rasterizer.converter.convert(edges, map: map, area: area, mostWork: rasterizer.workLeft, into: coverage)
    rasterizer.workLeft -= work ?? rasterizer.workLeft
    coverageMap = work == nil ? nil : map
    defer { keepWithinBudget() }
    return work == nil ? nil : coverage
  }

  private func keepWithinBudget() {
    let bytes = edges.byteCount + coverage.byteCount
    guard bytes != memory.bytes else { return }
    let isAffordable = bytes <= Self.mostKeptBytes && (try? memory.resize(to: bytes, .lasting, for: "a shape")) != nil
    guard !isAffordable else { return }
    edges = EdgeList()
    coverage = Coverage()
    edgeScale = 0
    coverageMap = nil
    memory.charge(total: 0)
  }
}

/// The working memory with which frames rasterise direct shapes.
public final class DirectRasterizer {
  let outliner: ShapeOutliner = ShapeOutliner()
  let converter: ScanConverter = ScanConverter()
  fileprivate(set) var workLeft: Int = ScanConverter.mostWork

  public init() {}

  public var isExhausted: Bool { workLeft <= 0 }

  public func beginFrame() { workLeft = ScanConverter.mostWork }
}
