import Geometry
import Wire

/// One path of a shape layer, as the modifiers so far have left it.
final class PathSlot {
  private static let mostModifiers: Int = 32

  /// Before the last trim.
  private(set) var path: Signal<Path>
  /// A stroke can show a trim by itself, which costs far less than a path for each frame.
  private(set) var trim: Signal<TrimSpan>?
  private var trimmed: Signal<Path>?
  private var modifierCount: Int = 0

  init(_ path: Signal<Path>) { self.path = path }

  func copy() -> PathSlot {
    let copy = PathSlot(path)
    copy.trim = trim
    copy.trimmed = trimmed
    copy.modifierCount = modifierCount
    return copy
  }

  func trimmedPath(_ budget: ImportBudget) -> Signal<Path> {
    guard let trim else { return path }
    let result =
      trimmed
      ?? Signal(from: [path, trim], budget) { [path] frame in
        var part = Path()
        if budget.spend(path[frame].segments.count * Trim.stepsPerSegment) {
          path[frame].trim(to: trim[frame].range, into: &part)
        }
        return part
      }
    trimmed = result
    return result
  }

  func replace(in scope: Scope, with modify: (Signal<Path>) -> Signal<Path>) throws {
    modifierCount += 1
    guard modifierCount <= Self.mostModifiers else {
      throw LottieError("a path in its layer \(scope.layerName.quoted) has more than \(Self.mostModifiers) modifiers")
    }
    try scope.budget.check()
    path = modify(trimmedPath(scope.budget))
    trim = nil
    trimmed = nil
  }

  /// Call `replace` first, which carries out the trim before this one.
  func setTrim(_ span: Signal<TrimSpan>) { trim = span.constant?.range.isWhole == true ? nil : span }
}

/// A path as a paint outside its group sees it.
struct PlacedPath {
  let slot: PathSlot
  /// Those of the groups between them, innermost first.
  var matrices: [Signal<Projection>] = []
}
