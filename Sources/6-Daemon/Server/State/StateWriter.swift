import Content
import Layers
import Platform
import Wire

/// Writes the state folder, and does no work again for a scene or an asset that is as it was.
final class StateWriter: Sendable {
  struct Update: Sendable {
    /// Oldest first.
    var sceneNames: [String]
    /// A scene that has ended has no root.
    var changes: [(name: String, root: LayerSnapshot?)]
    var assets: [String: Asset]
    var released: [String]
    var sceneFiles: [SceneFile.Stamp]
  }

  private struct Written {
    /// Transient scenes are absent.
    var scenes: [String: [UInt8]] = [:]
    var assets: [String: (asset: Asset, file: String)] = [:]
  }

  let folder: StateFolder
  private let written = Lock(Written())

  init(folder: StateFolder) { self.folder = folder }

  func remember(_ asset: Asset, named name: String, in file: String) {
    written.withLock { $0.assets[name] = (asset, file) }
  }

  func write(_ update: Update) throws {
    try written.withLock { written in
      for (name, root) in update.changes {
        written.scenes[name] = nil
        guard let root, !root.isTransient else { continue }
        var text: [UInt8] = []
        (["scene": .string(name), "ops": .array(root.restoringOps)] as JSON).write(to: &text)
        written.scenes[name] = text
      }
      written.assets = written.assets.filter { update.assets[$0.key] != nil }
      // Arrays that share their storage compare at once.
      for (name, asset) in update.assets where written.assets[name]?.asset.bytes != asset.bytes {
        written.assets[name] = (asset, try folder.write(asset: asset.bytes))
      }
      let transient = Set(update.sceneNames.filter { written.scenes[$0] == nil })
      try folder.write(
        SavedState(
          scenes: update.sceneNames.compactMap { written.scenes[$0] }, assets: written.assets.mapValues(\.file),
          released: update.released, sceneFiles: update.sceneFiles.filter { !transient.contains($0.scene) }))
    }
  }
}
