/// A key by its evdev code and name.
public struct Key: Hashable, Sendable {
  public let code: Int
  public let name: String

  public init(code: Int, name: String) {
    self.code = code
    self.name = name
  }
}

/// What `sendsKey` or the method `key` types.
public enum KeyInput: Equatable, Sendable {
  case key(Key)
  case text(String)
}
