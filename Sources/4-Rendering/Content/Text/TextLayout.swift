import Geometry
import Memory
import Typography
import Wire

/// A text set in lines. Its drawings have their origin at the top left of the block.
public final class TextLayout: Sendable {
  /// What a layout and its drawings take beside their glyphs.
  private static let overheadBytes: Int = 768

  /// Of the block, in whole points.
  public let size: Size
  /// From the top of the block to the baseline of the first line.
  public let baseline: Double
  public let lineCount: Int
  /// White coverage of what is drawn in the layer's `foregroundColor`.
  public let plain: (any Drawing)?
  /// Colour glyphs, and the runs that have a colour of their own.
  public let colored: (any Drawing)?
  /// Only the text of a field has them.
  public let characters: CharacterBoxes?
  /// The share of spare width that goes to the left of the block.
  private let leftShare: Double
  private let reservation: Reservation

  /// Never refuses, although the layout counts towards `memoryBytes`. If a font cannot be opened for now, its glyphs
  /// are left out and `fonts.generation` grows, so that no cache gives this layout again.
  public convenience init(_ spec: TextSpec, fonts: FontLibrary = .shared) {
    let spec = spec.normalized.bounded
    let block = fonts.withTypesetter { TextBlock(spec, typesetter: $0) }.result
    self.init(block, reservation: fonts.budget.charge(Self.bytes(of: block)))
  }

  private init(_ block: TextBlock, reservation: Reservation) {
    size = block.size
    baseline = block.baseline
    lineCount = block.lineCount
    plain = block.plain
    colored = block.colored
    characters = block.characters
    leftShare = block.leftShare
    self.reservation = reservation
  }

  /// Lays the text out, unless the limit `memoryBytes` has no room for that, or no descriptor is left to open a font.
  public static func withinBudget(_ spec: TextSpec) throws(RequestError) -> TextLayout {
    try withinBudget(spec, fonts: .shared)
  }

  static func withinBudget(_ spec: TextSpec, fonts: FontLibrary) throws(RequestError) -> TextLayout {
    let spec = spec.normalized.bounded
    let reservation = try fonts.budget.reserveWorkingMemory(spec.bytesToLayOut, for: "laying out a text")
    let (block, hasAllFonts) = fonts.withTypesetter { TextBlock(spec, typesetter: $0) }
    guard hasAllFonts else {
      throw RequestError(.limitExceeded, "a font cannot be opened, because the daemon has too many open files")
    }
    // The drawings have charged their own memory, so this is refused if they leave too little.
    reservation.charge(total: 0)
    try reservation.resize(to: bytes(of: block), .lasting, for: "a text")
    return TextLayout(block, reservation: reservation)
  }

  private static func bytes(of block: TextBlock) -> Int {
    overheadBytes + (block.characters?.boxes.capacity ?? 0) * MemoryLayout<CharacterBoxes.Box>.stride
  }

  /// The queue for laying out `spec`.
  public static func workload(of spec: TextSpec) -> Workload { spec.workload }

  /// Where the block goes in a layer's bounds, a whole number of points from their corner.
  public func origin(in bounds: Rect, verticalAlignment: VerticalAlignment) -> Point {
    let topShare = verticalAlignment.topShare
    let spare = Point((bounds.width - size.width) * leftShare, (bounds.height - size.height) * topShare)
    return bounds.origin + Point(spare.x.rounded(.down), spare.y.rounded(.down))
  }
}
