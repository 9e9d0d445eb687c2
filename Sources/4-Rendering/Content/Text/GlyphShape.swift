import Geometry
import Memory

/// The form of a glyph, in ems from its origin. It no longer depends on its font, so any thread can draw it.
final class GlyphShape: Sendable {
  enum Form {
    case outline(Path)
    case image(Bitmap)
  }

  /// A hollow box, for a character that no font has. The inner rectangle winds the other way.
  static let missing: GlyphShape = GlyphShape(
    outline: Path(
      segments: Path(rect: Rect(minX: 0.08, minY: -0.72, maxX: 0.52, maxY: 0)).segments
        + Path(rect: Rect(minX: 0.47, minY: -0.67, maxX: 0.13, maxY: -0.05)).segments),
    budget: MemoryBudget())
  /// For the objects themselves, and for an entry in a cache.
  private static let overheadBytes: Int = 256

  let form: Form
  let bounds: Rect
  /// Caches and layouts share shapes, so each shape is charged by itself.
  private let reservation: Reservation

  var byteCount: Int { reservation.bytes }

  init(outline: Path, budget: MemoryBudget) {
    form = .outline(outline)
    bounds = outline.bounds
    reservation = budget.charge(Self.overheadBytes + outline.segments.capacity * MemoryLayout<Path.Segment>.stride)
  }

  init(image: Bitmap, bounds: Rect, budget: MemoryBudget) {
    form = .image(image)
    self.bounds = bounds
    reservation = budget.charge(Self.overheadBytes + image.byteCount)
  }
}
