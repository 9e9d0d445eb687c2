import Geometry
import Motion
import Wire

/// A Lottie property as a list of numbers, with its keyframes in the time of its own composition.
struct KeyedNumbers {
  struct Key {
    var frame: Double = 0
    var value: [Double]
    /// Where it has arrived by the next key. A held value stays as it is.
    var end: [Double]
    /// One for all the numbers, or one for each.
    var curves: [TimingFunction] = []
    /// For a position that moves along a curve.
    var route: PathMeasure?
  }

  /// In frames. So near to a key its own value counts, so that a look just beside it gives no rounding error.
  static let snapDistance: Double = 1e-4
  /// A route is straight if its control points are this close to the line, in points.
  private static let straightness: Double = 0.01

  /// In order of time, and never empty.
  let keys: [Key]

  /// `read` turns one value into numbers. Nil if the property has no value.
  init?(_ property: JSON, read: (JSON) -> [Double]) {
    guard let content = property["k"] else { return nil }
    guard let frames = content.array, frames.first?["t"] != nil else {
      let value = read(content)
      guard !value.isEmpty else { return nil }
      keys = [Key(value: value, end: value)]
      return
    }
    var keys: [Key] = []
    for (index, json) in frames.enumerated() {
      // Older files give each key its end, and the last key no value.
      guard let value = json["s"].map(read) ?? keys.last?.end, !value.isEmpty else { continue }
      let next = frames.dropFirst(index + 1).first
      var key = Key(frame: max(json.number("t") ?? 0, keys.last?.frame ?? -.infinity), value: value, end: value)
      if !json.flag("h"), let end = (next?["s"] ?? json["e"]).map(read), end.count == value.count {
        key.end = end
        key.curves = Self.curves(leaving: json["o"], arriving: json["i"])
        key.route = Self.route(of: key, leaving: json["to"], arriving: json["ti"])
      }
      keys.append(key)
    }
    guard let first = keys.first else { return nil }
    let isConstant = keys.allSatisfy { $0.value == first.value && $0.end == first.value && $0.route == nil }
    self.keys = isConstant ? [first] : keys
  }

  func value(at frame: Double) -> [Double] {
    let index = lastIndex(below: keys.count) { keys[$0].frame <= frame + MediaTiming.tolerance }
    let key = keys[index]
    guard index + 1 < keys.count, frame > key.frame + Self.snapDistance else { return key.value }
    guard frame < keys[index + 1].frame - Self.snapDistance else { return key.end }
    let elapsed = (frame - key.frame) / (keys[index + 1].frame - key.frame)
    let progress = key.curves.first?.progress(at: elapsed) ?? elapsed
    if let point = key.route?.place(atLengthFraction: progress).point { return [point.x, point.y] }
    return key.value.indices.map { lane in
      let own = lane > 0 && lane < key.curves.count ? key.curves[lane].progress(at: elapsed) : progress
      return key.value[lane].mixed(with: key.end[lane], by: own)
    }
  }

  private static func curves(leaving: JSON?, arriving: JSON?) -> [TimingFunction] {
    let mostLanes = 4
    let parts = [leaving?["x"], leaving?["y"], arriving?["x"], arriving?["y"]].map { $0?.numbers ?? [] }
    guard !parts.contains(where: \.isEmpty) else { return [] }
    return (0..<min(parts[0].count, mostLanes)).map { lane in
      let own = parts.map { lane < $0.count ? $0[lane] : $0[0] }
      let isLinear = own[0] == own[1] && own[2] == own[3]
      return isLinear ? .linear : .bezier(Bezier(own[0].clamped(0, 1), own[1], own[2].clamped(0, 1), own[3]))
    }
  }

  private static func route(of key: Key, leaving: JSON?, arriving: JSON?) -> PathMeasure? {
    guard let leaving = leaving?.numbers.point, let arriving = arriving?.numbers.point else { return nil }
    let (start, end) = (key.value.point, key.end.point)
    let chord = end - start
    let bulge = max(abs(chord.cross(leaving)), abs(chord.cross(arriving)))
    let isStraight = chord == .zero ? leaving == .zero && arriving == .zero : bulge <= straightness * chord.length
    return isStraight ? nil : PathMeasure(Path(segments: [.move(start), .curve(start + leaving, end + arriving, end)]))
  }
}
