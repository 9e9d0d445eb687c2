import Platform
import Wire

public protocol PlayerMessage {
  var packet: Packet { get }
  init(_ packet: Packet) throws
}

/// One message between the daemon and the player: a JSON object, and the descriptors that come with it.
public struct Packet: Sendable {
  /// The range of every number that counts or names something.
  static let counts: ClosedRange<Int> = 0...Int(clamping: Int64(1) << 48)

  var fields: JSONObject
  var descriptors: [FileDescriptor]

  init(fields: JSONObject, descriptors: [FileDescriptor]) {
    self.fields = fields
    self.descriptors = descriptors
  }

  init(_ type: String, _ decoder: Int? = nil, _ others: JSONObject = [:], descriptors: [FileDescriptor] = []) {
    self.init(fields: others, descriptors: descriptors)
    fields["type"] = .string(type)
    fields["decoder"] = decoder.map { JSON($0) }
  }

  subscript(key: String) -> JSON { fields[key] ?? .null }

  var type: String { get throws { try self["type"].asString() } }
  var decoder: Int { get throws { try self["decoder"].asInteger(in: Self.counts) } }
}
