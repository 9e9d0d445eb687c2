import Compositor
import Geometry
import KernelRecords

/// Turns the primitives of a pass into pieces, each with the cheapest kernel that draws it right.
final class Recorder {
  /// A pass with more is drawn in parts, as it is with too many pieces.
  private static let mostFills = 1 << 14

  let textures: TextureTable
  let grid: TileGrid

  var fills: RecordBuffer<Fill> = RecordBuffer()
  var edges: RecordBuffer<Edges> = RecordBuffer()
  var boundaries: RecordBuffer<Boundary> = RecordBuffer()
  var cuts: RecordBuffer<Linear> = RecordBuffer()
  var gradientSteps: RecordBuffer<Gradient.Step> = RecordBuffer()
  var blurWeights: RecordBuffer<UInt16> = RecordBuffer()
  var boxes: RecordBuffer<Box> = RecordBuffer()
  var sprites: RecordBuffer<SpriteQuad> = RecordBuffer()
  var spriteSheets: RecordBuffer<SpriteSheet> = RecordBuffer()
  var yuvSamplers: RecordBuffer<YUVSampler> = RecordBuffer()
  var filterRows: RecordBuffer<SIMD4<Float>> = RecordBuffer()

  /// What occlusion leaves of a piece.
  var parts: [PixelRect] = []
  /// The target's pixels, in the coordinates of the pass.
  private(set) var frame: PixelRect = .empty
  private var clearArea = PixelRect.empty

  init(textures: TextureTable, grid: TileGrid) {
    self.textures = textures
    self.grid = grid
  }

  /// Valid until more is recorded.
  var records: Records {
    Records(
      fills: fills.start, edges: edges.start, boundaries: boundaries.start, cuts: cuts.start,
      gradientSteps: gradientSteps.start, blurWeights: blurWeights.start, boxes: boxes.start, sprites: sprites.start,
      spriteSheets: spriteSheets.start, yuvSamplers: yuvSamplers.start, filterRows: filterRows.start)
  }

  @inline(__always) var isFull: Bool { grid.isFull || fills.count >= Self.mostFills }

  /// Where there is no room for more, `drawPart` must draw what has been recorded so far. If it cannot, the rest of the
  /// pass is left out.
  func record(_ pass: Pass, drawPart: () -> Bool) {
    frame = pass.target.frame
    clearArea = pass.clearArea.intersection(frame)
    removeAll()
    let area = pass.area.intersection(clearArea)
    let primitives = pass.list.primitives
    let clips = pass.list.clips
    for visible in pass.visibility.primitives {
      if isFull, !makeRoom(drawPart) { return }
      let clip = Int(primitives[visible.index].clip)
      let bounds = visible.bounds.intersection(area)
      if !primitives[visible.index].sprites.isEmpty {
        pass.visibility.occlusion.begin(visible)
        guard addSprites(of: primitives[visible.index], clip: clips[clip], within: bounds, in: pass, drawPart) else {
          return
        }
      } else if !addBox(primitives[visible.index], clip: clips[clip], within: bounds) {
        pass.visibility.occlusion.begin(visible)
        addFill(primitives[visible.index], clip: clips[clip], within: bounds, in: pass)
      }
    }
  }

  /// False if the part could not be drawn.
  func makeRoom(_ drawPart: () -> Bool) -> Bool {
    guard drawPart() else { return false }
    removeAll()
    return true
  }

