import LaminaClient
import Platform
import Wire

extension Command {
  static let view: Command = Command(
    "view", "", "serve a page that shows the screen, its layers and its frame times", options: [.port]
  ) { invocation in
    let port = try invocation.integer(.port, in: 0...Int(UInt16.max)) ?? 0
    var connection: Connection? = try connectPatiently(invocation)
    let viewer = Viewer(socket: invocation[.socket])
    let server = try HTTPServer(port: UInt16(port), handler: viewer.respond)
    defer { withExtendedLifetime(server) {} }
    let address = "http://127.0.0.1:\(server.port)/\(viewer.token)/"
    try invocation.show(["url": address.json]) { address }
    Console.note(
      "Open that in a browser; Ctrl-C ends it. From another machine: ssh -L \(server.port):127.0.0.1:\(server.port) HOST"
    )
    while true {
      do {
        try passFrames(from: connection ?? invocation.connect(), to: viewer)
      } catch is ConnectionError {
        connection = nil
        sleep(seconds: Connection.retryInterval)
      }
    }
  }
}

/// The viewer is often started together with the daemon, so it waits a few seconds for the socket.
private func connectPatiently(_ invocation: Invocation) throws -> Connection {
  let attempts = 30
  let pause = 0.1
  for _ in 0..<attempts {
    do {
      return try invocation.connect()
    } catch let error as ConnectionError where error.reason == .notRunning {
      sleep(seconds: pause)
    }
  }
  return try invocation.connect()
}

private func passFrames(from connection: Connection, to viewer: Viewer) throws -> Never {
  try connection.call("subscribe", ["events": ["frame"]])
  while true {
    if let event = try connection.nextEvent(until: nil) { viewer.record(frame: event.params) }
  }
}

extension Option {
  fileprivate static let port: Option = Option("port", "N", "the port on 127.0.0.1 (default: any free one)")
}
