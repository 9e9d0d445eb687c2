import Geometry

/// Names a layer between the model and the stage. A number is never used twice.
public struct LayerHandle: Hashable, Sendable {
  let number: Int
}

/// An output as scenes see it.
public struct OutputArea: Equatable, Sendable {
  public let name: String
  /// In points, upright.
  public let size: Size
  /// Pixels per point.
  public let scale: Double

  public init(name: String, size: Size, scale: Double = 1) {
    (self.name, self.size, self.scale) = (name, size, scale)
  }
}

/// A commit that the model has accepted, in the form that the stage carries out. Nothing in it can fail.
public struct Transaction: Sendable {
  public enum Wait: String, CaseIterable, Sendable { case presented, completed }

  public internal(set) var number: Int = 0
  public internal(set) var name: String?
  public internal(set) var wait: Wait?
  /// The scenes that it made, changed or ended.
  public internal(set) var scenes: [String] = []
  /// The scenes whose `transient` it set, and to what.
  public internal(set) var transience: [String: Bool] = [:]
  /// Whether the stage will change model values for it. The model knows them once it has absorbed the write-backs.
  public internal(set) var writesBack: Bool = false
  /// Whether it combines properties as no commit before it has, so that its frame may have to load a shader.
  public internal(set) var hasNewLook: Bool = false
  /// How many pixels were made for it, which its frame has to upload.
  public var newPixels: Int = 0
  var isPaused: Bool = false
  /// The layers whose look before the commit a transition needs.
  var transitioning: Set<LayerHandle> = []
  var changes: [Change] = []
}

enum Change: Sendable {
  enum Place: Sendable {
    /// Nil is in front of all siblings.
    case sublayer(of: LayerHandle, below: LayerHandle?)
    case mask(of: LayerHandle)
    case root(age: Int)
  }

  struct Seed: Sendable {
    let id: String?
    let scene: String
    let values: LayerValues
    let place: Place
  }

  indirect case insert(LayerHandle, Seed)
  case move(LayerHandle, Place)
  case order(LayerHandle, sublayers: [LayerHandle])
  case remove(LayerHandle, after: Animation?)
  case set(LayerHandle, PropertyPath, Value, Animation?)
  case actions(LayerHandle, Actions?)
  case animate(LayerHandle, key: String?, Animation, Playback.Origin)
  case stop(LayerHandle, key: String?, hold: Bool)
  /// Stops an animation only if a description started it.
  case withdraw(LayerHandle, key: String)
  indirect case behave(LayerHandle, key: String, Behavior?)
  indirect case control(String, AnimatorControl)
  case image(ImageSlot, any PreparedContent)
  case outputs([OutputArea])
}

struct AnimatorControl: Sendable {
  enum Position: String, CaseIterable, Sendable { case start, current, end }

  var isPaused: Bool?
  var fraction: Double?
  var isReversed: Bool?
  var speed: Double?
  var finish: Position?
}

/// A model value that the stage decided: a held animation, a simulated position, a scroll offset.
public struct WriteBack: Sendable {
  let layer: LayerHandle
  let assignment: Assignment
  /// The last transaction that the stage had seen.
  let transaction: Int
}
