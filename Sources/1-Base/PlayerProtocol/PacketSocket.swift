import Glibc
import Platform
import Wire

/// One end of the `SOCK_SEQPACKET` connection between the daemon and the player. Any thread may send.
public struct PacketSocket: Sendable {
  /// The ancillary data of a message, laid out as `CMSG_DATA` has it.
  private struct Rights {
    static let headerSize: Int = MemoryLayout<cmsghdr>.size

    var header: cmsghdr = cmsghdr()
    var descriptors: (Int32, Int32, Int32, Int32) = (-1, -1, -1, -1)

    init(_ raw: [Int32] = []) {
      header.cmsg_len = Self.headerSize + raw.count * MemoryLayout<Int32>.size
      header.cmsg_level = SOL_SOCKET
      header.cmsg_type = Int32(SCM_RIGHTS)
      withUnsafeMutableBytes(of: &descriptors) { room in raw.withUnsafeBytes { room.copyMemory(from: $0) } }
    }

    func takeDescriptors() -> [FileDescriptor] {
      guard header.cmsg_level == SOL_SOCKET, header.cmsg_type == Int32(SCM_RIGHTS) else { return [] }
      let count = (header.cmsg_len - Self.headerSize) / MemoryLayout<Int32>.size
      return withUnsafeBytes(of: descriptors) { $0.bindMemory(to: Int32.self).prefix(count).map(FileDescriptor.init) }
    }
  }

  public static let longestPacket: Int = 16 << 10
  public static let type: Int32 = Int32(SOCK_SEQPACKET.rawValue)
  private static let limits: JSONLimits = JSONLimits(jsonDepth: 4, jsonValues: 128)

  public let descriptor: FileDescriptor

  public init(_ descriptor: FileDescriptor) { self.descriptor = descriptor }

  /// Returns false if the socket does not block, and is full.
  @discardableResult public func send(_ message: some PlayerMessage) throws(SystemError) -> Bool {
    let packet = message.packet
    defer { withExtendedLifetime(packet) {} }
    var bytes: [UInt8] = []
    JSON.object(packet.fields).write(to: &bytes)
    var rights = Rights(packet.descriptors.map(\.raw))
    let rightsSize = packet.descriptors.isEmpty ? 0 : rights.header.cmsg_len
    do {
      try systemCall("send a message") {
        Self.withHeader(for: &bytes, &rights, rightsSize: rightsSize) {
          sendmsg(descriptor.raw, &$0, Int32(MSG_NOSIGNAL))
        }
      }
      return true
    } catch {
      guard error.code == EAGAIN else { throw error }
      return false
    }
  }

  /// Never blocks, and returns nil if no message waits. Throws a `SystemError` once the other side has gone.
  public func receive<Message: PlayerMessage>(_ type: Message.Type) throws -> Message? {
    var bytes = [UInt8](repeating: 0, count: Self.longestPacket)
    var rights = Rights()
    var flags: Int32 = 0
    let count: Int
    do {
      count = try systemCall("receive a message") {
        Self.withHeader(for: &bytes, &rights, rightsSize: MemoryLayout<Rights>.size) { header in
          defer { flags = header.msg_flags }
          return recvmsg(descriptor.raw, &header, Int32(MSG_DONTWAIT) | Int32(MSG_CMSG_CLOEXEC))
        }
      }
    } catch {
      guard error.code == EAGAIN else { throw error }
      return nil
    }
    let descriptors = rights.takeDescriptors()
    guard count > 0 else { throw SystemError("receive a message", code: ECONNRESET) }
    guard flags & (Int32(MSG_TRUNC) | Int32(MSG_CTRUNC)) == 0 else {
      throw RequestError(.invalidValue, "a message is too long, or its descriptors could not be received")
    }
    let fields = try JSON(parsing: Array(bytes[..<count]), limits: Self.limits).asObject()
    return try Message(Packet(fields: fields, descriptors: descriptors))
  }

  private static func withHeader(
    for bytes: inout [UInt8], _ rights: inout Rights, rightsSize: Int, _ body: (inout msghdr) -> Int
  ) -> Int {
    bytes.withUnsafeMutableBytes { bytes in
      var part = iovec(iov_base: bytes.baseAddress, iov_len: bytes.count)
      return withUnsafeMutablePointer(to: &part) { part in
        withUnsafeMutableBytes(of: &rights) { rights in
          var header = msghdr()
          header.msg_iov = part
          header.msg_iovlen = 1
          header.msg_control = rightsSize > 0 ? rights.baseAddress : nil
          header.msg_controllen = rightsSize
          return body(&header)
        }
      }
    }
  }
}
