import Dates
import Geometry
import Memory
import Motion

/// An animation as a client described it. It can run on any number of layers.
public final class Animation: Sendable {
  public enum Effect: Sendable {
    /// Carries a change of the model; the change supplies the key path and the values.
    case implicit
    case property(PropertyAnimation)
    case group([Animation])
    case transition(Transition)
  }

  public let effect: Effect
  /// Its `beginTime` is the delay, or in a group the start within the group.
  public let timing: MediaTiming
  /// In the layer's time; nil starts now.
  public let beginTime: Double?
  /// On the wall clock, in place of `beginTime`.
  public let beginDate: UnixTime?
  public let curve: TimingFunction
  public let spring: Spring?
  public let removedOnCompletion: Bool
  /// For one that carries a change: it adds to the changes under way, and does not replace them.
  public let isAdditiveChange: Bool
  /// For an explicit one. Its playbacks keep it too.
  public let memory: Reservation?

  public init(
    _ effect: Effect, timing: MediaTiming, beginTime: Double? = nil, beginDate: UnixTime? = nil, curve: TimingFunction,
    spring: Spring? = nil,
    removedOnCompletion: Bool = true, isAdditiveChange: Bool = false, memory: Reservation? = nil
  ) {
    self.effect = effect
    self.timing = timing
    self.beginTime = beginTime
    self.beginDate = beginDate
    self.curve = curve
    self.spring = spring
    self.removedOnCompletion = removedOnCompletion
    self.isAdditiveChange = isAdditiveChange
    self.memory = memory
  }

  public static let defaultDuration: Double = 0.25
  /// How a change animates when nothing says otherwise.
  public static let standard: Animation = Animation(
    .implicit, timing: MediaTiming(duration: defaultDuration), curve: .default)

  public var isEndless: Bool { !timing.endTime.isFinite }
  /// Whether it still has an effect long after it was added.
  public var isLasting: Bool { isEndless || !removedOnCompletion || beginDate != nil }

  /// Whether it is anchored to the wall clock, and has no effect from `date` on.
  public func isOver(at date: UnixTime) -> Bool {
    removedOnCompletion && (beginDate ?? .infinity) + timing.endTime < date
  }

  public var transition: Transition? {
    switch effect {
    case .transition(let transition): transition
    case .group(let children): children.lazy.compactMap(\.transition).first
    default: nil
    }
  }

  /// Visits the property animations in it, through any groups.
  public func forEachProperty(_ visit: (PropertyAnimation) throws -> Void) rethrows {
    switch effect {
    case .property(let animation): try visit(animation)
    case .group(let children): for child in children { try child.forEachProperty(visit) }
    default: break
    }
  }

  public func forEachImage(_ visit: (ImageSlot) -> Void) {
    transition?.image.map(visit)
    forEachProperty { property in
      guard property.path.property == .contents else { return }
      for value in property.source.values { value.forEachImage(visit) }
    }
  }

  public var updatesModel: Bool {
    var updates = false
    forEachProperty { updates = updates || $0.updatesModel }
    return updates
  }
}

public struct PropertyAnimation: Sendable {
  public enum Source: Sendable {
    case basic(from: Value?, to: Value?, by: Value?)
    case keyframes([Value], KeyframeSchedule)
    indirect case path(MotionPath)

    public var values: [Value] {
      switch self {
      case .basic(let from, let to, let by): [from, to, by].compactMap(\.self)
      case .keyframes(let values, _): values
      case .path: []
      }
    }
  }

  public var path: PropertyPath
  public var source: Source
  public var isAdditive: Bool = false
  public var isCumulative: Bool = false
  public var updatesModel: Bool = false

  public init(path: PropertyPath, source: Source) {
    self.path = path
    self.source = source
  }
}

public struct MotionPath: Sendable {
  public enum Rotation: String, CaseIterable, Sendable { case none, auto, autoReverse }

  public let measure: PathMeasure
  /// Its keyframes are the ends of the path's segments.
  public let schedule: KeyframeSchedule
  public let rotation: Rotation

  public init(measure: PathMeasure, schedule: KeyframeSchedule, rotation: Rotation) {
    self.measure = measure
    self.schedule = schedule
    self.rotation = rotation
  }

  public func place(at progress: Double) -> PathMeasure.Place {
    if schedule.mode.isPaced { return measure.place(atLengthFraction: progress) }
    let place = schedule.place(at: progress)
    return measure.place(atSegmentFraction: (Double(place.index) + place.fraction) / Double(measure.segmentCount))
  }
}

public struct Transition: Sendable {
  public enum Style: String, CaseIterable, Sendable {
    case fade, push, moveIn, reveal, flip, wipe, iris, curl, dissolve
  }
  public enum Edge: String, CaseIterable, Sendable { case left, right, top, bottom }

  public let style: Style
  public let edge: Edge
  /// For a dissolve: its dark parts go first.
  public let image: ImageSlot?

  public init(style: Style, edge: Edge, image: ImageSlot? = nil) {
    self.style = style
    self.edge = edge
    self.image = image
  }

  /// Toward the edge that the new picture comes from.
  public var direction: Point {
    Point(edge == .left ? -1 : edge == .right ? 1 : 0, edge == .top ? -1 : edge == .bottom ? 1 : 0)
  }
}
