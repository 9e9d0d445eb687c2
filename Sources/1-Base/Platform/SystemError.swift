import Glibc

/// A failed system call: what was tried, and the `errno` that it gave.
public struct SystemError: Error, Equatable, CustomStringConvertible {
  public let action: String
  public let code: Int32

  /// `action` completes "cannot …", as in `open /etc/lamina/lamina.conf`.
  public init(_ action: String, code: Int32 = errno) {
    self.action = action
    self.code = code
  }

  public var reason: String { String(cString: strerror(code)) }
  public var description: String { "cannot \(action): \(reason)" }
}

/// Runs a call that returns -1 and sets `errno` on failure, and runs it again if a signal interrupts it.
@discardableResult
public func systemCall<Result: BinaryInteger>(
  _ action: @autoclosure () -> String, _ call: () -> Result
) throws(SystemError) -> Result {
  while true {
    let result = call()
    if result != -1 { return result }
    let code = errno
    if code != EINTR { throw SystemError(action(), code: code) }
  }
}
