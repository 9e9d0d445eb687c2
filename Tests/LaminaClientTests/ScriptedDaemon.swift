import Glibc
import LaminaClient
import Platform
import Wire

/// A socket whose every answer the test writes. It does its blocking work on threads of its own.
final class ScriptedDaemon: Sendable {
  let path: String
  private let listener: FileDescriptor

  static func freshPath() -> String { "/tmp/lamina-client-test-\(UInt64.random(in: 0 ... .max))" }

  init(path: String = freshPath()) throws {
    self.path = path
    let listener = FileDescriptor(owning: socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0))
    try socketCall("listen at", path: path) { bind(listener.raw, $0, $1) }
    listen(listener.raw, 4)
    self.listener = listener
  }

  deinit { unlink(path) }

  /// Takes one connection and passes it each request but `info`, until either side hangs up.
  func serve(instance: String = "first", _ script: @escaping @Sendable (Request) -> Void) throws {
    _ = try NamedThread(name: "scripted") { [listener] in
      let socket = FileDescriptor(owning: accept(listener.raw, nil, nil))
      var lines = LineBuffer()
      var chunk = [UInt8](repeating: 0, count: 4096)
      while case let count = read(socket.raw, &chunk, 4096), count > 0 {
        chunk[..<count].withUnsafeBytes { lines.append($0) }
        while let json = try? lines.next({ try JSON(parsing: $0) }) {
          let request = Request(json: json, socket: socket)
          let info: JSON = ["instance": .string(instance), "limits": ["messageBytes": 2_000_000]]
          if request.method == "info" { request.reply(info) } else { script(request) }
        }
      }
    }
  }

  struct Request: Sendable {
    let json: JSON
    let socket: FileDescriptor

    var id: JSON { json["id"] ?? .null }
    var method: String { json["method"]?.string ?? "" }
    var params: JSON { json["params"] ?? .null }

    func reply(_ result: JSON) { send(.result(id: id, result)) }
    func hangUp() { shutdown(socket.raw, Int32(SHUT_RDWR)) }

    func send(_ message: Message) {
      let line = message.line
      _ = Glibc.send(socket.raw, line, line.count, Int32(MSG_NOSIGNAL))
    }
  }
}
