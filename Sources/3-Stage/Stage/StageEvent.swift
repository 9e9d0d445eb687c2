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
    case simulation(SimulationEvent)
    /// Any other event of the protocol, with its own fields.
    case other(name: String, fields: JSONObject)
  }

  public let kind: Kind
  public let time: Double
  public let scene: String?
  public let id: String?

  public init(_ kind: Kind, time: Double, node: Node? = nil) {
    self.init(kind, time: time, scene: node?.scene, id: node?.id)
  }

  /// For a layer that may have lost its id by now.
  public init(_ kind: Kind, time: Double, scene: String?, id: String?) {
    self.kind = kind
    self.time = time
    self.scene = scene
    self.id = id
  }
}