  /// Records any primitive but sprites.
  func addFill(_ primitive: borrowing Primitive, clip: borrowing Clip, within bounds: PixelRect, in pass: Pass) {
    guard !bounds.isEmpty, let fromTarget = primitive.toTarget.inverse else { return }
    var placed = PlacedPrimitive(
      toTarget: primitive.toTarget, fromTarget: fromTarget, region: primitive.region, shape: primitive.shape,
      clipShape: clip.shape(touching: primitive), bounds: bounds)
    var share: Float = 1
    if let shape = placed.shape {
      placed.scale = primitive.toTarget.edgeScale(at: shape.rect.center)
      if primitive.toTarget.isAffine { share = placed.shape?.widen(toOnePixelAt: placed.scale) ?? 1 }
    }
    guard var fill = makeFill(of: primitive, fadedBy: share, placed: &placed, in: pass.list) else { return }
    if primitive.coverage >= 0 { fill.coverage = pass.list.coverages[Int(primitive.coverage)].records(in: frame) }
    if clip.cut < 0, primitive.toTarget.isAxisAligned {
      addAxisAligned(fill, placed: placed, occludedBy: pass.visibility)
    } else {
      addRotated(fill, placed: placed, cut: clip.cut, in: pass)
    }
  }

  /// `rect` is in the coordinates of the pass.
  @inline(__always) func add(
    _ kind: Piece.Kind, _ rect: PixelRect, index: Int32, coverage: UInt16 = .max, cost: PixelCost
  ) {
    grid.add(Piece(kind, Block(inTarget(rect)), index: index, coverage: coverage), cost: cost)
  }

  /// Visits the parts of `rect` that no opaque primitive hides.
  @inline(__always) func forEachVisiblePart(of rect: PixelRect, by visibility: Visibility, _ visit: (PixelRect) -> Void)
  {
    guard !rect.isEmpty else { return }
    parts.removeAll(keepingCapacity: true)
    visibility.occlusion.carve(rect, into: &parts)
    for index in parts.indices { visit(parts[index]) }
  }

  /// From a function of the pass's (x, y, 1) to one of the target's columns and rows.
  @inline(__always) func ofPixels(_ function: SIMD3<Double>) -> SIMD3<Double> {
    SIMD3(function.x, function.y, function.dot(SIMD3(Double(frame.minX) + 0.5, Double(frame.minY) + 0.5, 1)))
  }

  @inline(__always) func linear(_ function: SIMD3<Double>) -> Linear { Linear(ofPixels(function)) }

  /// From the coordinates of the pass to the target's pixels.
  @inline(__always) func inTarget(_ rect: PixelRect) -> PixelRect {
    PixelRect(
      minX: rect.minX &- frame.minX, minY: rect.minY &- frame.minY, maxX: rect.maxX &- frame.minX,
      maxY: rect.maxY &- frame.minY)
  }

  private func removeAll() {
    grid.begin(inTarget(clearArea))
    fills.resize(to: 0)
    edges.resize(to: 0)
    boundaries.resize(to: 0)
    cuts.resize(to: 0)
    gradientSteps.resize(to: 0)
    blurWeights.resize(to: 0)
    boxes.resize(to: 0)
    sprites.resize(to: 0)
    spriteSheets.resize(to: 0)
    yuvSamplers.resize(to: 0)
    filterRows.resize(to: 0)
  }
}

/// Where a primitive lies in its pass.
struct PlacedPrimitive {
  let toTarget: Projection
  let fromTarget: Projection
  let region: Rect
  /// At least a pixel thick.
  var shape: RoundedRect?
  /// Pixels per unit, at the centre of the shape.
  var scale: Point = Point(1, 1)
  /// Nil if it leaves the primitive whole.
  let clipShape: Clip.Shape?
  /// The pixels that it may touch.
  var bounds: PixelRect
}

extension Clip {
  /// Nil if there is none, or if it leaves the primitive whole.
  @inline(__always) func shape(touching primitive: borrowing Primitive) -> Shape? {
    guard let shape, !shape.surrounds((primitive.toTarget * shape.fromTarget).bounds(of: primitive.extent)) else {
      return nil
    }
    return shape
  }
}

extension Linear {
  @inline(__always) init(_ function: SIMD3<Double>) {
    self.init(perColumn: Float(function.x), perRow: Float(function.y), atOrigin: Float(function.z))
  }
}
