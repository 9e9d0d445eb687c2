import Layers
import Wire

/// A named tree of layers.
final class ModelScene {
  /// An error lists the ids of a scene that has no more than this, and else searches so many for a similar one.
  private static let mostListedIDs: Int = 24
  private static let mostSearchedIDs: Int = 2000

  let name: String
  /// Of two scenes with the same `zPosition`, the higher age is in front.
  let age: Int
  var root: ModelLayer
  var layersByID: [String: ModelLayer]
  /// False until the scene has been on an output; a first size resizes no sublayers.
  var hasBeenSized: Bool = false
  /// By key.
  var pendingCommits: [String: PendingCommit] = [:]
  var pixelGrid: PixelGrid = PixelGrid()

  init(name: String, root: ModelLayer) {
    self.name = name
    self.root = root
    age = root.handle.number
    layersByID = [Commit.rootID: root]
  }

  func layer(_ id: String) throws -> ModelLayer {
    guard let layer = layersByID[id] else {
      let ids = layersByID.keys
      let candidates = ids.count > Self.mostListedIDs ? Array(ids.prefix(Self.mostSearchedIDs)) : ids.sorted()
      throw RequestError.unknown("layer", id, among: candidates, reason: .noSuchLayer)
    }
    return layer
  }
}
