import Geometry

/// What the renderer remembers of one output: what has changed, and what its older buffers lack.
public final class OutputDamage {
  private static let oldestBuffer = 4
  /// Beyond this share of a buffer, all of it is repainted: clearing it whole is far cheaper, and a tiling GPU then
  /// need not load it.
  private static let mostPartialRepaint = 2.0 / 3

  private(set) var viewport: Viewport = Viewport(width: 0, height: 0)
  /// Changed since the last frame.
  var dirty: Region = Region()
  /// Drawn without a raster that the workers have yet to deliver.
  var incomplete: Region = Region()
  /// The count of deliveries before `incomplete` was drawn.
  var deliveries: Int = 0
  var screenSerial: Int?
  /// By how many halvings large images and shapes are drawn coarser. Nil unless the backend is short of memory.
  var halvings: Int?
  /// Whether offscreen passes are left out, because their surfaces left no memory for content.
  var omitsEffects: Bool = false
  /// Areas that can only be drawn whole, because a backdrop blur reads them.
  var indivisible: [PixelRect] = []
  let overlays: OverlayTracker = OverlayTracker()
  /// What the frame in progress draws.
  private(set) var repaint: Region = Region()
  /// What each of the last frames changed, as a ring.
  private var history = (0..<oldestBuffer).map { _ in Region() }
  private var frames = 0
  private var validFrames = 0

  public init() {}

  /// What the last frame changed, in panel pixels.
  public var lastFrame: [PixelRect] { history[frames % Self.oldestBuffer].rects }

  /// The layers that are on hardware planes.
  public var planeCount: Int { overlays.count }
  public var isDirty: Bool { !dirty.isEmpty }

  /// Has the next frame drawn whole.
  public func invalidate() {
    dirty.add(viewport.pixels)
    validFrames = 0
  }

  func show(_ new: Viewport) {
    guard new != viewport else { return }
    viewport = new
    dirty.removeAll()
    incomplete.removeAll()
    invalidate()
  }

  /// Works out `repaint` for a buffer of that age, and records the dirty region as this frame's damage.
  func beginFrame(age: Int) {
    extendToIndivisibleAreas(&dirty)
    repaint.removeAll()
    repaint.add(dirty)
    if (1...Self.oldestBuffer).contains(age), age <= validFrames {
      for back in 0..<age - 1 { repaint.add(history[(frames - back) % Self.oldestBuffer]) }
      extendToIndivisibleAreas(&repaint)
      if Double(repaint.area) > Self.mostPartialRepaint * Double(viewport.pixels.area) { repaint.add(viewport.pixels) }
    } else {
      repaint.add(viewport.pixels)
    }
    frames += 1
    validFrames += 1
    swap(&history[frames % Self.oldestBuffer], &dirty)
    dirty.removeAll()
  }

  private func extendToIndivisibleAreas(_ region: inout Region) {
    while let area = indivisible.first(where: { region.intersects($0) && !region.contains($0) }) { region.add(area) }
  }
}
