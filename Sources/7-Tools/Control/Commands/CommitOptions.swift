import LaminaClient
import Wire

extension Option {
  static let duration: Option = Option("duration", "SECONDS", letter: "d", "how long changes take (default: 0.25)")
  static let curve: Option = Option("curve", "NAME", "their timing function: linear, easeOut, steps(4), ...")
  static let spring: Option = Option("spring", "animate with a spring")
  static let bounce: Option = Option("bounce", "B", "a spring that overshoots, from 0 (not at all) to 1")
  static let delay: Option = Option("delay", "SECONDS", "start later")
  static let additive: Option = Option("additive", "add to the changes that are still running, for live values")
  static let noAnimation: Option = Option("no-animation", "change at once")
  static let animation: [Option] = [.duration, .curve, .spring, .bounce, .delay, .additive, .noAnimation]

  static let wait: Option = Option("wait", letter: "w", "exit when the animations have ended")
  static let presented: Option = Option("presented", "exit when the change is on the screen")
  static let name: Option = Option("name", "NAME", "name the commit, so that `control` can drive it")
  static let paused: Option = Option("paused", "start the named commit paused")
  static let transaction: [Option] = [.wait, .presented, .name, .paused]
}

extension Invocation {
  private static let stepsToOpField: Int = 3

  /// The params of a commit, without its ops.
  func commitParams() throws -> JSONObject {
    JSONObject(given: [
      "animation": try animation(), "name": self[.name]?.json, "paused": has(.paused) ? true : nil,
      "wait": try wait()?.rawValue.json,
    ])
  }

  /// Prints the result of a commit. It warns if the commit was waited for, and nobody could see it.
  func show(commitResult result: JSON, as text: () -> String? = { nil }) throws {
    try show(result, as: text)
    passOnWarnings(of: result)
    if result["shown"] == false, !has(.json) {
      Console.note("warning: the change is not visible, because the scene's output is off or absent")
    }
  }

  /// With `--json` they are in the result.
  func passOnWarnings(of result: JSON) {
    for warning in has(.json) ? [] : result["warnings"]?.array ?? [] {
      Console.note("warning: \((warning.string ?? "").printable)")
    }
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
      try show(commitResult: call("commit", params, over: connection))
    } catch var error as RequestError where error.path.first == .key("ops") {
      // The user wrote no ops, so the error leaves out the start of its path, such as `ops[0].values`.
      error.path = Array(error.path.dropFirst(Self.stepsToOpField))
      throw error
    }
  }

  private func wait() throws -> Wait? {
    guard !(has(.wait) && has(.presented)) else { throw Failure.usage("give either --wait or --presented") }
    return has(.wait) ? .completed : has(.presented) ? .presented : nil
  }

  private func animation() throws -> JSON? {
    let isSpring = has(.spring) || has(.bounce)
    let fields = JSONObject(given: [
      "type": isSpring ? "spring" : nil, "duration": try value(.duration) { $0 },
      "bounce": isSpring ? try value(.bounce) { $0 } ?? 0 : nil, "timingFunction": try value(.curve) { $0 },
      "delay": try value(.delay) { $0 }, "additive": has(.additive) ? true : nil,
    ])
    guard has(.noAnimation) else { return fields.members.isEmpty ? nil : .object(fields) }
    guard fields.members.isEmpty else { throw Failure.usage("--no-animation excludes the other animation options") }
    return false
  }
}
