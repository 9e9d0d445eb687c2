import Geometry
import Glibc

/// Tells one finger from all others.
public struct FingerID: Hashable, Sendable {
  public enum Source: Sendable { case screen, pointer, client }

  public let source: Source
  public let slot: Int

  public init(_ source: Source, slot: Int = 0) {
    self.source = source
    self.slot = slot
  }
}

/// The fingers on one layer, in points of the output. Its measures do not jump when a finger comes or goes.
struct Hand {
  /// How far a finger may wander and still be at rest.
  static let slop: Double = 10
  /// Two fingers on one point count as this far apart, so that the scale stays finite.
  private static let shortestSpan: Double = 1

  private(set) var fingers: [(id: FingerID, point: Point)] = []
  /// The middle of the fingers; after the last has lifted, where that was.
  private(set) var center: Point = .zero
  /// How far the hand has moved since the first finger came down.
  private(set) var translation: Point = .zero
  /// The translation at which it passed the slop.
  private(set) var slack: Point?
  private(set) var startTime: Double = 0
  private(set) var lastDownTime: Double = 0
  private(set) var mostFingers: Int = 0
  /// The longest that the translation has been.
  private(set) var reach: Double = 0
  /// The same, or how far two fingers have moved apart or together if that is more.
  private(set) var wander: Double = 0
  /// Of the line between the first two fingers, since they became the first two.
  private(set) var rotation: Double = 0
  private var firstSpan: Double = shortestSpan
  private var tracker: VelocityTracker = VelocityTracker()

  var isDown: Bool { !fingers.isEmpty }
  var hasMoved: Bool { slack != nil }
  var scale: Double { spanLength / firstSpan }
  var spanChange: Double { spanLength - firstSpan }

  private var span: Point { fingers.count > 1 ? fingers[1].point - fingers[0].point : .zero }
  private var spanLength: Double { max(span.length, Self.shortestSpan) }
  private var middle: Point { fingers.reduce(.zero) { $0 + $1.point } / Double(fingers.count) }

  func velocity(at time: Double) -> Point { tracker.velocity(at: time) }
  func index(of id: FingerID) -> Int? { fingers.firstIndex { $0.id == id } }

  mutating func add(_ id: FingerID, at point: Point, time: Double) {
    if !isDown {
      translation = .zero
      slack = nil
      startTime = time
      mostFingers = 0
      reach = 0
      wander = 0
      tracker.restart(at: .zero, time: time)
    }
    fingers.append((id, point))
    lastDownTime = time
    mostFingers = max(mostFingers, fingers.count)
    regroup(afterChangeAt: fingers.count - 1)
  }

  mutating func move(_ index: Int, to point: Point, time: Double) {
    let before = span
    fingers[index].point = point
    translation = translation + (middle - center)
    center = middle
    if before != .zero, span != .zero { rotation += atan2(before.cross(span), before.dot(span)) }
    if slack == nil, translation.length >= Self.slop { slack = translation * (Self.slop / translation.length) }
    reach = max(reach, translation.length)
    wander = max(wander, reach, abs(spanChange))
    tracker.add(translation, at: time)
  }

  mutating func remove(_ index: Int) {
    fingers.remove(at: index)
    regroup(afterChangeAt: index)
  }

  private mutating func regroup(afterChangeAt index: Int) {
    if isDown { center = middle }
    if index < 2 {
      firstSpan = spanLength
      rotation = 0
    }
  }
}
