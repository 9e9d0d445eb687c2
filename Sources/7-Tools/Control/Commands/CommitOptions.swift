import LaminaClient
import Wire

extension Option {
  static let duration: Option = Option("duration", "SECONDS", letter: "d", "how long changes take (default: 0.25)")
  static let curve: Option = Option("curve", "NAME", "their timing function: linear, easeOut, steps(4), ...")
  static let spring: Option = Option("spring", "move as a spring does")
  static let bounce: Option = Option("bounce", "B", "a spring that overshoots, from 0 (not at all) to 1")
  static let delay: Option = Option("delay", "SECONDS", "start later")
  static let noAnimation: Option = Option("no-animation", "change at once")
  static let manner: [Option] = [.duration, .curve, .spring, .bounce, .delay, .noAnimation]

  static let wait: Option = Option("wait", letter: "w", "end when the animations have")
  static let name: Option = Option("name", "NAME", "name the commit, so that `control` can drive it")
  static let paused: Option = Option("paused", "start the named commit paused")
  static let transaction: [Option] = [.wait, .name, .paused]
}

extension Invocation {
  /// The params of a commit, but for its ops.
  func commitParams() throws -> JSONObject {
    JSONObject(given: [
      "animation": try manner(), "name": self[.name]?.json, "paused": has(.paused) ? true : nil,
      "wait": has(.wait) ? "completed" : nil,
    ])
  }

  /// Commits ops that were made from the command line, with any local images that they name.
  func commit(_ ops: [JSONObject]) throws {
    var params = try commitParams()
    let list = JSON.array(ops.map(JSON.object))
    params["ops"] = list
    let connection = try connect()
    var assets = LocalAssets()
    try assets.upload(for: list, from: "", over: connection)
    do {
      try show(call("commit", params, over: connection))
    } catch var error as RequestError where error.path.first == .key("ops") {
      // The user wrote no ops, so only the part of the path that they typed is of use.
      error.path = Array(error.path.dropFirst(3))
      throw error
    }
  }

  private func manner() throws -> JSON? {
    let isSpring = has(.spring) || has(.bounce)
    let fields = JSONObject(given: [
      "type": isSpring ? "spring" : nil, "duration": try value(.duration) { $0 },
      "bounce": isSpring ? try value(.bounce) { $0 } ?? 0 : nil, "timingFunction": try value(.curve) { $0 },
      "delay": try value(.delay) { $0 },
    ])
    guard has(.noAnimation) else { return fields.members.isEmpty ? nil : .object(fields) }
    guard fields.members.isEmpty else { throw Failure.usage("--no-animation excludes the other animation options") }
    return false
  }
}
