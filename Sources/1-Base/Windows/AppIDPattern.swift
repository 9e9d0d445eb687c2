/// The `appId` of a `surface` layer, in which `*` stands for any text.
public struct AppIDPattern: Hashable, Sendable {
  /// In bytes. The rest of a longer app id is ignored, which bounds the cost of a match.
  public static let longestAppID: Int = 255

  /// The texts before, between and after the wildcards.
  private let parts: [[UInt8]]

  public init(_ text: String) {
    let all = text.utf8.split(separator: UInt8(ascii: "*"), omittingEmptySubsequences: false)
    parts = all.indices.filter { $0 == 0 || $0 == all.count - 1 || !all[$0].isEmpty }.map { Array(all[$0]) }
  }

  public func matches(_ appID: String) -> Bool {
    var rest = Array(appID.utf8)[...]
    guard parts.count > 1, let suffix = parts.last else { return rest.elementsEqual(parts[0]) }
    guard rest.starts(with: parts[0]) else { return false }
    rest = rest.dropFirst(parts[0].count)
    for part in parts.dropFirst().dropLast() {
      guard let start = rest.indices.first(where: { rest[$0...].starts(with: part) }) else { return false }
      rest = rest[(start + part.count)...]
    }
    return rest.suffix(suffix.count).elementsEqual(suffix)
  }

  /// The window that a layer with this pattern shows.
  public func newestMatch(in windows: [OpenWindow]) -> OpenWindow? {
    windows.last { $0.isMapped && matches($0.appID) }
  }
}
