import Wire

/// How much all scenes together may hold.
public struct SceneLimits: Equatable, Sendable {
  public var treeDepth: Int = 128
  /// Replicated layers count once per copy.
  public var layers: Int = 100_000
  public var particles: Int = 200_000
  public var dynamicItems: Int = 5000
  public var textureBytes: Int = 256 << 20
  public var scenes: Int = 4096
  public var videos: Int = 16
  /// The commits that `later` has left waiting.
  public var pendingCommits: Int = 10_000
  /// The layers and animations that the ops of one commit go over beyond those that they name.
  public var commitWork: Int = 10_000_000

  /// Animations on one layer, and behaviors on one layer.
  public static let entriesPerLayer: Int = 4096

  public init() {}

  public func check(layers count: Double = 0, items: Double = 0, particles alive: Double = 0, depth: Int = 0) throws {
    if count > Double(layers) { throw RequestError.limit("layers", layers, "the number of layers") }
    if items > Double(dynamicItems) {
      throw RequestError.limit("dynamicItems", dynamicItems, "the number of dynamic items")
    }
    if alive > Double(particles) {
      throw RequestError.limit("particles", particles, "the number of live particles, birthRate times lifetime,")
    }
    if depth > treeDepth { throw RequestError.limit("treeDepth", treeDepth, "the depth of the layer tree") }
  }

  public static func check(entries: Int) throws {
    if entries > entriesPerLayer {
      throw RequestError(
        .limitExceeded, "a layer may have at most \(entriesPerLayer) animations, and as many behaviors")
    }
  }
}
