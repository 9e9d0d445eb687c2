import Content
import Layers
import Platform
import Wire

/// Brings scenes back at the start, and saves them soon after each change. The I/O thread only takes snapshots.
final class StateKeeper {
  /// Leaves the rest of the promised half second for writing.
  private static let delay = 0.2
  private static let retryDelay = 2.0

  /// The scene files that have been applied.
  var sceneFiles: [SceneFile.Stamp] = [] { didSet { noteChange(of: []) } }
  private let writer: StateWriter
  private let host: SceneHost
  private let log: Log
  private let queue: SerialQueue
  private var changedScenes: Set<String> = []
  private var due: Double?
  private var isWriting = false
  private var lastFailure: String?

  init(folder: String, host: SceneHost, log: Log) throws {
    (self.host, self.log) = (host, log)
    writer = StateWriter(folder: try StateFolder(path: folder))
    queue = try SerialQueue(name: "lamina-state")
    host.onChange = { [unowned self] in noteChange(of: $0) }
    changedScenes = Set(host.model.sceneNames)
  }

  var deadline: Double? { isWriting ? nil : due }

  /// Brings back all that can be read, and returns the scene files that it already takes into account.
  func restore() -> Set<SceneFile.Stamp> {
    var saved = SavedState<JSON>()
    do {
      try CrashCounter.start(in: writer.folder.path)
      saved = try writer.folder.read() ?? saved
    } catch {
      giveUp("the saved state", error)
    }
    for (name, file) in saved.assets {
      do { try restoreAsset(named: name, from: file) } catch { giveUp("the asset \(name.quoted)", error) }
    }
    var known = Set(saved.sceneFiles)
    for params in saved.scenes {
      do {
        try host.commitNow(params, isRestoring: true)
      } catch {
        let name = params["scene"]?.string ?? ""
        giveUp("the scene \(name.quoted)", error)
        known = known.filter { $0.scene != name }
      }
    }
    for name in saved.released { host.library.store.release(name) }
    return known
  }

  func saveIfDue(now: Double) {
    guard let deadline, deadline <= now else { return }
    isWriting = true
    save(then: host.library.inbox.expect { [self] in finishWriting(failure: $0) })
  }

  /// For a clean stop.
  func saveNow() {
    if due != nil { save { [log] in if let failure = $0 { log.error("state", failure) } } }
    queue.drain(within: 30)
  }

  private func restoreAsset(named name: String, from file: String) throws {
    let bytes = try writer.folder.read(asset: file)
    let asset = try Asset(name: name, bytes: bytes, pixelLimit: host.library.uploads.limits.imagePixels)
    host.library.store.store(asset, named: name)
    writer.remember(asset, named: name, in: file)
  }

  private func giveUp(_ what: String, _ error: any Error) {
    log.warning("state", "\(what) is lost: \(error); the damaged state is set aside as \(writer.folder.setAside())")
  }

  private func noteChange(of scenes: [String]) {
    for scene in scenes { changedScenes.insert(scene) }
    if due == nil { due = monotonicTime() + Self.delay }
  }

  private func save(then done: @escaping @Sendable (_ failure: String?) -> Void) {
    let changes = exchange(&changedScenes, with: []).map { (name: $0, root: try? host.model.snapshot(scene: $0)) }
    let update = StateWriter.Update(
      sceneNames: host.model.sceneNames, changes: changes, assets: host.library.store.uploads,
      released: Array(host.library.store.released), sceneFiles: sceneFiles)
    due = nil
    queue.run { [writer] in
      do {
        try writer.write(update)
        done(nil)
      } catch {
        done("the state is not saved: \(error)")
      }
    }
  }

  private func finishWriting(failure: String?) {
    isWriting = false
    if failure != nil { due = monotonicTime() + Self.retryDelay }
    guard (failure == nil) != (lastFailure == nil) else { return }
    lastFailure = failure
    if let failure { log.error("state", failure) } else { log.info("state", "the state is being saved again") }
  }
}
