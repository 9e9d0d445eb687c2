import Motion

/// One animation running on one node.
struct Playback {
  enum Origin: Sendable {
    /// Carries a change of the model.
    case implicit
    case added
    /// From a description's `animations`.
    case described
    /// As `described` or `added`, from saved state whose model already has the animation's end value.
    case restoredDescribed, restoredAdded
    case pressed
    /// The `onOrderOut` action, at whose end the node goes.
    case leaving

    var restored: Origin { self == .described ? .restoredDescribed : .restoredAdded }
    var isRestored: Bool { self == .restoredDescribed || self == .restoredAdded }
    var isDescribed: Bool { self == .described || self == .restoredDescribed }
  }

  var track: Track
  var key: String?
  var origin: Origin
  /// What it writes.
  let paths: [PropertyPath]
  var run: CommitRun?
  /// Whether `run` has a name, and so sets the pace.
  var isDriven: Bool = false
  var staysWhenDone: Bool = false
  var isTransition: Bool = false
  var hasStarted: Bool = false
  /// Its end has been reported. It may still show its last value.
  var hasStopped: Bool = false
  let changesLook: Bool
  let moves: Bool

  init(_ track: Track, key: String?, origin: Origin, paths: [PropertyPath]) {
    (self.track, self.key, self.origin, self.paths) = (track, key, origin, paths)
    changesLook = paths.contains { $0.changesLook }
    moves = paths.contains { $0.moves }
  }

  var isEndless: Bool { !track.timing.endTime.isFinite }
}
