import LaminaClient
import Wire

private let longestValueInTable: Int = 48

extension Command {
  static let get: Command = Command(
    "get", "ID [KEYPATH]", "print a property, or all of them", options: [.shown], example: "card position.x"
  ) { invocation in
    let keyPath = invocation.operand(1)
    let result = try invocation.call(
      "get", JSONObject(given: ["id": invocation.operands[0].json, "keyPath": keyPath?.json]))
    try invocation.show(result) {
      if keyPath != nil { return result[invocation.has(.shown) ? "presentation" : "model"]?.brief }
      let rows = (result["model"]?.object?.members ?? []).map { key, value in
        [
          key, value.brief.shortened(to: longestValueInTable),
          result["presentation"]?[key].flatMap { $0 == value ? nil : $0.brief } ?? "",
        ]
      }
      return Table(header: ["PROPERTY", "MODEL", "SHOWN, IF DIFFERENT"], rows: rows).text
    }
  }

  static let tree: Command = Command("tree", "[ID]", "list the layers of every scene, or of one") { invocation in
    let connection = try invocation.connect()
    let id = invocation.operand(0)
    let scenes = try invocation[.scene].map { [$0] } ?? (id == nil ? connection.call("info").sceneNames : ["main"])
    let roots: [JSONObject.Member] = try scenes.map { scene in
      let params = JSONObject(given: ["scene": scene.json, "id": id?.json, "resolved": true])
      return (scene, try connection.call("dump", params)["layer"] ?? .null)
    }
    try invocation.show(.object(JSONObject(roots))) { LayerTree.table(of: roots).text }
  }

  static let hit: Command = Command("hit", "X,Y", "name the layer that shows at a point of the root") { invocation in
    let result = try invocation.call("hitTest", ["point": invocation.point(at: 0)])
    try invocation.show(result) { "\(result.brief("id")) \(result.brief("point"))" }
  }

  static let visibility: Command = Command("visibility", "ID", "say how much of a layer reaches a lit screen") {
    invocation in
    let result = try invocation.call("visibility", ["id": invocation.operands[0].json])
    try invocation.show(result) { "\(result.brief("fraction")) \(result.brief("reason"))" }
  }

  static let measure: Command = Command(
    "measure", "FIELD=VALUE...", "print the size of a text", example: "string='Gate 12' fontSize=48 width=300"
  ) { invocation in
    let result = try invocation.call("measure", JSONObject(assignments: invocation.operands))
    try invocation.show(result) { result.brief("size") }
  }

  static let info: Command = Command("info", "", "describe the daemon, its outputs and its limits") { invocation in
    let info = try invocation.call("info")
    try invocation.show(info) {
      let facts = ["version", "protocol", "renderer", "instance", "time"].map { [$0, info.brief($0)] }
      let limits = (info["limits"]?.object?.members ?? []).map { [$0.key, $0.value.brief] }
      let tables = [
        Table(rows: facts + [["scenes", info.sceneNames.joined(separator: ", ").printable]]),
        Table(outputs: info["outputs"]?.array ?? []), Table(header: ["LIMIT", "VALUE"], rows: limits),
      ]
      return tables.map(\.text).joined(separator: "\n\n")
    }
  }

  static let stats: Command = Command("stats", "", "print frame times and what the daemon holds") { invocation in
    let connection = try invocation.connect()
    let stats = try invocation.call("stats", over: connection)
    let info = try connection.call("info")
    try invocation.show(stats) {
      let times = ["p50", "p99", "max"].map { "\($0) \((stats["frameMs"]?[$0]?.number ?? 0).fixed(2)) ms" }
      return Table(rows: [
        ["frames", stats.brief("frames")], ["missed", stats.brief("missed")],
        ["frame time", times.joined(separator: ", ")], ["layers", stats.brief("layers")],
        ["animations", stats.brief("animations")], ["textures", stats.textureMemory],
        ["memory", stats.memoryUse(limitedBy: info)], ["clients", stats.brief("clients")],
      ]).text
    }
  }

  static let call: Command = Command(
    "call", "METHOD [JSON]", "send any request and print its result; - reads the params from standard input",
    example: #"convert '{"point": [0, 0], "from": "card", "to": "root"}'"#
  ) { invocation in
    let text = invocation.operand(1) ?? "{}"
    let params = try text == "-" ? Console.readJSON(text) : JSONFile(SourceText(name: "JSON", bytes: Array(text.utf8)))
    let result = try invocation.call(invocation.operands[0], params.json.asObject())
    try invocation.show(result) { result.prettyText }
  }
}

extension Option {
  fileprivate static let shown: Option = Option(
    "shown", "the value on the screen now, rather than the one that was set")
}

extension Invocation {
  func point(at index: Int) throws -> JSON { JSON(numbers: try operand(index) { try $0.asNumbers(count: 2, "X,Y") }) }
}

extension JSON {
  /// The texture memory in use, if this is the result of `stats`.
  var textureMemory: String { (self["textureBytes"]?.number ?? 0).mebibytes }

  /// `12.5 MiB of 256.0 MiB`, if this is the result of `stats`. A daemon without the limit `memoryBytes` gives a dash.
  func memoryUse(limitedBy info: JSON) -> String {
    guard let used = self["memoryBytes"]?.number, let limit = info["limits"]?["memoryBytes"]?.number else { return "-" }
    return "\(used.mebibytes) of \(limit.mebibytes)"
  }
}

extension Double {
  private static let bytesPerMebibyte: Double = 0x1p20

  fileprivate var mebibytes: String { "\((self / Self.bytesPerMebibyte).fixed(1)) MiB" }
}

extension String {
  func shortened(to length: Int) -> String { count > length ? prefix(length - 1) + "…" : self }
}
