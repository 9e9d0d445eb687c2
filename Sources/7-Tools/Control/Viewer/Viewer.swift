import LaminaClient
import Platform
import Wire

/// Answers the page's requests. All paths start with `/TOKEN/`, so only someone with the printed address has access.
final class Viewer: Sendable {
  /// The page can look, touch and type, but not commit.
  private static let allowedMethods: [String] = ["info", "stats", "dump", "get", "hitTest", "convert", "touch", "key"]
  private static let files: [String: HTTPResponse] = [
    "": HTTPResponse(type: "text/html; charset=utf-8", body: PackageResources.index_html),
    "viewer.css": HTTPResponse(type: "text/css; charset=utf-8", body: PackageResources.viewer_css),
    "viewer.js": HTTPResponse(type: "text/javascript; charset=utf-8", body: PackageResources.viewer_js),
  ]

  /// The page's graph shows this many frames.
  private static let keptFrames: Int = 300
  /// The numbers that have 16 hexadecimal digits.
  private static let tokenHalves: ClosedRange<UInt64> = 1 << 60 ... .max

  let token: String = (0..<2).map { _ in String(UInt64.random(in: tokenHalves), radix: 16) }.joined()
  private let socket: String?
  private let recent: Lock<(count: Int, frames: [JSON])> = Lock((0, []))

  init(socket: String?) { self.socket = socket }

  func record(frame: JSON) {
    recent.withLock { recent in
      recent.count += 1
      recent.frames.append(frame)
      if recent.frames.count >= 2 * Self.keptFrames { recent.frames.removeFirst(Self.keptFrames) }
    }
  }

  func respond(to request: HTTPRequest) -> HTTPResponse {
    guard Self.isLoopback(host: request.host) else { return .refusal(.forbidden, "use 127.0.0.1 or localhost") }
    let parts = request.path.split(separator: "/", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
    guard parts.count == 3, matchesToken(parts[1]) else {
      return .refusal(.forbidden, "use the address that laminactl printed")
    }
    if request.method == "GET", let file = Self.files[parts[2]] { return file }
    guard request.method == "POST" else { return .refusal(.notFound, "there is no such page") }
    do {
      return try answer(parts[2], JSON(parsing: request.body).asObject())
    } catch {
      return Self.response(Failure(error).json, status: error is ConnectionError ? .serviceUnavailable : .badRequest)
    }
  }

  /// Each request has a connection of its own, so a slow snapshot delays no touch, and a restart needs no handling.
  private func answer(_ method: String, _ params: JSONObject) throws -> HTTPResponse {
    switch method {
    case "snapshot":
      return HTTPResponse(
        type: "image/png", body: try Connection(socket: socket).snapshot(of: params["output"]?.string).png)
    case "frames":
      let (count, frames) = recent.withLock { $0 }
      let seen = min(max(params["after"]?.integer ?? 0, 0), count)
      return Self.response(["count": count.json, "frames": .array(frames.suffix(count - seen))])
    case _ where Self.allowedMethods.contains(method):
      return Self.response(try Connection(socket: socket).call(method, params))
    default: return .refusal(.notFound, "the viewer does not pass that method on")
    }
  }

  private static func response(_ json: JSON, status: HTTPStatus = .ok) -> HTTPResponse {
    HTTPResponse(status: status, type: "application/json", body: Array(json.text.utf8))
  }

  /// This prevents DNS rebinding: another site can point its own name at 127.0.0.1, but cannot choose this header. Any
  /// port is accepted, because `ssh -L` may forward another one.
  private static func isLoopback(host: String?) -> Bool {
    guard let host = host?.lowercased() else { return false }
    return ["127.0.0.1", "localhost", "[::1]"].contains { name in
      host == name || (host.hasPrefix(name + ":") && UInt16(host.dropFirst(name.count + 1)) != nil)
    }
  }

  /// Compares in constant time, so that the timing reveals nothing about the token.
  private func matchesToken(_ given: String) -> Bool {
    given.utf8.count == token.utf8.count && zip(given.utf8, token.utf8).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
  }
}
