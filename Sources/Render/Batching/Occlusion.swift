import Geometry

/// The large opaque areas of one pass. What lies behind them is cut away, and if all of it could be, they are drawn
/// first and without blending, in whatever order makes the fewest draw calls.
struct Occlusion {
  private struct Occluder {
    let rect: PixelRect
    let primitive: Int
  }

  private static let mostOccluders = 256
  static let leastArea: Int = 4096
  /// A piece is cut into at most about so many parts.
  private static let mostCuts = 24

  /// From front to back.
  private var occluders: [Occluder] = []
  /// Those in front of the current primitive that touch it.
  private var near: [Occluder] = []
  /// The primitives that something still shows behind.
  private var backed: [Int] = []
  private var inFront = 0

  var isFull: Bool { occluders.count >= Self.mostOccluders }
  var isNear: Bool { !near.isEmpty }

  mutating func removeAll() {
    occluders.removeAll(keepingCapacity: true)
    backed.removeAll(keepingCapacity: true)
    near.removeAll(keepingCapacity: true)
    inFront = 0
  }

  /// Primitives must be added from front to back.
  mutating func add(_ rect: PixelRect, of primitive: Int) {
    guard rect.area >= Self.leastArea else { return }
    occluders.append(Occluder(rect: rect, primitive: primitive))
    inFront = occluders.count
  }

  /// Turns to the next primitive, from back to front. False if it is hidden altogether.
  @inline(__always) mutating func begin(_ primitive: Int, bounds: PixelRect) -> Bool {
    if !near.isEmpty { near.removeAll(keepingCapacity: true) }
    while inFront > 0, occluders[inFront - 1].primitive <= primitive { inFront -= 1 }
    for index in 0..<inFront where occluders[index].rect.intersects(bounds) {
      if occluders[index].rect.contains(bounds) { return false }
      near.append(occluders[index])
    }
    return true
  }

  /// Whether nothing is drawn behind this part of the current primitive.
  func isClear(behind rect: PixelRect, of primitive: Int) -> Bool {
    !backed.contains(primitive)
      && occluders[inFront...].prefix { $0.primitive == primitive }.contains { $0.rect.contains(rect) }
  }

  /// Notes that the current primitive draws in `rect` without regard to the occluders.
  mutating func ignore(in rect: PixelRect) {
    for occluder in near where occluder.rect.intersects(rect) && !backed.contains(occluder.primitive) {
      backed.append(occluder.primitive)
    }
  }

  /// Appends the parts of `rect` that no occluder hides.
  mutating func carve(_ rect: PixelRect, into parts: inout [PixelRect]) {
    var cutsLeft = Self.mostCuts
    carve(rect, from: 0, cutsLeft: &cutsLeft, into: &parts)
  }

  private mutating func carve(_ rect: PixelRect, from first: Int, cutsLeft: inout Int, into parts: inout [PixelRect]) {
    guard let index = (first..<near.count).first(where: { near[$0].rect.intersects(rect) }) else {
      return parts.append(rect)
    }
    guard cutsLeft > 0 else {
      ignore(in: rect)
      return parts.append(rect)
    }
    cutsLeft -= 1
    rect.forEachPart(around: near[index].rect.intersection(rect)) {
      carve($0, from: index + 1, cutsLeft: &cutsLeft, into: &parts)
    }
  }
}
