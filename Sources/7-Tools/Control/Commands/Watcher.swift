import LaminaClient
import Platform

/// `apply --watch`. It keeps running after an error in the file, and after a restart of the daemon.
///
/// It polls, which also works on network file systems and with editors that save by renaming.
final class Watcher {
  private static let interval: Double = 0.1

  private let invocation: Invocation
  private let path: String
  private let params: JSONObject
  private var assets: LocalAssets = LocalAssets()

  init(_ invocation: Invocation) throws {
    self.invocation = invocation
    path = invocation.operands[0]
    params = try invocation.commitParams()
    guard FileStamp(path) != nil else { throw Failure(message: "\(path) is not a file that can be watched") }
  }

  func run() throws {
    var connection: Connection? = try invocation.connect()
    while true {
      do {
        try follow(over: connection ?? invocation.connect())
      } catch let error as ConnectionError {
        if error.reason == .lost { Console.note("laminactl: \(error); waiting for it") }
        connection = nil
        // The next daemon may not have the uploads.
        assets = LocalAssets()
        sleep(seconds: Connection.retryInterval)
      }
    }
  }

  private var stamps: [String: FileStamp] {
    assets.paths.union([path]).reduce(into: [:]) { $0[$1] = FileStamp($1) }
  }

  private func follow(over connection: Connection) throws -> Never {
    while true {
      let before = stamps
      try apply(over: connection)
      // What was saved while it was being applied counts as a change.
      let applied = stamps.merging(before) { $1 }
      var earlier = applied
      var latest = applied
      // Files must be unchanged for one interval, so that a half-written one is not read.
      while latest == applied || latest != earlier {
        _ = try connection.nextEvent(until: monotonicTime() + Self.interval)
        earlier = latest
        latest = stamps
      }
    }
  }

  private func apply(over connection: Connection) throws {
    do {
      let result = try SceneFile(path: path)
        .apply(over: connection, scene: invocation[.scene], params: params, assets: &assets)
      try invocation.show(commitResult: result) { "applied \(path.printable)" }
    } catch let error where !(error is ConnectionError) {
      invocation.complain(about: error)
    }
  }
}
