import Geometry
import Layers
import Motion

/// A value for one key path, or its keyframes.
struct Setting {
  let path: PropertyPath
  var values: [Value]
  var times: [Double] = []
  var curves: [TimingFunction] = []

  /// Empty for the default of a path that has the same one on all layers.
  static func constant(_ path: PropertyPath, _ value: Value) -> [Setting] {
    let isDefault = path.property != .anchorPoint && value == path.defaultValue(on: .shape)
    return isDefault || (path.property == .anchorPoint && value == .vector(.zero))
      ? [] : [Setting(path: path, values: [value])]
  }

  static func constant(_ property: Property, _ value: Value) -> [Setting] { constant(.whole(property), value) }
  static func constant(_ property: Property, number: Double) -> [Setting] {
    constant(property, .vector(SIMD4(number, 0, 0, 0)))
  }

  static func constant<Choice: CaseIterable & Equatable>(_ property: Property, choice: Choice) -> [Setting]
  where Choice.AllCases == [Choice] {
    constant(property, number: Double(Choice.allCases.prefix { $0 != choice }.count))
  }
}

/// A layer that is being put together. Its settings are kept by their purpose, so that a layer that only places or
/// fades another can be merged into it.
struct Draft {
  /// A scene file may nest 128 deep, and the printed composition has layers of its own around these.
  private static let deepest: Int = 120

  var type: LayerType = .layer
  var name: String?
  /// Of the bounds, if they matter.
  var size: Size?
  /// An `anchorPoint` is in points here.
  var placement: [Setting] = []
  var opacity: [Setting] = []
  var visibility: [Setting] = []
  var appearance: [Setting] = []
  var sublayers: [Draft] = []
  /// It has one entry or none.
  var mask: [Draft] = []

  /// One layer that shows all of `drafts`, which are listed from back to front.
  init(holding drafts: [Draft]) { sublayers = drafts }

  init(_ type: LayerType, size: Size? = nil, _ appearance: [Setting]) {
    self.type = type
    self.size = size
    self.appearance = appearance
  }

  func layer(depth: Int = 0, _ budget: ImportBudget) throws -> Composition.Layer {
    guard depth < Self.deepest else {
      throw LottieError("its layers and their parents nest more than \(Self.deepest) deep")
    }
    try budget.addLayer()
    var layer = Composition.Layer(LayerValues(type))
    layer.name = name
    // An anchor point counts in the size of the bounds, so a layer that has none gets a unit square.
    let hasAnchor = placement.contains { $0.path.property == .anchorPoint }
    let unit = size ?? Size(1, 1)
    if size != nil || hasAnchor {
      layer.values[.whole(.bounds)] = .vector(SIMD4(Rect(size: unit)))
      layer.values[.whole(.anchorPoint)] = .vector(.zero)
    }
    for var setting in placement + opacity + visibility + appearance {
      if setting.path.property == .anchorPoint {
        setting.values = setting.values.map { .vector($0.vector / SIMD4(unit.width, unit.height, 1, 1)) }
      }
      layer.values[setting.path] =
        setting.path.form == .object ? setting.values[0] : setting.path.clamping(setting.values[0])
      guard setting.values.count > 1 else { continue }
      try budget.reserve(setting.values.count * MemoryLayout<Double>.size)
      layer.tracks.append(
        Composition.Track(path: setting.path, values: setting.values, times: setting.times, curves: setting.curves))
    }
    layer.sublayers = try sublayers.map { try $0.layer(depth: depth + 1, budget) }
    layer.mask = try mask.map { try $0.layer(depth: depth + 1, budget) }
    return layer
  }
}

// Each of these adds a layer around the drafts only if it has to. Nothing stays nothing.
extension [Draft] {
  func placed(by placement: [Setting]) -> [Draft] { setting(\.placement, to: placement) }
  func faded(by opacity: [Setting]) -> [Draft] {
    opacity.first?.values == [.vector(.zero)] ? [] : setting(\.opacity, to: opacity)
  }
  func shown(by visibility: [Setting]) -> [Draft] { setting(\.visibility, to: visibility) }

  func blended(by mode: BlendMode) -> [Draft] {
    guard mode != .normal else { return self }
    return changing { $0.appearance += Setting.constant(.blendMode, choice: mode) }
  }

  /// The mask has the same coordinates as the drafts.
  func masked(by mask: [Draft], mode: MaskMode) -> [Draft] {
    guard !mask.isEmpty else { return mode == .alpha || mode == .luminance ? [] : self }
    let isFree: (Draft) -> Bool = { $0.mask.isEmpty && $0.placement.isEmpty }
    return changing(if: isFree) { draft in
      draft.mask = mask.count == 1 ? mask : [Draft(holding: mask)]
      draft.appearance += Setting.constant(.maskMode, choice: mode)
    }
  }

  func named(_ name: String?) -> [Draft] {
    guard count == 1, let name else { return self }
    return changing { $0.name = name }
  }

  private func setting(_ purpose: WritableKeyPath<Draft, [Setting]>, to settings: [Setting]) -> [Draft] {
    let isFree: (Draft) -> Bool = { $0[keyPath: purpose].isEmpty }
    return settings.isEmpty ? self : changing(if: isFree) { $0[keyPath: purpose] = settings }
  }

  private func changing(if isFree: (Draft) -> Bool = { _ in true }, _ change: (inout Draft) -> Void) -> [Draft] {
    guard let first else { return [] }
    var draft = count == 1 && isFree(first) ? first : Draft(holding: self)
    change(&draft)
    return [draft]
  }
}
