import Geometry
import Layers
import Wire

/// Turns the fills and strokes of one layer into shape layers.
final class PaintWriter {
  private static let evenOddRule: Int = 2
  private static let defaultMiterLimit: Double = 4

  private let scope: Scope
  /// A fill and a stroke usually draw the same paths. The sources are kept, since their addresses are the key.
  private var outlines: [[ObjectIdentifier]: (outline: Signal<Path>, sources: [any AnySignal])] = [:]

  init(scope: Scope) { self.scope = scope }

  func drafts(painting paths: [PlacedPath], with json: JSON) throws -> [Draft] {
    guard !paths.isEmpty else { return [] }
    let isStroke = json["ty"] == "st" || json["ty"] == "gs"
    let style = try (isStroke ? strokeSettings(json) : fillSettings(json)) + colorSettings(json, isStroke: isStroke)
    var drafts: [Draft] = []
    if isStroke, paths.contains(where: { $0.slot.trim != nil }) {
      for path in paths { drafts += try shape(outline(of: [path], \.path), style + trimSettings(path.slot.trim)) }
    } else {
      drafts = try shape(outline(of: paths) { $0.trimmedPath(scope.budget) }, style)
    }
    return try drafts.faded(by: scope.settings(opacity: scope.opacity(json["o"]))).blended(
      by: scope.blendMode(of: json)
    ).named(json.text("nm"))
  }

  private func shape(_ outline: Signal<Path>, _ style: [Setting]) throws -> [Draft] {
    try scope.budget.reserve(Footprint.object * style.count)
    let path = try scope.settings(path: outline)
    return path.isEmpty ? [] : [Draft(.shape, path + style)]
  }

  private func outline(of paths: [PlacedPath], _ source: (PathSlot) -> Signal<Path>) -> Signal<Path> {
    let parts = paths.map { (path: source($0.slot), matrices: $0.matrices) }
    if parts.count == 1, parts[0].matrices.isEmpty { return parts[0].path }
    let sources: [any AnySignal] = parts.flatMap { [$0.path] + $0.matrices }
    let key = sources.map { ObjectIdentifier($0) }
    if let known = outlines[key] { return known.outline }
    let outline = Signal(from: sources, scope.budget) { [budget = scope.budget] frame in
      var all = Path()
      for (path, matrices) in parts where budget.spend(path[frame].segments.count) {
        all.segments += path[frame].transformed(by: matrices.reduce(.identity) { $0 * $1[frame] }).segments
        guard all.segments.count < ImportBudget.mostSegmentsPerPath || budget.spend(.max) else { break }
      }
      return all
    }
    outlines[key] = (outline, sources)
    return outline
  }

  private func fillSettings(_ json: JSON) -> [Setting] {
    Setting.constant(.fillRule, choice: json.integer("r") == Self.evenOddRule ? FillRule.evenOdd : .nonZero)
  }

  private func strokeSettings(_ json: JSON) throws -> [Setting] {
    var settings = Setting.constant(.fillColor, .vector(.zero))
    settings += try scope.settings(.whole(.lineWidth), scope.number(json["w"], or: 1), tolerance: Tolerance.length)
    settings += Setting.constant(.lineCap, choice: json.lineCap)
    settings += Setting.constant(.lineJoin, choice: json.lineJoin)
    if json.lineJoin == .miter {
      let limit = scope.number(json["ml2"], or: json.number("ml") ?? Self.defaultMiterLimit)
      settings += try scope.settings(.whole(.miterLimit), limit, tolerance: Tolerance.length)
    }
    return try settings + dashSettings(json.list("d").prefix(ValueKind.longestList))
  }

  private func dashSettings(_ entries: ArraySlice<JSON>) throws -> [Setting] {
    let lengths = entries.filter { $0["n"] != "o" }.map { scope.number($0["v"]) }
    guard !lengths.isEmpty else { return [] }
    var pattern = Signal(from: lengths, scope.budget) { frame in lengths.map { SIMD4(max($0[frame], 0), 0, 0, 0) } }
    // A pattern is not mixed between its keyframes.
    pattern = pattern.atEveryFrame(of: scope)
    let phase = scope.number(entries.first { $0["n"] == "o" }?["v"])
    return try scope.fitter.settings(.whole(.lineDashPattern), pattern, tolerance: Tolerance.length)
      + scope.settings(.whole(.lineDashPhase), phase, tolerance: Tolerance.length)
  }

  private func trimSettings(_ trim: Signal<TrimSpan>?) throws -> [Setting] {
    guard let trim else { return [] }
    return try scope.settings(.whole(.strokeStart), trim.map(\.start), tolerance: Tolerance.factor)
      + scope.settings(.whole(.strokeEnd), trim.map(\.end), tolerance: Tolerance.factor)
      + scope.settings(.whole(.strokeOffset), trim.map(\.offset), tolerance: Tolerance.factor)
  }

  private func colorSettings(_ json: JSON, isStroke: Bool) throws -> [Setting] {
    guard json["g"] == nil else {
      return try GradientReader(scope: scope).settings(json, for: isStroke ? .stroke : .fill)
    }
    let color = scope.numbers(json["c"]).map(\.color)
    return try scope.fitter.settings(.whole(isStroke ? .strokeColor : .fillColor), color, tolerance: Tolerance.level)
  }
}

extension JSON {
  var lineCap: LineCap { integer("lc") == 1 ? .butt : integer("lc") == 3 ? .square : .round }
  var lineJoin: LineJoin { integer("lj") == 1 ? .miter : integer("lj") == 3 ? .bevel : .round }
}
