import CMicroHTTPD
import Glibc
import Platform

struct HTTPRequest {
  var method: String = "GET"
  var path: String
  var host: String?
  var body: [UInt8] = []
}

typealias HTTPStatus = UInt32

extension HTTPStatus {
  static let ok: HTTPStatus = 200
  static let badRequest: HTTPStatus = 400
  static let forbidden: HTTPStatus = 403
  static let notFound: HTTPStatus = 404
  static let serviceUnavailable: HTTPStatus = 503
}

struct HTTPResponse {
  var status: HTTPStatus = .ok
  var type: String
  var body: [UInt8]

  static func refusal(_ status: HTTPStatus, _ reason: String) -> HTTPResponse {
    HTTPResponse(status: status, type: "text/plain; charset=utf-8", body: Array((reason + "\n").utf8))
  }
}

/// Serves on 127.0.0.1, with a thread for each connection.
final class HTTPServer {
  typealias Handler = @Sendable (HTTPRequest) -> HTTPResponse

  /// The page may load its own files and nothing else, and no other page may frame it or learn its address.
  private static let headers: [String: String] = [
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
  ]
  private static let bodyLimit: Int = 1 << 16

  private final class Body {
    var bytes: [UInt8] = []
  }

  private let handler: Handler
  private var server: OpaquePointer?

  /// Port 0 takes any free one.
  init(port: UInt16, handler: @escaping Handler) throws {
    self.handler = handler
    server = lamina_serve_on_loopback(
      port,
      { context, connection, path, method, _, data, size, state in
        guard let context, let path, let method, let size, let state else { return .NO }
        guard let body = state.pointee.map({ Unmanaged<Body>.fromOpaque($0).takeUnretainedValue() }) else {
          state.pointee = Unmanaged.passRetained(Body()).toOpaque()
          return .YES
        }
        guard size.pointee == 0 else {
          body.bytes += UnsafeRawBufferPointer(start: data, count: size.pointee)
          size.pointee = 0
          return body.bytes.count <= HTTPServer.bodyLimit ? .YES : .NO
        }
        let host = MHD_lookup_connection_value(connection, .HEADER_KIND, "Host").map { String(cString: $0) }
        let request = HTTPRequest(
          method: String(cString: method), path: String(cString: path), host: host, body: body.bytes)
        return HTTPServer.send(
          Unmanaged<HTTPServer>.fromOpaque(context).takeUnretainedValue().handler(request), on: connection)
      },
      { _, _, state, _ in state?.pointee.map { Unmanaged<Body>.fromOpaque($0).release() } },
      Unmanaged.passUnretained(self).toOpaque())
    if server == nil { throw SystemError("serve on port \(port)") }
  }

  deinit { MHD_stop_daemon(server) }

  var port: UInt16 { lamina_served_port(server) }

  private static func send(_ response: HTTPResponse, on connection: OpaquePointer?) -> MHD_Result {
    var body = response.body
    guard let reply = MHD_create_response_from_buffer(response.body.count, &body, .RESPMEM_MUST_COPY) else {
      return .NO
    }
    defer { MHD_destroy_response(reply) }
    MHD_add_response_header(reply, "Content-Type", response.type)
    for (name, value) in headers { MHD_add_response_header(reply, name, value) }
    return MHD_queue_response(connection, response.status, reply)
  }
}
