import Glibc

/// A C library that is loaded when it is first needed, and then stays. A daemon that never needs it spends neither
/// time nor memory on it.
public struct SharedLibrary: @unchecked Sendable {
  /// The library, or one of its functions, is not installed.
  public struct Missing: Error {
    public let reason: String
  }

  private let handle: UnsafeMutableRawPointer

  /// `name` has the version of the interface, as in `libarchive.so.13`.
  public init(_ name: String) throws(Missing) {
    guard let handle = dlopen(name, RTLD_NOW | RTLD_LOCAL) else { throw Missing(reason: String(cString: dlerror())) }
    self.handle = handle
  }

  /// `Function` must be the `@convention(c)` type that the library's header declares.
  public func function<Function>(_ name: String) throws(Missing) -> Function {
    guard let address = dlsym(handle, name) else { throw Missing(reason: "it has no function \(name)") }
    return unsafeBitCast(address, to: Function.self)
  }
}
