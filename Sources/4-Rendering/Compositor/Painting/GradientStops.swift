import Geometry
import Layers

/// The stops of a gradient as shown.
struct GradientStops {
  private let colors: Blend
  private let locations: Blend
  /// The colours, unless they are being mixed.
  private let settledColors: [SIMD4<Double>]?
  private let hasLocations: Bool
  let count: Int

  @inline(__always) init(_ values: LayerValues, _ gradient: GradientProperties = .layer) {
    colors = values[blend: gradient.colors]
    locations = values[blend: gradient.locations]
    settledColors = colors.fraction == 1 ? colors.to.list : nil
    hasLocations = locations.stopCount > 0
    count = colors.stopCount
  }

  var isOpaque: Bool { count > 0 && (0..<count).allSatisfy { color($0).w >= 1 } }

  /// Premultiplied.
  func color(_ index: Int) -> SIMD4<Float> {
    Color(settledColors?[index] ?? colors.entry(index, of: count)).clamped.premultiplied
  }

  func location(_ index: Int) -> Double {
    let even = Double(index) / Double(max(count - 1, 1))
    guard hasLocations else { return even }
    let given = locations.entry(index, of: count).x
    if locations.from.list.isEmpty { return even.mixed(with: given, by: locations.fraction) }
    return locations.to.list.isEmpty ? given.mixed(with: even, by: locations.fraction) : given
  }
}

extension Blend {
  var stopCount: Int { max(fraction == 1 ? 0 : from.list.count, fraction == 0 ? 0 : to.list.count) }
}
