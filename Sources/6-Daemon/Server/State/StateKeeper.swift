import Content
import Engine
import Layers
import Platform
import Wire

/// Brings scenes back at the start, and saves them soon after each change. The I/O thread only takes snapshots.
final class StateKeeper {
  /// Leaves the rest of the promised half second for writing.
  private static let delay: Double = 0.2
  private static let retryDelay: Double = 2
  /// How long a clean stop waits for the last write.
  private static let stopTimeout: Double = 30
  private static let mostLoggedFailures: Int = 20

  /// The scene files that have been applied.
  var sceneFiles: [SceneFile.Stamp] = [] { didSet { scheduleSave() } }
  private let folder: StateFolder
  private let writer: Lock<StateWriter>
  private let host: SceneHost
  private let log: Log
  private let queue: SerialQueue
  /// Nil if the system has no more inotify instances. An emptied folder is then refilled at the next change.
  private let watch: FolderWatch?
  private let missingImages: MissingImages
  /// By asset name, the files that could not be restored.
  private var lostAssets: [String: String] = [:]
  private var changedScenes: Set<String>
  private var haveAssetsChanged: Bool = true
  private var due: Double?
  private var isWriting: Bool = false
  private var failures: Set<String> = []

  /// A folder that cannot be written to is an error only if there is nothing to restore from it.
  init(folder path: String, host: SceneHost, log: Log) throws {
    self.host = host
    self.log = log
    folder = StateFolder(path: path)
    if !folder.hasIndex { try folder.prepare() }
    writer = Lock(StateWriter(folder: folder))
    queue = try SerialQueue(name: "lamina-state")
    watch = try? FolderWatch()
    missingImages = MissingImages(host: host, log: log)
    changedScenes = Set(host.model.sceneNames)
    host.onChange = { [unowned self] in noteChange(ofScenes: $0) }
    host.assets.onChange = { [unowned self] in noteChange(ofAsset: $0) }
    try? watch?.watch(path)
  }

  /// When `work` is next needed.
  var deadline: Double? { earliest(isWriting ? nil : due, missingImages.deadline) }

  /// Readable when `takeFolderChanges` is needed.
  var descriptor: Int32? { watch?.descriptor }

  func restore() -> StateRestorer.Restored {
    let restored = StateRestorer.restore(from: folder, to: host, log: log)
    writer.withLock { writer in
      for (name, asset, file) in restored.assets { writer.remember(asset, named: name, in: file) }
    }
    lostAssets = restored.lostAssets
    missingImages.add(restored.missingImages)
    return restored
  }

  func work(now: Double) {
    missingImages.lookIfDue(now: now)
    guard !isWriting, let due, due <= now else { return }
    isWriting = true
    save(then: host.library.inbox.expect { [self] in finishWriting($0) })
  }

  func takeFolderChanges() {
    for change in watch?.takeChanges() ?? [] {
      switch change {
      case .left(let file) where StateFolder.isDraft(file): break
      case .left, .unknown: scheduleSave()
      case .arrived(let file):
        for (name, lost) in lostAssets where lost == file { recoverAsset(named: name, from: file) }
      }
    }
  }

  /// For a clean stop.
  func saveNow() {
    save { [log] outcome in
      for failure in outcome.failures.prefix(Self.mostLoggedFailures) { log.error("state", failure) }
    }
    queue.drain(within: Self.stopTimeout)
  }

  private func recoverAsset(named name: String, from file: String) {
    let pixelLimit = host.library.uploads.limits.content.imagePixels
    host.library.inbox.onWorker(.heavy) { [folder] in
      try Asset.read(name: name, bytes: folder.read(dataFile: file), pixelLimit: pixelLimit)
    } then: { [self] result in
      guard case .success(let asset) = result, lostAssets[name] == file else { return }
      host.assets.install(asset, named: name) { [log] in log.info("state", "the asset \(name.quoted) is back") }
    }
  }

  private func noteChange(ofScenes names: [String]) {
    for name in names { changedScenes.insert(name) }
    scheduleSave()
  }

  private func noteChange(ofAsset name: String) {
    lostAssets[name] = nil
    haveAssetsChanged = true
    scheduleSave()
  }

  private func scheduleSave(after delay: Double = delay) { due = earliest(due, monotonicTime() + delay) }

  private func save(then done: @escaping @Sendable (StateWriter.Outcome) -> Void) {
    let store = host.library.store
    let epoch = host.model.clock().epoch
    let changes = exchange(&changedScenes, with: []).map { name in
      let laterOps = host.model.pendingCommits(ofScene: name).map { $0.savedOp(epoch: epoch) }
      return (name: name, root: try? host.model.snapshot(scene: name), laterOps: laterOps)
    }
    let update = StateWriter.Update(
      sceneNames: host.model.sceneNames, changes: changes, assets: store.uploads, released: store.released,
      lostAssets: lostAssets, haveAssetsChanged: exchange(&haveAssetsChanged, with: false), sceneFiles: sceneFiles)
    due = nil
    queue.run { [writer] in done(writer.withLock { $0.write(update) }) }
  }

  /// Each failure is logged once, for as long as it lasts.
  private func finishWriting(_ outcome: StateWriter.Outcome) {
    isWriting = false
    try? watch?.watch(folder.path)
    changedScenes.formUnion(outcome.unsavedScenes)
    if !outcome.failures.isEmpty {
      scheduleSave(after: Self.retryDelay)
    } else if !outcome.unsavedScenes.isEmpty {
      scheduleSave(after: 0)
    }
    let old = exchange(&failures, with: Set(outcome.failures))
    for failure in failures.subtracting(old).sorted().prefix(Self.mostLoggedFailures) { log.error("state", failure) }
    if failures.isEmpty, !old.isEmpty { log.info("state", "the state is being saved again") }
  }
}
