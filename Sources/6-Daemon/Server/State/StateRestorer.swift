import Content
import Layers
import Memory
import Wire

/// Brings back all of the saved state that can be read.
struct StateRestorer {
  struct Restored {
    var hasScenes: Bool = false
    /// The scene files that the restored scenes already take into account.
    var sceneFiles: Set<SceneFile.Stamp> = []
    var assets: [(name: String, asset: Asset, file: String)] = []
    /// By asset name, the files that could not be read.
    var lostAssets: [String: String] = [:]
    /// The images that the scenes name and do without.
    var missingImages: Set<String> = []
  }

  /// A scene with more omissions than this has the rest only counted.
  private static let mostLoggedOmissions: Int = 20

  private let folder: StateFolder
  private let host: SceneHost
  private let log: Log
  private var restored: Restored = Restored()
  private var asidePath: String?

  static func restore(from folder: StateFolder, to host: SceneHost, log: Log) -> Restored {
    // What was saved under a higher limit opens whole if the machine has the memory. Only more is then refused.
    let limit = MemoryBudget.shared.limit
    MemoryBudget.shared.limit = max(limit, MachineMemory.bytes)
    defer { MemoryBudget.shared.limit = limit }
    var restorer = StateRestorer(folder: folder, host: host, log: log)
    do {
      try CrashCounter.start(in: folder.path)
      if folder.hasIndex { restorer.restore(try folder.readIndex()) }
    } catch {
      restorer.giveUp("the saved state", error)
    }
    return restorer.restored
  }

  private init(folder: StateFolder, host: SceneHost, log: Log) {
    self.folder = folder
    self.host = host
    self.log = log
  }

  private mutating func restore(_ index: StateIndex<JSON>) {
    var list = AssetList()
    do { list = try AssetList(folder.read(index.assets)) } catch { giveUp("the list of assets", error) }
    for (name, file) in list.files { restoreAsset(named: name, from: file) }
    restored.sceneFiles = Set(index.sceneFiles)
    for (name, part) in index.scenes {
      do {
        try restoreScene(named: name, from: part)
      } catch {
        giveUp("the scene \(name.quoted)", error)
        restored.sceneFiles = restored.sceneFiles.filter { $0.scene != name }
      }
    }
    list.released.forEach(host.assets.release)
  }

  private mutating func restoreAsset(named name: String, from file: String) {
    do {
      let pixelLimit = host.library.uploads.limits.content.imagePixels
      let asset = try Asset.read(name: name, bytes: folder.read(dataFile: file), pixelLimit: pixelLimit)
      host.library.store.store(asset, named: name)
      restored.assets.append((name, asset, file))
    } catch {
      log.warning("state", "the asset \(name.quoted) is left out until its file returns: \(error)")
      restored.lostAssets[name] = file
    }
  }

  private mutating func restoreScene(named name: String, from part: StateIndex<JSON>.Part) throws {
    let commit = try host.makeReader().commit(folder.read(part), isRestoring: true)
    try host.commitNow(commit)
    restored.hasScenes = true
    for image in commit.images where image.slot.isMissing { restored.missingImages.insert(image.slot.name) }
    let omissions = host.model.omissions
    let subject = "the scene \(name.quoted) is restored without"
    for omission in omissions.prefix(Self.mostLoggedOmissions) {
      log.warning("state", "\(subject) a part: \(omission)")
    }
    if omissions.count > Self.mostLoggedOmissions {
      log.warning("state", "\(subject) \(omissions.count - Self.mostLoggedOmissions) more parts")
    }
  }

  private mutating func giveUp(_ what: String, _ error: any Error) {
    let path = asidePath ?? folder.setAside()
    asidePath = path
    log.warning("state", "\(what) is lost: \(error); the damaged state is set aside as \(path)")
  }
}
