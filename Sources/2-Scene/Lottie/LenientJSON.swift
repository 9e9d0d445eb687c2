import Geometry
import Wire

// Exporters differ in what they leave out and how they write it, so a field that is missing or of another type counts
// as absent. Every number is bounded, which keeps all that is made from them finite.
extension JSON {
  static let largestLottieNumber: Double = 1e7

  /// A number, or the numbers of a list.
  var numbers: [Double] {
    (array ?? [self]).compactMap { $0.number?.clamped(-Self.largestLottieNumber, Self.largestLottieNumber) }
  }

  func number(_ key: String) -> Double? { self[key]?.numbers.first }
  func integer(_ key: String) -> Int? { number(key).map { Int(nearest: $0) } }
  func flag(_ key: String) -> Bool { self[key]?.bool ?? (number(key) ?? 0 != 0) }
  func list(_ key: String) -> [JSON] { self[key]?.array ?? [] }

  /// Some exporters write ids as numbers.
  func text(_ key: String) -> String? { self[key]?.string ?? self[key]?.number?.shortText }
}

extension [Double] {
  /// 0 beyond the end.
  subscript(padded index: Int) -> Double { index < count ? self[index] : 0 }

  var point: Point { Point(self[padded: 0], self[padded: 1]) }

  /// Opaque, since Lottie gives opacity separately. The oldest files count to 255.
  var color: SIMD4<Double> {
    let channels = SIMD3(self[padded: 0], self[padded: 1], self[padded: 2])
    // An easing curve may overshoot 1 a little.
    let isInBytes = channels.max() > 2
    return SIMD4((isInBytes ? channels / 255 : channels).clamped(lowerBound: .zero, upperBound: .one), 1)
  }
}

extension Double {
  var radians: Double { self * .pi / 180 }
  /// From a percentage.
  var share: Double { self / 100 }
}
