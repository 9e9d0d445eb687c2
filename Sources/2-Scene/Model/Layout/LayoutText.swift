import Geometry
import Layers
import Layout
import Typography
import Wire

/// A text as it is in unlimited room. Only its size is kept, since the layer may show another layout of it.
final class NaturalText {
  let spec: TextSpec
  let metrics: Metrics

  init(spec: TextSpec, metrics: Metrics) {
    self.spec = spec
    self.metrics = metrics
  }
}

/// Measures and lays out the texts of the layers that layout sizes. A nil result is still being made.
struct LayoutText {
  let edit: Edit

  func content(of layer: ModelLayer) throws -> Content? {
    let values = layer.state.specified
    let spec = TextSpec(values, isRightToLeft: layer.state.layout.isRightToLeft).fitted(toWidth: nil, height: nil)
    var natural = layer.state.layout.naturalText
    if natural?.spec != spec || edit.ignoresOldLayouts {
      guard let metrics = spec.runs.isEmpty ? Metrics(size: .zero) : try metrics(of: spec, in: layer) else {
        return nil
      }
      natural = NaturalText(spec: spec, metrics: metrics)
      edit.changeLayout(of: layer) { $0.naturalText = natural }
    }
    let alignment: VerticalAlignment = values.choice(.verticalAlignment)
    return natural.map { .text(natural: $0.metrics, adapts: spec.adaptsToWidth, topShare: alignment.topShare) }
  }

  func metrics(of layer: ModelLayer, width: Double) throws -> Metrics? {
    guard let natural = layer.state.layout.naturalText, !natural.spec.runs.isEmpty else { return Metrics(size: .zero) }
    return try metrics(of: natural.spec.fitted(toWidth: width, height: nil), in: layer)
  }

  /// The text as a layer of `size` shows it. A limit that makes no difference is left out, so that a layout that was made
  /// to be measured can be shown too, and a resize within the same lines needs no new one.
  func layout(of layer: ModelLayer, size: Size, isHeightKnown: Bool) throws -> Value? {
    guard let natural = layer.state.layout.naturalText, !natural.spec.runs.isEmpty else { return Value.none }
    let room = layer.state.specified.insets(.padding).applied(to: Rect(size: size))
    let width = natural.metrics.size.width > room.width + Solver.tolerance ? room.width : nil
    var spec = natural.spec.fitted(toWidth: width, height: nil)
    if spec.adaptsToHeight {
      let limited = spec.fitted(toWidth: room.width, height: room.height)
      if let shown = current(limited, in: layer) { return .layout(shown) }
      guard let height = try metrics(of: spec, in: layer)?.size.height, isHeightKnown else { return nil }
      if height > room.height + Solver.tolerance { spec = limited }
    }
    return try edit.typeset(spec, replacing: layer.state.resolved[object: .textLayout].layout).map(Value.layout)
  }

  private func current(_ spec: TextSpec, in layer: ModelLayer) -> TypesetText? {
    layer.state.resolved[object: .textLayout].layout.flatMap { $0.spec == spec && !edit.ignoresOldLayouts ? $0 : nil }
  }

  private func metrics(of spec: TextSpec, in layer: ModelLayer) throws -> Metrics? {
    try (current(spec, in: layer)?.content ?? edit.layOut(spec)).map { Metrics(size: $0.size, baseline: $0.baseline) }
  }
}

extension Edit {
  /// Nil while it is being made, for which the edit then waits.
  func layOut(_ spec: TextSpec) throws -> (any PreparedContent)? {
    let layout = try at(.key("string")) { try content.layout(spec) }
    if layout == nil { isWaiting = true }
    return layout
  }

  /// The same, as a layer holds it.
  func typeset(_ spec: TextSpec, replacing old: TypesetText?) throws -> TypesetText? {
    if old?.spec == spec, !ignoresOldLayouts { return old }
    return try layOut(spec).map { TypesetText(spec: spec, content: $0, fonts: model.fonts.uses(by: spec)) }
  }
}
