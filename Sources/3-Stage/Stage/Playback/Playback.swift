import Layers
import Memory
import Motion

/// One animation running on one node.
@usableFromInline struct Playback {
  var track: Track
  var key: String?
  var origin: AnimationOrigin
  /// What it writes.
  let paths: [PropertyPath]
  var run: CommitRun?
  /// Whether `run` has a name, and so sets the pace.
  var isDriven: Bool = false
  var staysWhenDone: Bool = false
  var isTransition: Bool = false
  /// Whether it carries a value that the model computes.
  var isDerived: Bool = false
  /// The memory of its keyframes.
  var memory: Reservation?
  var hasStarted: Bool = false
  /// Its end has been reported. It may still show its last value.
  var hasStopped: Bool = false
  /// Whether it has a `beginDate`, and so moves when the wall clock is set.
  var isAnchored: Bool = false
  /// Empty if it animates only variables.
  let change: Node.Changes
  let mayRest: Bool
  let moves: Bool

  init(_ track: Track, key: String?, origin: AnimationOrigin, paths: [PropertyPath]) {
    self.track = track
    self.key = key
    self.origin = origin
    self.paths = paths
    let isDrawn = paths.contains { $0.form != .number }
    change = paths.contains { $0.changesAppearance } ? .appearance : isDrawn ? .placement : []
    mayRest = track.mayRest
    moves = paths.contains { $0.moves }
  }

  var isEndless: Bool { !track.timing.endTime.isFinite }
}
