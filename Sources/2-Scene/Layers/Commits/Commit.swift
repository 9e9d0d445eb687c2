import Wire

/// A request to change scenes, decoded but not yet checked against them.
public struct Commit: Sendable {
  public enum Wait: String, CaseIterable, Sendable { case presented, completed }

  /// An image that the ops name.
  public struct ImageUse: Sendable {
    public let slot: ImageSlot
    /// Whether only `apply` names it. An image that is in use is then kept if its file has become unreadable.
    public var isOnlyApplied: Bool

    public init(slot: ImageSlot, isOnlyApplied: Bool) {
      self.slot = slot
      self.isOnlyApplied = isOnlyApplied
    }
  }

  public static let mainScene: String = "main"
  public static let rootID: String = "root"

  public var ops: [Op]
  /// How the changes animate, unless an op says otherwise.
  public var action: Action?
  public var name: String?
  public var isPaused: Bool = false
  public var wait: Wait?
  public var images: [ImageUse] = []
  /// For saved state: only lasting animations start, nothing else moves, and parts that cannot be had are left out.
  public var isRestoring: Bool = false

  public init(ops: [Op] = []) { self.ops = ops }
}

/// One step of a commit. The protocol's reference describes each.
public enum Op: Sendable {
  case add(scene: String, LayerDescription, Destination)
  case set(LayerName, Settings, Action?)
  case move(LayerName, Destination)
  case remove(LayerName, ifExists: Bool)
  case apply(LayerName, LayerDescription, Action?)
  case animate(LayerName, key: String?, Described<Animation>)
  case stop(LayerName, key: String?, hold: Bool)
  case control(name: String, AnimatorControl)
  case behave(LayerName, key: String, Described<Behavior>?)
  case splice(LayerName, Splice, Action?)
  case reveal(LayerName, Action?)
  /// Nil takes the focus away from the scene's layers.
  case focus(scene: String, id: String?)
  /// Nil cancels.
  indirect case later(scene: String, key: String, Later?)
  /// An op that could not be decoded. It fails in its turn, so that a commit's first fault is the one reported.
  case invalid(RequestError)

  /// The `values` of `set`.
  public struct Settings: Sendable {
    public var assignments: [Assignment] = []
    /// Nil leaves the mask as it is, and an empty list removes it.
    public var mask: [LayerDescription]?
    /// Nil leaves the actions as they are, and a nil inside removes them.
    public var actions: Actions??

    public init() {}
  }

  /// An edit of a list's items.
  public struct Splice: Sendable {
    /// Nil is the end.
    public var index: Int?
    public var removeCount: Int = 0
    public var items: [Item] = []

    public init() {}
  }

  /// Where `add` or `move` puts a layer.
  public struct Destination: Sendable {
    public enum Order: Sendable {
      case front
      case index(Int)
      case above(String)
      case below(String)
    }

    public var parent: String?
    public var order: Order = .front

    public init() {}
  }
}

/// A layer as clients refer to it.
public struct LayerName: Hashable, Sendable {
  public let scene: String
  public let id: String

  public init(scene: String, id: String = Commit.rootID) {
    self.scene = scene
    self.id = id
  }
}

public struct AnimatorControl: Sendable {
  public enum Position: String, CaseIterable, Sendable { case start, current, end }

  public var isPaused: Bool?
  public var fraction: Double?
  public var isReversed: Bool?
  public var speed: Double?
  public var finish: Position?

  public init() {}
}
