import Platform
import Wire

/// A file in an assets folder that the player reads by itself. Two are equal only if the file has not changed.
public struct VideoFile: Hashable, Sendable {
  private let file: AssetFile

  public init(finding name: String, in folders: [String]) throws(RequestError) {
    file = try AssetFile(finding: name, in: folders)
    guard file.size > 0 else { throw .badAsset(name, "it is empty") }
  }

  public func open(name: String) throws(RequestError) -> FileDescriptor {
    do { return try file.open() } catch { throw .badAsset(name, error.description) }
  }
}
