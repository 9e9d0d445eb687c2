/// The animations, actions and behaviors that clients have given a layer.
public struct LayerMotion: Sendable {
  public typealias BehaviorEntry = (behavior: Described<Behavior>, isDescribed: Bool)

  public var actions: Actions?
  public var describedAnimations: [(key: String, animation: Described<Animation>)] = []
  /// Lasting animations that `animate` added; nil stands for a described one that was stopped.
  public var addedAnimations: [(key: String?, animation: Described<Animation>?)] = []
  public var describedBehaviors: [(key: String, behavior: Described<Behavior>)] = []
  /// The behaviors in force.
  public var behaviors: [String: BehaviorEntry] = [:]

  public init() {}

  public func describesAnimation(forKey key: String?) -> Bool { describedAnimations.contains { $0.key == key } }
}

/// A subtree of the model at one moment. Taking it is cheap, and any thread can then write it out.
public struct LayerSnapshot: Sendable {
  public let handle: LayerHandle
  public let id: String?
  /// As they were specified.
  public let values: LayerValues
  /// What a description says in place of some of those: references to variables, and an offset of 0 that is no default.
  public let overrides: [Assignment]
  public let motion: LayerMotion
  /// Without the rows of a list.
  public let sublayers: [LayerSnapshot]
  /// None or one.
  public let mask: [LayerSnapshot]

  public init(
    handle: LayerHandle, id: String?, values: LayerValues, overrides: [Assignment] = [], motion: LayerMotion,
    sublayers: [LayerSnapshot], mask: [LayerSnapshot]
  ) {
    self.handle = handle
    self.id = id
    self.values = values
    self.overrides = overrides
    self.motion = motion
    self.sublayers = sublayers
    self.mask = mask
  }

  public var isTransient: Bool { values.flag(.transient) }
}
