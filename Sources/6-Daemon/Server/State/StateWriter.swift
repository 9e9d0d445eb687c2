import Content
import Glibc
import LayerSyntax
import Layers
import Memory
import Platform
import Wire

/// Brings the state folder up to date, and writes nothing again that is still there. A part that cannot be written
/// does not keep the others from being saved. The index is replaced in one step, after the files that it names.
struct StateWriter {
  struct Update: Sendable {
    /// Oldest first.
    var sceneNames: [String]
    /// A scene that has ended has no root.
    var changes: [(name: String, root: LayerSnapshot?, laterOps: [JSONObject])]
    var assets: [String: Asset]
    var released: Set<String>
    /// By asset name, the files that could not be restored. They stay in the index, in case they return.
    var lostAssets: [String: String]
    var haveAssetsChanged: Bool
    var sceneFiles: [SceneFile.Stamp]
  }

  struct Outcome: Sendable {
    /// What is not saved, and why.
    var failures: [String] = []
    /// The scenes that the next update must have among its changes.
    var unsavedScenes: [String] = []
  }

  private typealias Part = StateIndex<[UInt8]>.Part

  private struct SavedAsset {
    /// Weak, so that the memory of a released asset is free at once.
    weak var object: (any AnyObject & Sendable)?
    let file: String
    let byteCount: Int
  }

  /// The index holds so many bytes of scenes, and as many of the list of assets.
  private static let mostInlineBytes: Int = 32 << 10
  /// Assets leave room for the next index, and for the next version of the largest scene.
  private static let roomForIndex: Int = 256 << 10

  private let folder: StateFolder
  /// Transient scenes are absent.
  private var scenes: [String: (part: Part, byteCount: Int)] = [:]
  private var assets: [String: SavedAsset] = [:]
  /// Nil when it has to be made again.
  private var assetList: Part?
  private var hasAllAssets: Bool = false
  private var indexFingerprint: String?
  /// What is in the folder, during one update.
  private var files: Set<String> = []
  private var outcome: Outcome = Outcome()

  init(folder: StateFolder) { self.folder = folder }

  /// For an asset that has been read from the folder.
  mutating func remember(_ asset: Asset, named name: String, in file: String) {
    assets[name] = SavedAsset(object: asset.object, file: file, byteCount: asset.bytes.count)
  }

  mutating func write(_ update: Update) -> Outcome {
    outcome = Outcome()
    if update.haveAssetsChanged { assetsChanged() }
    do {
      try surveyFolder()
    } catch {
      return Outcome(failures: ["the state is not saved: \(error)"], unsavedScenes: update.changes.map(\.name))
    }
    for (name, root, laterOps) in update.changes { write(scene: name, root, laterOps: laterOps) }
    for (name, scene) in scenes where scene.part.file.map(files.contains) == false {
      outcome.unsavedScenes.append(name)
    }
    do {
      var failures = writeAssets(of: update)
      let hasFreedRoom = try writeIndex(of: update)
      if !failures.isEmpty, hasFreedRoom {
        failures = writeAssets(of: update)
        try writeIndex(of: update)
      }
      outcome.failures += failures
    } catch {
      outcome.failures.append("the state is not saved: \(error)")
    }
    return outcome
  }

  /// Removes drafts, and notices what others have removed.
  private mutating func surveyFolder() throws {
    try folder.prepare()
    files = Set(try File.names(in: folder.path))
    for draft in files where StateFolder.isDraft(draft) { folder.remove(draft) }
    if !files.contains(StateFolder.indexName) { indexFingerprint = nil }
    if assetList?.file.map(files.contains) == false { assetList = nil }
    forgetAssetsWithoutFiles()
  }

  private mutating func assetsChanged() {
    assetList = nil
    hasAllAssets = false
  }

  private mutating func forgetAssetsWithoutFiles() {
    for (name, asset) in assets where !files.contains(asset.file) {
      assets[name] = nil
      assetsChanged()
    }
  }

