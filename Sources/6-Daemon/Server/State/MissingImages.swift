import Platform
import Video
import Wire

/// The images that restored scenes do without. It looks for them in the assets folders until they return. It polls,
/// because inotify does not tell of a folder that is mounted late.
final class MissingImages {
  private static let interval: Double = 1

  /// When to look again. Nil while nothing is missing, so that an idle daemon sleeps.
  private(set) var deadline: Double?
  private let host: SceneHost
  private let log: Log
  private var names: Set<String> = []
  /// The version of each file that is being loaded, or that turned out to be damaged.
  private var triedVersions: [String: Int] = [:]

  init(host: SceneHost, log: Log) {
    self.host = host
    self.log = log
  }

  func add(_ missing: Set<String>) {
    names.formUnion(missing)
    if !names.isEmpty { deadline = monotonicTime() + Self.interval }
  }

  func lookIfDue(now: Double) {
    guard let due = deadline, due <= now else { return }
    names = names.filter { host.model.existingSlots(named: $0).contains(where: \.isMissing) }
    deadline = names.isEmpty ? nil : now + Self.interval
    for name in names {
      guard let version = version(of: name), version != triedVersions[name] else { continue }
      triedVersions[name] = version
      host.assets.refreshImage(named: name) { [self] error in
        guard let error else { return log.info("state", "the image \(VideoSources.redacted(name).quoted) is back") }
        // Memory may be freed, the player installed, or a URL allowed.
        let mayPass = [.limitExceeded, .notAvailable].contains(RequestError(error).reason) || VideoSources.isURL(name)
        if mayPass { triedVersions[name] = nil }
      }
    }
  }

  /// A video can be missing although it is an upload or a URL, and those have only one version.
  private func version(of name: String) -> Int? {
    let store = host.library.store
    return store.upload(named: name) != nil || VideoSources.isURL(name) ? 0 : store.fileVersion(named: name)
  }
}
