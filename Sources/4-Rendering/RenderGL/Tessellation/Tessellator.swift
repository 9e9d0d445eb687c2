import Compositor
import Geometry

/// Turns primitives into batched quads, each with the cheapest shader that draws it right.
final class Tessellator {
  /// Up to so many pixels, one quad with a distance shader is cheaper than more triangles without one.
  static let smallArea: Double = 4096
  /// From so many pixels on, doing without blending is worth a draw call.
  static let largeArea: Int = 32768
  /// After so many primitives or sprites it asks whether the batcher is full.
  static let checkInterval: Int = 256

  let list: DisplayList
  let visibility: Visibility
  let batcher: Batcher
  var parts: [PixelRect] = []

  /// The current primitive, and what is worked out once for it.
  var primitive: Primitive = Primitive(toTarget: .identity, paint: Paint(color: .zero), clip: 0)
  /// Its place in `visibility.primitives`.
  private(set) var position: Int = 0
  private(set) var paintKey: BatchKey = BatchKey(Paint(color: .zero), blending: .normal)
  /// Of a linear paint and of a tinted one, and else zero.
  private(set) var slope: SIMD4<Float> = .zero
  private(set) var keep: Float = 0
  private(set) var clip: Clip = Clip(box: .empty, visible: .empty)
  /// From the primitive's coordinates to those of the clip's shape, if that can touch it.
  private(set) var toClip: Projection?
  var softCuts: InlineArray<4, SIMD3<Double>> = InlineArray(repeating: .zero)
  var hasSoftCuts: Bool = false

  init(list: DisplayList, visibility: Visibility, batcher: Batcher) {
    self.list = list
    self.visibility = visibility
    self.batcher = batcher
  }

  /// Batches the visible primitives of a pass. `drawPart` must draw the batches so far, if there is no room for more.
  func run(in area: PixelRect, drawPart: () -> Void) {
    batcher.begin(area: area)
    for position in visibility.primitives.indices {
      if position > 0, position.isMultiple(of: Self.checkInterval) { makeRoom(drawPart) }
      let visible = visibility.primitives[position]
      self.position = position
      primitive = list.primitives[visible.index]
      paintKey = BatchKey(primitive.paint, blending: primitive.blending)
      if primitive.paint.filter >= 0 { paintKey.addFilter(primitive.paint.filter, of: list) }
      readPaintFactors()
      clip = list.clips[Int(primitive.clip)]
      clip.visible = clip.box.intersection(area)
      visibility.occlusion.begin(visible)
      if primitive.sprites.isEmpty { addPrimitive(bounds: visible.bounds) } else { addSprites(drawPart) }
    }
  }

  /// Returns whether the batches so far were drawn, and so are gone.
  @discardableResult func makeRoom(_ drawPart: () -> Void) -> Bool {
    guard batcher.isFull else { return false }
    drawPart()
    batcher.beginNextPart()
    return true
  }

  func addPrimitive(bounds: PixelRect) {
    toClip = nil
    hasSoftCuts = false
    if let shape = clip.shape {
      let map = primitive.toTarget * shape.fromTarget
      if !shape.surrounds(map.bounds(of: primitive.extent)) { toClip = map }
    }
    if clip.cut < 0, primitive.toTarget.isAxisAligned {
      addAxisAligned()
    } else {
      visibility.occlusion.noteUncarved(bounds)
      addRotated(bounds: bounds)
    }
    batcher.endPrimitive()
  }

  /// Makes the current primitive fainter.
  func fade(by share: Float) {
    primitive.paint.multiply(by: SIMD4(repeating: share))
    readPaintFactors()
  }

  @inline(__always) private func readPaintFactors() {
    slope = if case .linear(let slope) = primitive.paint.kind { slope } else { .zero }
    keep = if case .tinted(_, _, let keep) = primitive.paint.kind { keep } else { 0 }
  }

  /// The state for a piece of the current primitive that needs `extra` beside its paint.
  @inline(__always) func key(adding extra: Features) -> BatchKey {
    var key = paintKey
    key.features.formUnion(extra)
    if extra.contains(.clip), clip.shape?.outline.isContinuous == true { key.features.insert(.continuous) }
    return key
  }

  /// Whether a piece that needs `extra` beside its paint, and that its shape covers whole, hides what is behind it.
  func isOpaque(adding extra: Features) -> Bool {
    extra.isEmpty && primitive.paint.isOpaque && primitive.blending == .normal
  }

  /// The cheaper state for such a piece.
  func opaque(_ blended: BatchKey) -> BatchKey {
    var key = blended
    key.blending = .replace
    if key.features == .texture, primitive.paint.color == .one { key.features.insert(.verbatim) }
    return key
  }
}
