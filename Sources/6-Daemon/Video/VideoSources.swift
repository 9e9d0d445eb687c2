import Wire

/// The setting `video-sources`: the beginnings of the URLs that may be played.
public struct VideoSources: Equatable, Sendable {
  private static let cameraScheme: String = "v4l2:"
  private static let networkSchemes: [String] = ["http://", "https://", "rtsp://", "rtsps://", "rtspt://"]
  private static let longestURL: Int = 2048
  private static let hiddenPart: String = "…"

  private let prefixes: [String]

  public init(_ prefixes: [String] = []) { self.prefixes = prefixes }

  /// Throws unless `prefix` can be an entry.
  public static func check(prefix: String) throws {
    guard !(networkSchemes + [cameraScheme]).contains(where: prefix.hasPrefix) else { return }
    let schemes = networkSchemes.joined(separator: ", ")
    throw JSON.string(redacted(prefix)).mismatch("a URL that begins with \(schemes) or \(cameraScheme)")
  }

  /// Any other name is that of an asset or a file.
  public static func isURL(_ name: String) -> Bool {
    let scheme = name.utf8.prefix { $0 != UInt8(ascii: ":") && $0 != UInt8(ascii: "/") }
    return name.hasPrefix(cameraScheme) || name.utf8.dropFirst(scheme.count).starts(with: "://".utf8)
  }

  /// The text with the user, the password and the query taken out of each URL in it.
  public static func redacted(_ text: String) -> String {
    guard let marker = text.indices.first(where: { text[$0...].hasPrefix("://") }) else { return text }
    let start = text.index(marker, offsetBy: "://".count)
    // People write passwords with slashes and spaces as they are.
    let host = text[start...].lastIndex(of: "@").map(text.index(after:)) ?? start
    let end = text[host...].firstIndex(where: \.isWhitespace) ?? text.endIndex
    let address = text[host..<end].prefix { $0 != "?" }
    let url = (host > start ? hiddenPart + "@" : "") + address + (address.endIndex < end ? "?" + hiddenPart : "")
    return String(text[..<start]) + String(url) + redacted(String(text[end...]))
  }

  public func check(_ url: String) throws(RequestError) {
    guard url.utf8.count <= Self.longestURL, url.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw .badVideo(url, "a URL has at most \(Self.longestURL) ASCII characters, with %20 for a space")
    }
    guard !Self.hasParentStep(url) else { throw .badVideo(url, "the path of a URL may not have the step \"..\"") }
    guard prefixes.contains(where: { Self.allows(url, prefix: $0) }) else {
      throw .badVideo(url, "it does not begin with any entry of \"video-sources\" in the configuration")
    }
  }

  /// As the player takes it.
  static func playerURL(_ url: String) -> String {
    guard url.hasPrefix(cameraScheme) else { return url }
    return cameraScheme + "///" + url.dropFirst(cameraScheme.count).drop { $0 == "/" }
  }

  /// A prefix that ends inside a host's name or a number does not let a URL continue that to another one.
  private static func allows(_ url: String, prefix: String) -> Bool {
    guard url.hasPrefix(prefix) else { return false }
    let rest = url.dropFirst(prefix.count)
    guard let scheme = networkSchemes.first(where: prefix.hasPrefix) else {
      return playerURL(url).hasPrefix(cameraScheme + "///dev/") && (rest.isEmpty || prefix.last?.isNumber == false)
    }
    let host = prefix.dropFirst(scheme.count)
    if host.isEmpty || host.contains("/") { return true }
    var restOfHost = rest.prefix { $0 != "/" }
    if host.last == "." || host.last == ":" { restOfHost = restOfHost.drop(while: \.isNumber) }
    return restOfHost.isEmpty || (restOfHost.first == ":" && restOfHost.dropFirst().allSatisfy(\.isNumber))
  }

  /// Servers decode escapes before they follow a path, and some take a backslash for a slash.
  private static func hasParentStep(_ url: String) -> Bool {
    var path = ""
    for character in url.lowercased().prefix(while: { $0 != "?" }) {
      path.append(character == "\\" ? "/" : character)
      for (escape, meaning) in [("%2e", "."), ("%2f", "/"), ("%5c", "/")] where path.hasSuffix(escape) {
        path.removeLast(escape.count)
        path += meaning
      }
    }
    return path.split { "/;#".contains($0) }.contains("..")
  }
}

extension RequestError {
  public static func badVideo(_ name: String, _ cause: String) -> RequestError {
    RequestError(.badAsset, "cannot play \(VideoSources.redacted(name).quoted): \(VideoSources.redacted(cause))")
  }
}
