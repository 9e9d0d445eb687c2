import Geometry

/// A value that is no vector, caught between two. It is resolved only when needed, so sampling allocates nothing.
public struct Blend: Equatable, Sendable {
  /// How far a spring may carry a path beyond either end, in multiples of the way between them.
  private static let mostOvershoot: Double = 100

  public var from: Value
  public var to: Value
  public var fraction: Double

  @inlinable public init(from: Value, to: Value, fraction: Double) {
    self.from = from
    self.to = to
    self.fraction = fraction
  }

  /// The value itself; of two that cross-fade, the one that shows more.
  public var resolved: Value {
    if case .blend(let earlier) = from { return fraction < 0.5 ? earlier.resolved : to }
    if fraction == 0 || from == to { return from }
    if fraction == 1 { return to }
    switch (from, to) {
    case (.outline(let start), .outline(let end)):
      return .outline(
        SharedPath(
          PathMorph(from: start.path, to: end.path).path(at: fraction.clamped(-Self.mostOvershoot, Self.mostOvershoot)))
      )
    case (.list(let start), .list(let end)) where !start.isEmpty && !end.isEmpty:
      let count = max(start.count, end.count)
      return .list((0..<count).map { entry($0, of: count) })
    case (.filter, _), (_, .filter):
      var functions: [FilterFunction] = []
      forEachFilterFunction { functions.append($0) }
      return functions.isEmpty ? .none : .filter(functions)
    default: return fraction < 0.5 ? from : to
    }
  }

  public func forEachFilterFunction(_ visit: (FilterFunction) -> Void) {
    FilterFunction.mix(from.filter, to.filter, by: fraction, visit: visit)
  }

  /// An entry of two mixed lists, each stretched to `count` entries. An empty list counts as the other one.
  public func entry(_ index: Int, of count: Int) -> SIMD4<Double> {
    func stretched(_ list: [SIMD4<Double>]) -> SIMD4<Double> {
      guard list.count != count else { return list[index] }
      let place = Double(index * (list.count - 1)) / Double(max(count - 1, 1))
      let lower = Int(floorOf: place)
      return list[lower] + (list[min(lower + 1, list.count - 1)] - list[lower]) * (place - Double(lower))
    }
    let (start, end) = (from.list, to.list)
    guard !start.isEmpty, !end.isEmpty else { return stretched(start.isEmpty ? end : start) }
    let (a, b) = (stretched(start), stretched(end))
    // Plain numbers have no alpha at either end, and must not be taken for transparent colours.
    return a.w == 0 && b.w == 0 ? a + (b - a) * fraction : SIMD4(Color(a).mixed(with: Color(b), by: fraction))
  }
}

// Cross-fades that were interrupted, and so mix more than two pictures.
extension Blend {
  /// A cross-fade that is interrupted again and again keeps this many of its pictures.
  private static let mostInterruptedParts: Int = 3

  /// Visits each value that shows, oldest first, with its share of the mix. The shares add up to `weight`.
  public func forEachPart(weight: Double = 1, _ visit: (Value, _ weight: Double) -> Void) {
    let share = fraction.clamped(0, 1)
    if share < 1 {
      if case .blend(let earlier) = from {
        earlier.forEachPart(weight: weight * (1 - share), visit)
      } else {
        visit(from, weight * (1 - share))
      }
    }
    if share > 0 { visit(to, weight * share) }
  }

  /// The mix as one value, from which a new cross-fade can start without a jump.
  public var interrupted: Value {
    var parts: [(value: Value, weight: Double)] = []
    forEachPart { value, weight in
      guard let index = parts.firstIndex(where: { $0.value == value }) else { return parts.append((value, weight)) }
      parts[index].weight += weight
    }
    parts.sort { $0.weight > $1.weight }
    var mix = parts.first ?? (.none, 1)
    for part in parts.prefix(Self.mostInterruptedParts).dropFirst() {
      mix.weight += part.weight
      mix.value = .blend(Blend(from: mix.value, to: part.value, fraction: part.weight / mix.weight))
    }
    return mix.value
  }
}
