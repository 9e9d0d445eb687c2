import Geometry

/// What the renderer remembers of one output: what has changed, and what its older buffers lack.
public final class Canvas {
  private static let oldestBuffer = 4

  private(set) var viewport: Viewport = Viewport(width: 0, height: 0)
  /// Changed since the last frame.
  var pending: Region = Region()
  /// Drawn without a raster that the workers have yet to deliver.
  var incomplete: Region = Region()
  /// The count of deliveries before `incomplete` was drawn.
  var deliveries: Int = 0
  var screenSerial: Int?
  /// Areas that can only be drawn whole, because a backdrop blur reads them.
  var indivisible: [PixelRect] = []
  /// What the frame in progress draws.
  private(set) var repaint: Region = Region()
  /// What each of the last frames changed, as a ring.
  private var history = (0..<oldestBuffer).map { _ in Region() }
  private var frames = 0
  private var validFrames = 0

  public init() {}

  /// What the last frame changed, in panel pixels.
  public var damage: [PixelRect] { history[frames % Self.oldestBuffer].rects }

  /// Has the next frame drawn whole.
  public func invalidate() {
    pending.add(viewport.pixels)
    validFrames = 0
  }

  func show(_ new: Viewport) {
    guard new != viewport else { return }
    viewport = new
    pending.removeAll()
    incomplete.removeAll()
    invalidate()
  }

  /// Works out `repaint` for a buffer of that age, and files the pending damage as this frame's.
  func beginFrame(age: Int) {
    close(&pending)
    repaint.removeAll()
    repaint.add(pending)
    if (1...Self.oldestBuffer).contains(age), age <= validFrames {
      for back in 0..<age - 1 { repaint.add(history[(frames - back) % Self.oldestBuffer]) }
      close(&repaint)
      // A whole buffer is cleared far more cheaply than most of one, and a tiling GPU then need not load it.
      if 3 * repaint.area > 2 * viewport.pixels.area { repaint.add(viewport.pixels) }
    } else {
      repaint.add(viewport.pixels)
    }
    (frames, validFrames) = (frames + 1, validFrames + 1)
    swap(&history[frames % Self.oldestBuffer], &pending)
    pending.removeAll()
  }

  private func close(_ region: inout Region) {
    while let area = indivisible.first(where: { region.intersects($0) && !region.contains($0) }) { region.add(area) }
  }
}
