import Geometry

/// The large, opaque, axis-aligned areas of one pass. A backend can use them to draw only the visible parts of a
/// primitive, and to tell which opaque parts need no blending and can be drawn in any order.
public struct Occlusion {
  @usableFromInline struct Occluder {
    @usableFromInline let rect: PixelRect
    @usableFromInline let primitive: Int
  }

  enum Coverage { case none, partial, whole }

  /// The last primitive to be admitted can add two, and one that covers the whole pass is always admitted.
  private static let mostOccluders = OccluderIndex.capacity - 2
  static let leastArea: Int = 4096
  /// A piece is cut into at most about so many parts.
  private static let mostCuts = 24

  /// From front to back.
  @usableFromInline var occluders: [Occluder] = []
  private var nearby = OccluderIndex()
  /// Those in front of the current primitive that touch it.
  @usableFromInline var near: [Occluder] = []
  /// The primitives behind which something has been drawn all the same.
  @usableFromInline var overdrawing: [Int] = []

  var count: Int { occluders.count }
  var isFull: Bool { occluders.count >= Self.mostOccluders }

  mutating func removeAll() {
    if !occluders.isEmpty { nearby.removeAll() }
    occluders.removeAll(keepingCapacity: true)
    overdrawing.removeAll(keepingCapacity: true)
    near.removeAll(keepingCapacity: true)
  }

  /// Primitives must be added from front to back.
  mutating func add(_ rect: PixelRect, of primitive: Int) {
    guard rect.area >= Self.leastArea else { return }
    nearby.insert(occluders.count, at: rect)
    occluders.append(Occluder(rect: rect, primitive: primitive))
  }

  /// How much of `bounds` any one of the occluders so far hides.
  @inline(__always) func coverage(of bounds: PixelRect) -> Coverage {
    guard !occluders.isEmpty else { return .none }
    var coverage = Coverage.none
    nearby.forEachCandidate(touching: bounds) { index in
      let rect = occluders[index].rect
      if rect.intersects(bounds) { coverage = rect.contains(bounds) ? .whole : .partial }
      return coverage != .whole
    }
    return coverage
  }

  // MARK: For backends, which must visit the primitives from back to front

  /// Makes `primitive` the current one.
  @inlinable @inline(__always) public mutating func begin(_ primitive: VisiblePrimitive) {
    if !near.isEmpty { near.removeAll(keepingCapacity: true) }
    if primitive.isPartlyHidden { findOccluders(of: primitive) }
  }

  /// Appends the parts of `rect` that no occluder hides.
  @inlinable @inline(__always) public mutating func carve(_ rect: PixelRect, into parts: inout [PixelRect]) {
    if near.isEmpty { parts.append(rect) } else { carveByOccluders(rect, into: &parts) }
  }

  /// Notes that the current primitive draws all of `rect`, hidden or not.
  @inlinable @inline(__always) public mutating func noteUncarved(_ rect: PixelRect) {
    if !near.isEmpty { noteOverdraw(in: rect) }
  }

  /// Whether nothing has been drawn behind this part of `primitive`.
  @inlinable public func isClear(behind rect: PixelRect, of primitive: VisiblePrimitive) -> Bool {
    var index = primitive.occludersInFront
    while index < occluders.count, occluders[index].primitive == primitive.index {
      if occluders[index].rect.contains(rect) { return !overdrawing.contains(primitive.index) }
      index += 1
    }
    return false
  }

  @usableFromInline mutating func findOccluders(of primitive: VisiblePrimitive) {
    let (nearby, occluders) = (nearby, occluders)
    nearby.forEachCandidate(touching: primitive.bounds) { index in
      guard index < primitive.occludersInFront else { return false }
      if occluders[index].rect.intersects(primitive.bounds) { near.append(occluders[index]) }
      return true
    }
  }

  @usableFromInline mutating func noteOverdraw(in rect: PixelRect) {
    for occluder in near where occluder.rect.intersects(rect) && !overdrawing.contains(occluder.primitive) {
      overdrawing.append(occluder.primitive)
    }
  }

  @usableFromInline mutating func carveByOccluders(_ rect: PixelRect, into parts: inout [PixelRect]) {
    var cutsLeft = Self.mostCuts
    carve(rect, from: 0, cutsLeft: &cutsLeft, into: &parts)
  }

  private mutating func carve(_ rect: PixelRect, from first: Int, cutsLeft: inout Int, into parts: inout [PixelRect]) {
    guard let index = (first..<near.count).first(where: { near[$0].rect.intersects(rect) }) else {
      return parts.append(rect)
    }
    guard cutsLeft > 0 else {
      noteOverdraw(in: rect)
      return parts.append(rect)
    }
    cutsLeft -= 1
    rect.forEachPart(around: near[index].rect.intersection(rect)) {
      carve($0, from: index + 1, cutsLeft: &cutsLeft, into: &parts)
    }
  }
}
