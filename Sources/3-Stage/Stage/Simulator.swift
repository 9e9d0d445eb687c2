import Geometry
import Layers

/// Something that moves on the stage's fixed tick: particles, rigid bodies, scrolling.
public protocol Simulator: AnyObject {
  /// While any simulator is active, ticks run and frames are drawn.
  var isActive: Bool { get }
  /// How long ago a tick can have run and still matter now. A jump in time skips the ticks before that.
  var lookBack: Double { get }
  /// When it next has something to present, although it is not active.
  var deadline: Double { get }

  /// Called for each change of a commit, after the node has taken it.
  func note(_ change: NodeChange, on node: Node, in stage: Stage)
  func commitDidEnd(in stage: Stage)
  /// Advances by `Stage.tickDuration`, to `time`. The last tick before a frame ends at or just after its time.
  func tick(to time: Double, in stage: Stage)
  /// Shows the state `fraction` of the way from the previous tick to the last one. Also called while not active.
  func present(fraction: Double, in stage: Stage)
  /// Called when all nodes show their values for the stage's time.
  func didSample(in stage: Stage)
}

extension Simulator {
  public var lookBack: Double { .infinity }
  public var deadline: Double { .infinity }
  public func commitDidEnd(in stage: Stage) {}
  public func didSample(in stage: Stage) {}
}

public enum NodeChange {
  case added
  /// To another parent.
  case moved
  /// Comes for every node of a subtree that is removed, while it still has its id and its parent.
  case removed
  case set(PropertyPath)
  /// An explicit animation has been added.
  case animated
  /// The offset of a scroll layer has moved together with its sublayers.
  case shifted
  /// Nil removes the behavior.
  case behavior(key: String, Behavior?)
  /// The op `focus`. It comes for the root of a scene that is to give up the focus.
  case focus(isWanted: Bool)
}

/// What lets a finger take hold of a simulated layer.
public protocol BodyDragging: AnyObject {
  /// `handle` leads from the layer's position to the finger. Returns false if the layer is not simulated.
  func hold(_ node: Node, at position: Point, handle: Point) -> Bool
  func release(_ node: Node, velocity: Point)
}
