import Wire

/// How much of a layer reaches a lit screen.
public struct LayerVisibility: Equatable, Sendable {
  /// Why not all of it does. Of `clipped` and `covered`, it is the one that takes more.
  public enum Reason: String, Sendable { case shown, hidden, clipped, covered, outputOff, noOutput }

  /// Finer differences are errors of rounding.
  private static let steps: Double = 10_000

  public let fraction: Double
  public let reason: Reason

  /// For a layer of which nothing shows.
  public init(_ reason: Reason) {
    fraction = 0
    self.reason = reason
  }

  /// Both are shares of the whole layer.
  init(unclipped: Double, uncovered: Double) {
    fraction = (uncovered.clamped(0, 1) * Self.steps).rounded() / Self.steps
    reason = fraction == 1 ? .shown : 1 - unclipped >= unclipped - uncovered ? .clipped : .covered
  }

  public var fields: JSONObject { ["fraction": .number(fraction), "reason": .string(reason.rawValue)] }
}
