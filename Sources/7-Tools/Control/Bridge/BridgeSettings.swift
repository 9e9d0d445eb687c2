import Glibc
import LaminaClient
import MQTT
import Platform
import Wire

/// The contents of `bridge.json`.
struct BridgeSettings {
  private static let keys: [String] = [
    "broker", "username", "passwordFile", "caFile", "certificateFile", "keyFile", "prefix", "device", "groups",
    "events", "summarySeconds", "memoryMiB",
  ]
  /// Keys and text are left out, because they can spell a password.
  private static let defaultEvents: [Event.Kind] = [.gesture, .settled, .later, .visibility, .media, .output]
  private static let defaultSummarySeconds: Double = 10
  private static let defaultMemoryMiB: Int = 256
  private static let longestName: Int = 200

  let endpoint: MQTTEndpoint
  let topics: Topics
  let events: [String]
  /// 0 turns the summaries of frames off.
  let summarySeconds: Double
  let memoryBytes: Int

  /// Relative paths start from `folder`.
  init(_ json: JSON, folder: String) throws {
    let fields = try Fields(json, "setting", known: Self.keys)
    endpoint = try MQTTEndpoint(fields, folder: folder)
    let prefix = try fields.optional("prefix") { try Self.name($0, forbidding: "+#") }
    let device = try fields.optional("device") { try Self.name($0) } ?? Self.hostName
    let groups = try fields.optional("groups") { try $0.asList { try Self.name($0) } }
    topics = Topics(prefix: prefix ?? "lamina", device: device, groups: groups ?? [])
    let known = EventList.kinds.map(\.rawValue)
    let named = try fields.optional("events") { try $0.asList { known[try $0.asChoice("event", among: known)] } }
    events = named ?? Self.defaultEvents.map(\.rawValue)
    let seconds = try fields.optional("summarySeconds") { try $0.asNumber(in: 0...3600) }
    summarySeconds = seconds ?? Self.defaultSummarySeconds
    let mebibytes = try fields.optional("memoryMiB") { try $0.asInteger(in: 1...1 << 20) }
    memoryBytes = (mebibytes ?? Self.defaultMemoryMiB) << 20
  }

  /// A part of a topic.
  private static func name(_ json: JSON, forbidding special: String = "/+#") throws -> String {
    let name = try json.asString()
    guard (1...longestName).contains(name.utf8.count), name.printable == name,
      !name.utf8.contains(where: special.utf8.contains)
    else { throw json.mismatch("a name of 1 to \(longestName) bytes, with none of \(special.quoted)") }
    return name
  }

  private static var hostName: String {
    var name = [CChar](repeating: 0, count: Int(HOST_NAME_MAX) + 1)
    gethostname(&name, name.count)
    return String(decoding: name.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
  }
}

extension MQTTEndpoint {
  private static let schemes: [(start: String, port: UInt16, hasTLS: Bool)] = [
    ("mqtts://", 8883, true), ("mqtt://", 1883, false),
  ]
  private static let longestPassword: Int = Int(UInt16.max)

  fileprivate init(_ fields: Fields, folder: String) throws {
    func readableFile(_ key: String) throws -> String? {
      try fields.optional(key) { json in
        let given = try json.asString()
        let path = given.hasPrefix("/") ? given : folder + given
        guard access(path, R_OK) != 0 else { return path }
        // The path is left out, in case that a password was written in its place.
        throw RequestError(.invalidValue, SystemError("read this file").description)
      }
    }
    func require(_ needed: String, for key: String) throws {
      guard fields.has(key), !fields.has(needed) else { return }
      throw RequestError(.missingField, "this needs \(needed.quoted) too", path: [.key(key)])
    }

    self = try fields.required("broker") { try MQTTEndpoint(url: $0.asString()) }
    if tls == nil, let key = ["caFile", "certificateFile", "keyFile"].first(where: fields.has) {
      throw RequestError(.conflictingFields, "this is for TLS, so the broker must be mqtts://", path: [.key(key)])
    }
    try require("keyFile", for: "certificateFile")
    try require("certificateFile", for: "keyFile")
    try require("username", for: "passwordFile")
    tls?.caFile = try readableFile("caFile")
    tls?.certificateFile = try readableFile("certificateFile")
    tls?.keyFile = try readableFile("keyFile")
    username = try fields.optional("username") { try $0.asString() }
    guard let passwordFile = try readableFile("passwordFile") else { return }
    password = {
      let text = try SourceText(path: passwordFile, byteLimit: Self.longestPassword)
      return String(decoding: text.bytes.prefix { $0 != UInt8(ascii: "\n") }, as: UTF8.self)
    }
  }

  /// No error repeats the URL, because it may have a password in it.
  init(url: String) throws {
    guard !url.contains("@") else {
      throw RequestError(.invalidValue, #"a URL may have no credentials; use "username" and "passwordFile" in a file"#)
    }
    let malformed = RequestError(.invalidValue, "expected mqtts://HOST or mqtt://HOST, with an optional :PORT")
    guard let scheme = Self.schemes.first(where: { url.lowercased().hasPrefix($0.start) }) else { throw malformed }
    var host = url.dropFirst(scheme.start.count).dropLast(url.hasSuffix("/") ? 1 : 0)
    var port = scheme.port
    if !host.hasSuffix("]"), let colon = host.lastIndex(of: ":") {
      guard let given = UInt16(host[colon...].dropFirst()), given > 0 else { throw malformed }
      port = given
      host = host[..<colon]
    }
    let isIPv6 = host.hasPrefix("[") && host.hasSuffix("]")
    if isIPv6 { host = host.dropFirst().dropLast() }
    let punctuation = isIPv6 ? ":.%" : ".-_"
    guard !host.isEmpty, host.allSatisfy({ $0.isLetter || $0.isNumber || punctuation.contains($0) }) else {
      throw malformed
    }
    self.init(host: String(host), port: port)
    if scheme.hasTLS { tls = TLS(caFile: nil, certificateFile: nil, keyFile: nil) }
  }
}
