import Wire

/// What the daemon has drawn since it started, and what it holds now.
public struct Statistics: Equatable, Sendable {
  public let frames: Int
  /// How many of the frames were late.
  public let missed: Int
  public let layers: Int
  public let animations: Int
  public let clients: Int
  public let textureBytes: Int
  /// How much of the limit `memoryBytes` is in use. Nil from a daemon that is too old to have that limit.
  public let memoryBytes: Int?

  init(_ json: JSON) throws {
    frames = try json.read("frames")
    missed = try json.read("missed")
    layers = try json.read("layers")
    animations = try json.read("animations")
    clients = try json.read("clients")
    textureBytes = try json.read("textureBytes")
    memoryBytes = json["memoryBytes"]?.integer
  }
}