  /// If the scene cannot be written, its last version stays.
  private mutating func write(scene name: String, _ root: LayerSnapshot?, laterOps: [JSONObject]) {
    let old = scenes.removeValue(forKey: name)
    guard let root, !root.isTransient else { return }
    let text = root.savedText(scene: name, endingWith: laterOps)
    let memory = MemoryBudget.shared.charge(text.capacity)
    defer { withExtendedLifetime(memory) {} }
    let inlineBytes = scenes.values.reduce(0) { $0 + ($1.part.file == nil ? $1.byteCount : 0) }
    do {
      scenes[name] = (try part(for: text, .scene, inlineRoom: Self.mostInlineBytes - inlineBytes), text.count)
    } catch {
      scenes[name] = old
      outcome.failures.append("the scene \(name.quoted) is not saved: \(error)")
      outcome.unsavedScenes.append(name)
    }
  }

  /// Returns the failures. An asset that fails is left out, rather than saved with the bytes that it had before.
  private mutating func writeAssets(of update: Update) -> [String] {
    guard !hasAllAssets else { return [] }
    var failures: [String] = []
    assets = assets.filter { name, saved in update.assets[name].map { $0.object === saved.object } ?? false }
    let keptFree = Self.roomForIndex + (scenes.values.map(\.byteCount).max() ?? 0)
    for (name, asset) in update.assets where assets[name] == nil {
      do {
        guard asset.bytes.count <= folder.freeBytes - keptFree else {
          throw Failure("its \(asset.bytes.count) bytes do not fit the state folder")
        }
        // A file of that name may be the damaged one that this upload replaces, so it is always written.
        let file = StateFolder.name(of: asset.bytes, .asset)
        try folder.write(asset.bytes, to: file)
        files.insert(file)
        remember(asset, named: name, in: file)
        assetList = nil
      } catch {
        failures.append("the asset \(name.quoted) is not saved: \(error)")
      }
    }
    hasAllAssets = failures.isEmpty
    return failures
  }

  /// Then removes the files that it no longer names, and returns whether there were any.
  @discardableResult private mutating func writeIndex(of update: Update) throws -> Bool {
    let assetFiles = assets.mapValues(\.file).merging(update.lostAssets) { saved, _ in saved }
    let list =
      try assetList
      ?? part(
        for: AssetList(files: assetFiles, released: Array(update.released)).text, .assetList,
        inlineRoom: Self.mostInlineBytes)
    assetList = list
    let transient = Set(update.sceneNames.filter { scenes[$0] == nil })
    let index = StateIndex(
      scenes: update.sceneNames.compactMap { name in scenes[name].map { (name, $0.part) } }, assets: list,
      sceneFiles: update.sceneFiles.filter { !transient.contains($0.scene) })
    let text = index.text
    if case let new = fingerprint(of: text), new != indexFingerprint {
      try writeMakingRoom(text, to: StateFolder.indexName)
      indexFingerprint = new
    }
    let unused = files.filter(StateFolder.isDataFile).subtracting(assetFiles.values)
      .subtracting((index.scenes.map(\.part) + [list]).compactMap(\.file))
    unused.forEach(folder.remove)
    files.subtract(unused)
    return !unused.isEmpty
  }

  private mutating func part(for text: [UInt8], _ kind: StateFolder.Kind, inlineRoom: Int) throws -> Part {
    guard text.count > inlineRoom else { return .inline(text) }
    let file = StateFolder.name(of: text, kind)
    let isInUse = scenes.values.contains { $0.part.file == file }
    if !isInUse || !files.contains(file) { try writeMakingRoom(text, to: file) }
    return .file(file)
  }

  /// Scenes matter more than assets, so in a full folder the largest assets make way.
  private mutating func writeMakingRoom(_ bytes: [UInt8], to name: String) throws {
    while true {
      do {
        try folder.write(bytes, to: name)
        files.insert(name)
        return
      } catch {
        let assetBytes = assets.values.reduce(0) { $0 + $1.byteCount }
        guard error.code == ENOSPC, bytes.count - assetBytes <= folder.freeBytes,
          let largest = assets.values.max(by: { $0.byteCount < $1.byteCount })
        else { throw error }
        folder.remove(largest.file)
        files.remove(largest.file)
        forgetAssetsWithoutFiles()
      }
    }
  }
}
