import Layers
import Wire

/// Something that happened on the stage.
public struct StageEvent: Sendable {
  public enum Kind: Sendable {
    case animationStarted(key: String?)
    case animationStopped(key: String?, finished: Bool)
    /// Comes exactly once for every transaction.
    case completed(transaction: Int, name: String?, finished: Bool)
    /// For `SceneModel.forgetAnimator`; no client hears of it.
    case animatorEnded(transaction: Int, name: String)
    /// For `SceneModel.rewindAnimator`.
    case animatorAwaitsRewind(transaction: Int, name: String)
    /// For `SceneModel.absorb`; no client hears of it.
    case listView(ListViewReport)
    /// For `SceneModel.editField`.
    case fieldEdit(LayerHandle, FieldEdit)
    /// For `SceneModel.reveal`.
    case reveal(LayerHandle)
    /// Keys are waiting for a keymap, which only another thread may compile.
    case needsKeymap
    case simulation(SimulationEvent)
    /// Any other event of the protocol, with its own fields.
    case other(name: String, fields: JSONObject)
  }

  public let kind: Kind
  public let time: Double
  public let scene: String?
  public let id: String?
  /// The key of the item whose row holds the layer.
  public let item: String?

  public init(_ kind: Kind, time: Double, node: Node? = nil) {
    self.init(kind, time: time, scene: node?.scene, id: node?.id, item: node?.enclosingItem)
  }

  /// For a layer that may have lost its id by now.
  public init(_ kind: Kind, time: Double, scene: String?, id: String?, item: String? = nil) {
    self.kind = kind
    self.time = time
    self.scene = scene
    self.id = id
    self.item = item
  }
}
