import Geometry
import Live
import Memory

/// Names a layer between the model and the stage. A number is never used twice.
public struct LayerHandle: Hashable, Sendable {
  public let number: Int

  public init(number: Int) { self.number = number }
}

/// An output as scenes see it.
public struct OutputArea: Equatable, Sendable {
  public let name: String
  /// In points, upright.
  public let size: Size
  /// Pixels per point.
  public let scale: Double
  /// The part of each `designSize` that it shows.
  public let viewport: Rect

  public init(name: String, size: Size, scale: Double = 1, viewport: Rect = .unit) {
    self.viewport = viewport
    self.name = name
    self.size = size
    self.scale = scale
  }
}

/// A commit that the model has accepted, in the form that the stage carries out. Nothing in it can fail.
public struct Transaction: Sendable {
  public var number: Int = 0
  public var name: String?
  public var isPaused: Bool = false
  /// For a commit that was due at a certain time. It takes effect no earlier, and its animations count from then.
  public var dueTime: Double?
  public var changes: [Change] = []
  /// The layers of which a transition needs a snapshot from before the commit, each with the memory for it.
  public var snapshots: [LayerHandle: Reservation] = [:]
  /// For the playbacks that it starts.
  public var playbackMemory: Reservation?
  /// Whether it has changes that only the model can take back. Played back to its start, it waits there for them.
  public var needsRewind: Bool = false
  /// The scenes that it made, changed or ended.
  public var scenes: [String] = []
  /// The scenes whose `transient` it set, and to what.
  public var transience: [String: Bool] = [:]
  /// Whether the stage will change model values for it. The model knows them once it has absorbed the write-backs.
  public var writesBack: Bool = false
  /// Whether it combines properties as no commit before it has, so that its frame may have to load a shader.
  public var mayNeedShader: Bool = false
  /// How many pixels were made for it, which its frame has to upload.
  public var newPixels: Int = 0
  /// About the files that it names, each once.
  public var warnings: [ContentWarning] = []

  public init() {}
}

public enum Change: Sendable {
  public enum Place: Sendable {
    /// Nil is in front of all siblings.
    case sublayer(of: LayerHandle, below: LayerHandle?)
    case mask(of: LayerHandle)
    case root(age: Int)
  }

  /// Where a value comes from.
  public enum Source: Sendable {
    case set
    /// From `apply`. It yields to a finger that holds the layer.
    case description
    /// Computed from other values, as the size of a text is. A position yields to a finger too.
    case derived
  }

  indirect case insert(LayerHandle, id: String?, scene: String, LayerValues, Place)
  case move(LayerHandle, Place)
  case order(LayerHandle, sublayers: [LayerHandle])
  /// The memory is that of the subtree while its `onOrderOut` action runs.
  case remove(LayerHandle, after: Animation?, memory: Reservation?)
  case set(LayerHandle, PropertyPath, Value, Source, Animation?)
  /// Starts the animation of a number in `variables`. The `set` of the variable follows.
  case animateVariable(LayerHandle, PropertyPath, Value, Animation?)
  /// Moves the sublayers of a scroll layer and its offset together, so that nothing moves on the screen.
  case shiftContent(LayerHandle, by: Point)
  case actions(LayerHandle, Actions?)
  case animate(LayerHandle, key: String?, Animation, AnimationOrigin)
  case stop(LayerHandle, key: String?, hold: Bool)
  /// Stops an animation only if a description started it.
  case withdraw(LayerHandle, key: String)
  indirect case behave(LayerHandle, key: String, Behavior?)
  indirect case control(String, AnimatorControl)
  /// Ends a named commit that waits at its start.
  case finishRewind(name: String, transaction: Int)
  /// Lets the `onOrderOut` actions of a named commit run by themselves.
  case releaseRemovals(name: String)
  /// Nil takes the focus away, if a layer of the scene has it.
  indirect case focus(LayerHandle?, scene: String)
  case image(ImageSlot, any PreparedContent)
  /// For a `video` or `surface` layer. What it showed stays until the stream has a frame. Nil empties the layer.
  case stream(LayerHandle, LiveStream?)
  indirect case video(LayerHandle, VideoCommand)
  case outputs([OutputArea])
}

/// A model value that the stage has set: a held animation, a simulated position, a scroll offset.
public struct WriteBack: Sendable {
  public let layer: LayerHandle
  public let assignment: Assignment
  /// Whether the model computes this value, so that it does not count as specified.
  public let isDerived: Bool
  /// How the values that follow from this one should animate.
  public let animation: Animation?
  /// The last transaction that the stage had seen.
  public let transaction: Int

  public init(layer: LayerHandle, assignment: Assignment, isDerived: Bool, animation: Animation?, transaction: Int) {
    self.layer = layer
    self.assignment = assignment
    self.isDerived = isDerived
    self.animation = animation
    self.transaction = transaction
  }
}
