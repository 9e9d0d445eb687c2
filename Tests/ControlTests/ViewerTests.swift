import Testing
import Wire

@testable import Control

@Suite struct ViewerTests {
  private let viewer: Viewer = Viewer(socket: "/nonexistent/socket")

  private func status(_ path: String, host: String? = "127.0.0.1:80", posting body: String? = nil) -> UInt32 {
    let request = HTTPRequest(
      method: body == nil ? "GET" : "POST", path: path, host: host, body: Array((body ?? "").utf8))
    return viewer.respond(to: request).status
  }

  @Test func onlyTheTokenOpensThePage() {
    #expect(status("/\(viewer.token)/") == 200)
    #expect(viewer.token.count == 32 && viewer.token != Viewer(socket: nil).token)
    for path in ["", "/", "//", "/viewer.js", "/\(viewer.token.dropLast())/", "/\(viewer.token.dropLast())x/"] {
      #expect(status(path) == 403, "\(path)")
    }
  }

  @Test func onlyLoopbackNamesAreServed() {
    for host in ["localhost", "LOCALHOST:9000", "[::1]:1"] { #expect(status("/\(viewer.token)/", host: host) == 200) }
    for host in [nil, "", "panel.example", "localhost.example", "127.0.0.1:80.example"] {
      #expect(status("/\(viewer.token)/", host: host) == 403)
    }
  }

  @Test func thePageCannotEdit() {
    #expect(status("/\(viewer.token)/commit", posting: "{}") == 404)
    #expect(status("/\(viewer.token)/touch") == 404)
    #expect(status("/\(viewer.token)/info", posting: "[") == 400)
    #expect(status("/\(viewer.token)/info", posting: "{}") == 503)
  }

  @Test func thePageGetsOnlyTheFramesItHasNotSeen() throws {
    for index in 0..<1000 { viewer.record(frame: JSON(index)) }
    let request = HTTPRequest(
      method: "POST", path: "/\(viewer.token)/frames", host: "localhost", body: Array(#"{"after":998}"#.utf8))
    #expect(try JSON(parsing: viewer.respond(to: request).body) == ["count": 1000, "frames": [998, 999]])
  }
}
