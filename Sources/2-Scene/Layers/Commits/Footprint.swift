import Typography
import Wire

/// Estimates of what things take in memory, in bytes, for the limit `memoryBytes`. Each counts the model, the stage
/// and the renderer together, and errs on the high side.
public enum Footprint {
  /// A layer with no values set, to which `drawnLayer` is added.
  public static let layer: Int = 1300
  /// What a frame takes for drawing a layer, or one replicated copy of it: primitives, vertices and the driver's share.
  public static let drawnLayer: Int = 2000
  /// What the renderer keeps for a shape or a text besides its textures, and for a gradient.
  public static let rasterSource: Int = 4000
  public static let gradient: Int = 1200
  /// What layout keeps for a layer, with the values that it derives.
  public static let layoutBox: Int = 1400
  public static let playback: Int = 1000
  public static let particle: Int = 200
  public static let dynamicItem: Int = 2000
  /// One straight piece of a collision boundary.
  public static let boundarySegment: Int = 400
  /// One segment of a path that an animation follows, with its table of lengths.
  public static let motionPathSegment: Int = 600
  /// A value of a keyframe animation, and its copy in a playback.
  public static let keyframe: Int = 100
  /// The same with a matrix and its decomposition.
  public static let transformKeyframe: Int = 700
  /// One stored vector, as the model has it and as it is shown.
  public static let vector: Int = 96
  public static let object: Int = 160
  /// An entry of `actions`, with its animation.
  public static let action: Int = 2 * object
  public static let cell: Int = 400
  /// An entry of `variables` or of `items`, besides its JSON.
  public static let variable: Int = 100
  public static let item: Int = 64
  /// A value that comes from a variable, with the means to read it again.
  public static let variableUse: Int = 400
  /// One entry of `bind`, with what the stage keeps for it.
  public static let binding: Int = 1200
  /// A commit that waits for its time, besides its JSON.
  public static let pendingCommit: Int = 400

  public static func keyframe(of path: PropertyPath) -> Int { path.form == .transform ? transformKeyframe : keyframe }
}

extension Value {
  /// Paths, images and text layouts hold reservations of their own.
  public var footprint: Int {
    switch self {
    case .name(let name): name.utf8.count
    case .runs(let runs): runs.reduce(0) { $0 + 2 * (MemoryLayout<TextRun>.stride + $1.string.utf8.count) }
    case .features(let features): features.count * MemoryLayout<FontFeature>.stride
    case .list(let list): list.count * Footprint.vector
    case .filter(let functions): functions.count * Footprint.vector
    case .pressed(let assignments): assignments.reduce(0) { $0 + Footprint.playback + $1.value.footprint }
    case .gestures(let rules): rules.count * MemoryLayout<GestureRule>.stride
    case .key(.text(let text)): text.utf8.count
    case .draggable(_, let source): source.footprint
    case .variables(let variables): variables.footprint
    case .data(let json): json.footprint
    case .template(let template): template.footprint
    case .items(let items): items.footprint
    case .bindings(let bindings): bindings.footprint
    case .schedule(let schedule): schedule.footprint
    default: 0
    }
  }
}
