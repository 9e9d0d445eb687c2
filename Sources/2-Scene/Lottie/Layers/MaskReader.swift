import Geometry
import Layers
import Wire

/// Combines a layer's masks into one mask layer.
struct MaskReader {
  /// The part of the plane that some drafts cover, or all the rest.
  private struct Area {
    var drafts: [Draft]
    var isInverted: Bool

    var inverse: Area { Area(drafts: drafts, isInverted: !isInverted) }
    var mode: MaskMode { isInverted ? .invertedAlpha : .alpha }

    func intersection(_ other: Area) -> Area {
      guard isInverted else {
        return Area(drafts: drafts.masked(by: other.drafts, mode: other.mode), isInverted: false)
      }
      return other.isInverted ? Area(drafts: drafts + other.drafts, isInverted: true) : other.intersection(self)
    }

    func union(_ other: Area) -> Area { inverse.intersection(other.inverse).inverse }
  }

  /// Each mask but an added one nests the earlier ones a level deeper, and a difference doubles them.
  private static let mostNestingMasks: Int = 64

  let scope: Scope

  func apply(_ masks: [JSON], to content: [Draft]) throws -> [Draft] {
    var shown: Area?
    var nesting = 0
    for mask in masks {
      let mode = mask.text("mode") ?? "a"
      guard mode != "n" else { continue }
      let area = try area(of: mask)
      let removes = ["s", "i", "d"].contains(mode)
      let earlier = shown ?? Area(drafts: [], isInverted: removes)
      if area.isInverted || earlier.isInverted != (mode == "s") || mode == "f" || mode == "i" { nesting += 1 }
      guard nesting <= Self.mostNestingMasks else {
        throw LottieError("its layer \(scope.layerName.quoted) has too many masks")
      }
      shown =
        switch mode {
        case "s": earlier.intersection(area.inverse)
        case "i", "d": earlier.intersection(area)
        case "f": earlier.intersection(area.inverse).union(area.intersection(earlier.inverse))
        default: earlier.union(area)
        }
      scope.budget.spend(shown?.drafts.count ?? 0)
    }
    return shown.map { content.masked(by: $0.drafts, mode: $0.mode) } ?? content
  }

  private func area(of mask: JSON) throws -> Area {
    if let feather = scope.numbers(mask["f"]).constant, feather.contains(where: { $0 != 0 }) {
      scope.warn("the feather of a mask")
    }
    let path = try scope.settings(path: scope.bezier(mask["pt"], isClosed: mask["cl"]?.bool))
    let expansion = scope.number(mask["x"])
    var shape = [Draft(.shape, path)]
    shape += try border(along: path, width: expansion.map { max($0, 0) })
    shape = try shape.masked(by: border(along: path, width: expansion.map { max(-$0, 0) }), mode: .invertedAlpha)
    let opacity = try scope.settings(opacity: scope.opacity(mask["o"]))
    guard mask.flag("inv"), !opacity.isEmpty else {
      return Area(drafts: shape.faded(by: opacity), isInverted: mask.flag("inv"))
    }
    // The opacity is that of what lies outside the path.
    let plane = Rect(size: .zero).outset(by: JSON.largestLottieNumber / 100)
    let outside = [Draft(.shape, Setting.constant(.path, Path(rect: plane).value))].masked(
      by: shape, mode: .invertedAlpha)
    return Area(drafts: outside.faded(by: opacity), isInverted: false)
  }

  /// What lies within `width` of the path, to either side.
  private func border(along path: [Setting], width: Signal<Double>) throws -> [Draft] {
    guard width.constant != 0 else { return [] }
    var settings = try path + scope.settings(.whole(.lineWidth), width.map { 2 * $0 }, tolerance: Tolerance.length)
    settings += Setting.constant(.fillColor, .vector(.zero))
    settings += Setting.constant(.strokeColor, .vector(SIMD4(Color.black)))
    settings += Setting.constant(.lineJoin, choice: LineJoin.round)
    return [Draft(.shape, settings)]
  }
}
