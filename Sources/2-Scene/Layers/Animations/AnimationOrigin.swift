/// Why an animation runs.
public enum AnimationOrigin: Sendable {
  /// Carries a change of the model.
  case implicit
  case added
  /// From a description's `animations`.
  case described
  /// As `described` or `added`, from saved state whose model already has the animation's end value.
  case restoredDescribed, restoredAdded
  case pressed, focused
  /// The `onOrderOut` action, at whose end the node goes.
  case leaving

  public var restored: AnimationOrigin { self == .described ? .restoredDescribed : .restoredAdded }
  /// Whether it shows the values of a state that the layer is in.
  public var isState: Bool { self == .pressed || self == .focused }
  public var isRestored: Bool { self == .restoredDescribed || self == .restoredAdded }
  public var isDescribed: Bool { self == .described || self == .restoredDescribed }
}
