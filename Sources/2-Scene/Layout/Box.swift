import Geometry

/// One node of a layout tree. It keeps the answers that it has given, which makes layout linear in the depth of the
/// tree, and lets a change stop at the first box whose answers stay the same.
public final class Box {
  /// What a parent asks about a child. Lengths include the padding, and ignore the child's own size and limits.
  enum Question: Equatable {
    case minContentWidth(height: Double?)
    case maxContentWidth(height: Double?)
    /// 1 or 0. Most widths do not, and are then worked out once for all heights.
    case widthDependsOnHeight
    case contentHeight(width: Double)
    case baseline(Size, isHeightDefinite: Bool)
  }

  /// Where a box has been placed.
  public struct Placement: Equatable, Sendable {
    /// In the parent, with its edges on pixels.
    public var frame: Rect
    /// Before rounding.
    var slot: Arrangement.Slot
    /// From the rounded origin to the exact one. Children add it before they round, so that they share edges with it.
    var residue: Point
    /// How far its origin lies from the corner of a pixel. That is zero unless the origin was given.
    var pixelOffset: Point = .zero

    public var size: Size { slot.size }
  }

  struct State {
    var style: Style = Style()
    var content: Content?
    var children: [Box] = []
    var answers: [(question: Question, value: Double)] = []
    /// Whether the parent may rely on something other than `answers`: an older style, or an answer that was dropped.
    var hasUnreportedChange: Bool = true
    var needsArranging: Bool = true
    var placement: Placement?
    var contentSize: Size = .zero
  }

  /// Tells the owner which of its objects this is.
  public let key: Int
  var state: State = State()
  /// The solver that can restore the state.
  var savedBy: Int

  /// A new box needs no restoring if `solver` is rolled back.
  public init(key: Int, solver: Solver) {
    self.key = key
    savedBy = solver.serial
  }

  public var style: Style { _read { yield state.style } }
  public var childCount: Int { state.children.count }
  public var placement: Placement? { state.placement }
  /// For a box that scrolls: how far its children and its padding reach, on pixels.
  public var contentSize: Size { state.contentSize }
  public var needsArranging: Bool { state.needsArranging }
}
