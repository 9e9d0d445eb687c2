import Geometry
import Synchronization

/// What a `Solver` needs from the owner of the boxes.
public protocol SolverDelegate: AnyObject {
  /// Lays out a text that adapts, in less than its natural width.
  func measureText(of box: Box, width: Double) throws -> Metrics
  /// Called for each box that has changed or moved, parents first. Without `hasNewInside` it has only moved.
  func didPlace(_ box: Box, hasNewInside: Bool) throws
  /// Counts the boxes that are gone over. It may throw to end a layout that takes too long.
  func spend(visits: Int) throws
}

/// Lays out trees of boxes as CSS flexbox and grid do. One is good for one set of changes, which it can take back.
///
/// Widths are settled first and heights second, as in a browser. After `update` has changed some boxes, call
/// `revalidate` on them from the deepest up, and on the parent of each that returns true. Then place the topmost ones.
public final class Solver {
  /// A box with more answers than this drops them, since most are about sizes that it no longer has.
  private static let mostKeptAnswers: Int = 5
  private static let lastSerial: Atomic<Int> = Atomic(0)

  /// Pixels per point.
  public var pixelScale: Double = 1
  let serial: Int = lastSerial.add(1, ordering: .relaxed).newValue
  unowned let delegate: any SolverDelegate
  private var saved: [(box: Box, state: Box.State)] = []

  public init(delegate: any SolverDelegate) { self.delegate = delegate }

  public func rollBack() {
    for (box, state) in saved { box.state = state }
    saved = []
  }

  /// Also call this when a text has changed but not its natural size.
  public func update(_ box: Box, style: Style, content: Content?) {
    save(box)
    if style != box.style || content?.isImage != box.state.content?.isImage { box.state.hasUnreportedChange = true }
    box.state.style = style
    box.state.content = content
    box.state.needsArranging = true
  }

  /// The children that are in the flow.
  public func update(_ box: Box, children: [Box]) {
    save(box)
    box.state.children = children
    box.state.needsArranging = true
  }

  /// In place of `revalidate`, for a box whose parent is laid out again in any case.
  public func forgetAnswers(of box: Box) {
    save(box)
    box.state.answers = []
    box.state.hasUnreportedChange = false
    box.state.needsArranging = true
  }

  /// Answers the parent's questions again. Returns whether the parent has to be laid out again.
  public func revalidate(_ box: Box, in parent: Box) throws -> Bool {
    save(box)
    let old = box.state.answers
    let hasChanged = box.state.hasUnreportedChange
    forgetAnswers(of: box)
    if hasChanged { return true }
    guard try old.contains(where: { try answer($0.question, of: box) != $0.value }) else { return false }
    let dependence = old.first { $0.question == .widthDependsOnHeight }
    if let dependence, try answer(.widthDependsOnHeight, of: box) != dependence.value { return true }
    return try !realign(box, in: parent)
  }

  /// A child of a column that has changed only in width, as a label does, moves none of its siblings. Gives it its new
  /// place, and returns false if more has changed, or if the column's own answers may depend on that width.
  private func realign(_ box: Box, in column: Box) throws -> Bool {
    guard column.style.flow == .column, !column.style.wraps, !column.state.hasUnreportedChange,
      !(column.style.scrolls && column.style.isRightToLeft), !box.style.hasPercentageOfHeight,
      let outer = column.placement, let old = box.placement,
      column.state.answers.allSatisfy({
        [.contentHeight(width: outer.size.width), .widthDependsOnHeight].contains($0.question)
      })
    else { return false }
    let size = outer.size
    let room = Room(
      in: column.style, width: size.width, height: size.height, isHeightDefinite: outer.slot.isHeightDefinite)
    guard
      let slot = try FlexLayout(column, solver: self).slot(of: box, replacing: old.slot, in: room, width: size.width)
    else { return false }
    box.state.placement?.slot = slot
    return true
  }

  func answer(_ question: Box.Question, of box: Box) throws -> Double {
    for answer in box.state.answers where answer.question == question { return answer.value }
    save(box)
    let value =
      switch question {
      case .minContentWidth(let height): try contentWidth(of: box, .minContent, height: height)
      case .maxContentWidth(let height): try contentWidth(of: box, .maxContent, height: height)
      case .widthDependsOnHeight: try widthDependsOnHeight(box) ? 1.0 : 0
      case .contentHeight(let width): try contentHeight(of: box, width: width)
      case .baseline(let size, let isHeightDefinite): try baseline(of: box, size, isHeightDefinite: isHeightDefinite)
      }
    box.state.answers.append((question, value))
    return value
  }

  /// Call this before changing a box.
  func save(_ box: Box) {
    guard box.savedBy != serial else { return }
    box.savedBy = serial
    saved.append((box, box.state))
    guard box.state.answers.count > Self.mostKeptAnswers else { return }
    box.state.answers = []
    box.state.hasUnreportedChange = true
  }
}

extension Style {
  fileprivate var hasPercentageOfHeight: Bool {
    [height, basis, minHeight, maxHeight].contains { if case .percent = $0 { true } else { false } }
  }
}

extension Content {
  var isImage: Bool { if case .image = self { true } else { false } }
}
