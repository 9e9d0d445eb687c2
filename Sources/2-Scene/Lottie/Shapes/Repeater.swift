import Geometry
import Glibc
import Wire

/// Places and fades the copies of a repeater. Each is moved, turned and scaled once more than the one before.
struct Repeater {
  private static let largestScale: Double = 1e4

  /// The highest count that it reaches.
  let mostCopies: Double
  private let count: Signal<Double>
  private let offset: Signal<Double>
  private let step: Transform
  private let firstOpacity: Signal<Double>
  private let lastOpacity: Signal<Double>
  private let budget: ImportBudget

  init(_ json: JSON, in scope: Scope) {
    mostCopies = scope.keyedNumbers(json["c"])?.keys.map { $0.value[padded: 0] }.max() ?? 0
    count = scope.number(json["c"]).map { $0.rounded(.up) }
    offset = scope.number(json["o"])
    step = Transform(json["tr"] ?? [:], in: scope)
    firstOpacity = scope.opacity(json["tr"]?["so"])
    lastOpacity = scope.opacity(json["tr"]?["eo"])
    budget = scope.budget
  }

  func transform(ofCopy number: Int) -> Transform {
    let index = Double(number)
    let times = offset.map { $0 + index }
    var copy = Transform()
    copy.anchor = step.anchor
    copy.rotation = Signal(from: [step.rotation, times], budget) { step.rotation[$0] * times[$0] }
    copy.position = Signal(from: [step.anchor, step.position, times], budget) {
      step.anchor[$0] + step.position[$0] * times[$0]
    }
    copy.scale = Signal(from: [step.scale, times], budget) {
      Point(Self.power(step.scale[$0].x, times[$0]), Self.power(step.scale[$0].y, times[$0]))
    }
    copy.opacity = Signal(from: [count, firstOpacity, lastOpacity], budget) { frame in
      guard index < count[frame] else { return 0 }
      return firstOpacity[frame].mixed(with: lastOpacity[frame], by: index / max(count[frame] - 1, 1))
    }
    return copy
  }

  /// A negative scale mirrors every other copy.
  private static func power(_ scale: Double, _ times: Double) -> Double {
    let isMirrored = scale < 0 && !Int(nearest: times).isMultiple(of: 2)
    return pow(abs(scale), times).clamped(0, largestScale) * (isMirrored ? -1 : 1)
  }
}
