/// Why a request was refused: the content of a JSON-RPC error.
public struct RequestError: Error, Equatable, Sendable {
  /// A stable word for scripts, sent as `data.reason`.
  public enum Reason: String, CaseIterable, Sendable {
    case parseError, invalidRequest, unknownMethod, internalError, limitExceeded
    case unknownField, missingField, wrongType, invalidValue, conflictingFields
    case noSuchScene, noSuchLayer, noSuchAnimator, noSuchOutput, noSuchAsset
    case duplicateId, invalidTree, badAsset, notAvailable
  }

  public var reason: Reason
  /// What is wrong and what would be right.
  public var message: String
  /// Where, from the outside in.
  public var path: [PathStep]

  public init(_ reason: Reason, _ message: String, path: [PathStep] = []) {
    self.reason = reason
    self.message = message
    self.path = path
  }

  /// A refusal that names one of `info.limits`.
  public static func limit(_ name: String, _ limit: Int, _ what: String) -> RequestError {
    RequestError(.limitExceeded, "\(what) exceeds the limit \(name) of \(limit)")
  }

  public var code: Int {
    switch reason {
    case .parseError: -32700
    case .invalidRequest: -32600
    case .unknownMethod: -32601
    case .internalError: -32603
    case .limitExceeded: -32001
    default: -32602
    }
  }

  /// The same error, seen from the value that holds the faulty one at `steps`.
  public func within(_ steps: PathStep...) -> RequestError {
    RequestError(reason, message, path: steps + path)
  }

  /// The path as `data.path` has it: `ops[2].values.opacty`.
  public var pathText: String {
    path.reduce(into: "") { text, step in
      switch step {
      case .key(let key): text += text.isEmpty ? key : ".\(key)"
      case .index(let index): text += "[\(index)]"
      }
    }
  }
}

public enum PathStep: Hashable, Sendable {
  case key(String)
  case index(Int)
}

/// Runs `body`, and places any error it throws at `step`. Paths are thus built only on failure.
@inlinable public func at<Result>(_ step: PathStep, _ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch let error as RequestError {
    throw error.within(step)
  }
}
