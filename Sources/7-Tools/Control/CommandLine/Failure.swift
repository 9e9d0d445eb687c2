import LaminaClient
import Wire

/// How `laminactl` ends. Scripts rely on these numbers.
enum ExitStatus: Int32, CaseIterable {
  case success, failure, usage, unreachable, notFound

  var meaning: String {
    switch self {
    case .success: "done"
    case .failure: "the daemon refused, a file is wrong, or doctor found a problem"
    case .usage: "the command line is wrong"
    case .unreachable: "the daemon is not running, not allowed, or went away"
    case .notFound: "no such scene, layer, animator, output or asset"
    }
  }
}

/// Any error, ready to be shown.
struct Failure: Error, Equatable {
  var status: ExitStatus = .failure
  var message: String
  /// The protocol's `reason`, if the daemon refused a request.
  var reason: RequestError.Reason?
  var source: SourceError?

  static func usage(_ message: String) -> Failure { Failure(status: .usage, message: message) }

  /// An error in a file starts with its location, so that editors can jump to it.
  var text: String { (source?.description ?? "laminactl: \(message)").printable }

  var json: JSON {
    let fields = JSONObject(given: [
      "message": message.json, "reason": reason?.rawValue.json, "file": source?.file.json,
      "line": source?.line?.json, "column": source?.column?.json,
    ])
    return ["error": .object(fields)]
  }
}

extension Failure {
  /// A refusal that is about a file.
  init(_ error: SourceError, reason: RequestError.Reason) {
    self.init(message: error.message, reason: reason, source: error)
  }

  init(_ error: any Error) {
    switch error {
    case let failure as Failure: self = failure
    case let error as SourceError: self.init(message: error.message, source: error)
    case let error as ConnectionError: self.init(status: .unreachable, message: error.description)
    case let error as RequestError:
      let isMissing = [.noSuchScene, .noSuchLayer, .noSuchAnimator, .noSuchOutput, .noSuchAsset].contains(error.reason)
      self.init(status: isMissing ? .notFound : .failure, message: error.description, reason: error.reason)
    default: self.init(message: "\(error)")
    }
  }
}
