import Geometry

/// What a layer can ask to be told about in its `gestures`.
public enum Gesture: String, CaseIterable, Sendable {
  case touch, tap, doubleTap, longPress, pan, swipe, pinch, rotate
}

public enum TouchAxis: String, Sendable {
  case x, y, both

  public func includes(isHorizontal: Bool) -> Bool { self == .both || (self == .x) == isHorizontal }
}

/// A side of a layer's bounds, near which a touch must begin.
public enum TouchEdge: String, CaseIterable, Sendable {
  case top, left, bottom, right

  /// In the layer's points.
  private static let reach: Double = 20

  /// The axis that crosses it.
  public var axis: TouchAxis { self == .left || self == .right ? .x : .y }

  public func isNear(_ point: Point, in bounds: Rect) -> Bool {
    let distance =
      switch self {
      case .top: point.y - bounds.minY
      case .left: point.x - bounds.minX
      case .bottom: point.y - bounds.maxY
      case .right: point.x - bounds.maxX
      }
    return abs(distance) <= Self.reach
  }
}

/// An entry of `gestures`. A setting that is nil has the default of its type.
public struct GestureRule: Equatable, Sendable {
  public let type: Gesture
  public var taps: Int?
  public var fingers: Int?
  /// The shortest long press, or the longest tap or swipe.
  public var duration: Double?
  /// How far a tap or a long press may move, or how far a pan, a swipe or a pinch must.
  public var movement: Double?
  public var axis: TouchAxis?
  public var edge: TouchEdge?
  public var includesSublayers: Bool = false
  /// False for a gesture that only the daemon needs, such as the tap that gives a layer the focus.
  public var isReported: Bool = true

  public init(_ type: Gesture) { self.type = type }

  /// Whether its name says all about it.
  public var isPlain: Bool { self == GestureRule(type) }
}
