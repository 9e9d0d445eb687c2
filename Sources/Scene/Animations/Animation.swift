import Geometry
import Motion

/// An animation as a client described it. It can run on any number of layers.
public final class Animation: Sendable {
  enum Effect: Sendable {
    /// Carries a change of the model; the change supplies the key path and the values.
    case implicit
    case property(PropertyAnimation)
    case group([Animation])
    case transition(Transition)
  }

  let effect: Effect
  /// Its `beginTime` is the delay, or in a group the start within the group.
  let timing: MediaTiming
  /// In the layer's time; nil starts now.
  let beginTime: Double?
  let curve: TimingFunction
  let spring: Spring?
  let removedOnCompletion: Bool

  init(
    _ effect: Effect, timing: MediaTiming, beginTime: Double? = nil, curve: TimingFunction, spring: Spring? = nil,
    removedOnCompletion: Bool = true
  ) {
    (self.effect, self.timing, self.beginTime) = (effect, timing, beginTime)
    (self.curve, self.spring, self.removedOnCompletion) = (curve, spring, removedOnCompletion)
  }

  static let defaultDuration: Double = 0.25
  /// How a change animates when nothing says otherwise.
  static let standard: Animation = Animation(.implicit, timing: MediaTiming(duration: defaultDuration), curve: .default)

  var isEndless: Bool { !timing.endTime.isFinite }
  /// Whether it still has an effect long after it was added.
  var isLasting: Bool { isEndless || !removedOnCompletion }

  var transition: Transition? {
    switch effect {
    case .transition(let transition): transition
    case .group(let children): children.lazy.compactMap(\.transition).first
    default: nil
    }
  }

  /// Visits the property animations in it, through any groups.
  func forEachProperty(_ visit: (PropertyAnimation) throws -> Void) rethrows {
    switch effect {
    case .property(let animation): try visit(animation)
    case .group(let children): for child in children { try child.forEachProperty(visit) }
    default: break
    }
  }

  var updatesModel: Bool {
    var updates = false
    forEachProperty { updates = updates || $0.updatesModel }
    return updates
  }
}

struct PropertyAnimation: Sendable {
  enum Source: Sendable {
    case basic(from: Value?, to: Value?, by: Value?)
    case keyframes([Value], KeyframeSchedule)
    indirect case path(MotionPath)
  }

  var path: PropertyPath
  var source: Source
  var isAdditive: Bool = false
  var isCumulative: Bool = false
  var updatesModel: Bool = false
}

struct MotionPath: Sendable {
  enum Rotation: String, CaseIterable, Sendable { case none, auto, autoReverse }

  let measure: PathMeasure
  /// Its keyframes are the ends of the path's segments.
  let schedule: KeyframeSchedule
  let rotation: Rotation

  func place(at progress: Double) -> PathMeasure.Place {
    if schedule.mode.isPaced { return measure.place(atLengthFraction: progress) }
    let place = schedule.place(at: progress)
    return measure.place(atSegmentFraction: (Double(place.index) + place.fraction) / Double(measure.segmentCount))
  }
}

public struct Transition: Sendable {
  public enum Style: String, CaseIterable, Sendable { case fade, push, moveIn, reveal, flip }
  public enum Edge: String, CaseIterable, Sendable { case left, right, top, bottom }

  public let style: Style
  public let edge: Edge

  /// Toward the edge that the new look comes from.
  public var direction: Point {
    Point(edge == .left ? -1 : edge == .right ? 1 : 0, edge == .top ? -1 : edge == .bottom ? 1 : 0)
  }
}
