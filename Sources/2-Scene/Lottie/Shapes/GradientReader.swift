import Geometry
import Glibc
import Layers
import Motion
import Wire

/// Reads the gradient of a fill or a stroke.
struct GradientReader {
  private struct Stop: Equatable {
    var location: Double
    var color: SIMD4<Double>
  }

  private static let radialType: Int = 2
  /// Of colour, and as many of opacity.
  private static let mostStops: Int = 60
  private static let numbersPerColor: Int = 4
  private static let numbersPerOpacity: Int = 2

  let scope: Scope

  func settings(_ json: JSON, for gradient: GradientProperties) throws -> [Setting] {
    let colorCount = max(json["g"]?.integer("p") ?? 0, 0)
    let stops = scope.numbers(json["g"]?["k"]).map { [budget = scope.budget] numbers in
      budget.spend(numbers.count) ? Self.stops(from: numbers, colorCount: colorCount) : []
    }
    let start = scope.point(json["s"])
    var end = scope.point(json["e"])
    var settings: [Setting] = []
    if json.integer("t") == Self.radialType {
      settings += Setting.constant(gradient.type, choice: GradientType.radial)
      settings += try focus(of: json, from: start, to: end, at: .whole(gradient.focalOffset))
      // The end point of a radial gradient is the corner of the box around it.
      end = Signal(from: [start, end], scope.budget) { [end] in start[$0] + Point(1, 1) * (end[$0] - start[$0]).length }
    }
    settings += try scope.fitter.settings(
      .whole(gradient.colors), stops.map { $0.map(\.color) }, tolerance: Tolerance.level)
    let locations = stops.map { $0.map { SIMD4($0.location, 0, 0, 0) } }
    settings += try scope.fitter.settings(.whole(gradient.locations), locations, tolerance: Tolerance.level)
    return try settings + scope.settings(.whole(gradient.startPoint), start)
      + scope.settings(.whole(gradient.endPoint), end)
  }

  /// The highlight is a percentage of the radius, at an angle from the line to the end point.
  private func focus(of json: JSON, from start: Signal<Point>, to end: Signal<Point>, at path: PropertyPath) throws
    -> [Setting]
  {
    let (highlight, degrees) = (scope.number(json["h"]), scope.number(json["a"]))
    guard highlight.constant != 0 else { return [] }
    let offset = Signal(from: [start, end, highlight, degrees], scope.budget) { frame in
      let ray = end[frame] - start[frame]
      let angle = atan2(ray.y, ray.x) + degrees[frame] * .pi / 180
      return SIMD4(cos(angle), sin(angle), 0, 0) * highlight[frame] / 100
    }
    return try scope.fitter.settings(path, offset, tolerance: Tolerance.level)
  }

  /// The numbers are the colour stops, and then any stops of opacity, which have locations of their own.
  private static func stops(from numbers: [Double], colorCount: Int) -> [Stop] {
    let split = min(colorCount, numbers.count / numbersPerColor) * numbersPerColor
    let colors = stride(from: 0, to: split, by: numbersPerColor).prefix(mostStops).map {
      Stop(location: numbers[$0].clamped(0, 1), color: Array(numbers[$0 + 1..<$0 + numbersPerColor]).color)
    }
    let opacities = stride(from: split, to: numbers.count - 1, by: numbersPerOpacity).prefix(mostStops).map {
      Stop(location: numbers[$0].clamped(0, 1), color: SIMD4(1, 1, 1, numbers[$0 + 1].clamped(0, 1)))
    }
    guard !colors.isEmpty, opacities.contains(where: { $0.color.w < 1 }) else { return colors }
    let all =
      colors.map { Stop(location: $0.location, color: $0.color * color(of: opacities, at: $0.location)) }
      + opacities.map { Stop(location: $0.location, color: $0.color * color(of: colors, at: $0.location)) }
    return all.sorted { $0.location < $1.location }.reduce(into: []) { stops, stop in
      guard let last = stops.last else { return stops.append(stop) }
      // Lottie mixes colour and opacity separately, and a layer mixes them premultiplied. A stop between hides that.
      if last.color.w != stop.color.w, last.color.xyz != stop.color.xyz {
        stops.append(Stop(location: (last.location + stop.location) / 2, color: (last.color + stop.color) / 2))
      }
      if stop != last { stops.append(stop) }
    }
  }

  private static func color(of stops: [Stop], at location: Double) -> SIMD4<Double> {
    let index = lastIndex(below: stops.count) { stops[$0].location <= location }
    let (before, after) = (stops[index], stops[min(index + 1, stops.count - 1)])
    let share = ((location - before.location) / (after.location - before.location)).clamped(0, 1)
    return before.color + (after.color - before.color) * share
  }
}
