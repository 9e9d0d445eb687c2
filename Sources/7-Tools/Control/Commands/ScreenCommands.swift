import LaminaClient
import Platform
import Wire

extension Command {
  static let snapshot: Command = Command(
    "snapshot", "[ID]", "save what an output or one layer shows as a PNG", options: [.snapshotFile, .output],
    example: "-o screen.png"
  ) { invocation in
    let path = invocation[.snapshotFile] ?? "snapshot.png"
    let (png, size) = try invocation.connect().snapshot(of: invocation[.output], layer: invocation.operand(0))
    try Console.save(png, to: path)
    if path != "-" { try invocation.show(["file": path.json, "size": size]) { "\(path): \(size.dimensions)" } }
  }

  static let touch: Command = Command(
    "touch", "tap|down|move|up|cancel X,Y", "simulate a finger, at a pixel of the snapshot",
    options: [.slot, .output], example: "tap 200,120"
  ) { invocation in
    let phase = invocation.operands[0]
    var params = JSONObject(given: [
      "point": try invocation.point(at: 1), "slot": try invocation.value(.slot) { $0 },
      "output": invocation[.output]?.json,
    ])
    let connection = try invocation.connect()
    for phase in phase == "tap" ? ["down", "up"] : [phase] {
      params["phase"] = phase.json
      try connection.call("touch", params)
    }
    try invocation.show([:])
  }

  static let output: Command = Command(
    "output", "[OUTPUT] [FIELD=VALUE...]", "list the outputs, or set one's power, brightness or rotation",
    example: "HDMI-A-1 power=off"
  ) { invocation in
    let name = invocation.operand(0).flatMap { $0.contains("=") ? nil : $0 }
    var params = try JSONObject(assignments: invocation.operands.dropFirst(name == nil ? 0 : 1))
    params["name"] = name?.json ?? params["name"]
    if let word = params["power"]?.string, word == "on" || word == "off" { params["power"] = .bool(word == "on") }
    let result =
      try params.members.isEmpty ? invocation.call("info")["outputs"] ?? [] : invocation.call("output", params)
    try invocation.show(result) { Table(outputs: result.array ?? [result]).text }
  }
}

extension Option {
  fileprivate static let snapshotFile: Option = .outputFile(
    "where to save it (default: snapshot.png; - is standard output)")
  fileprivate static let slot: Option = Option("slot", "N", "which finger (default: 0)")
}

extension Connection {
  func snapshot(of output: String? = nil, layer: String? = nil) throws -> (png: [UInt8], size: JSON) {
    let result = try call("snapshot", JSONObject(given: ["output": output?.json, "id": layer?.json]))
    return (try Base64.decode(result["png"]?.string ?? ""), result["size"] ?? .null)
  }
}

extension Table {
  init(outputs: [JSON]) {
    let rows = outputs.map { output in
      let state = output["connected"] == false ? "disconnected" : output["power"] == false ? "off" : "on"
      return [output.brief("name"), state, output["size"]?.dimensions ?? "-"]
        + ["refresh", "scale", "rotation"].map(output.brief)
    }
    self.init(header: ["OUTPUT", "STATE", "SIZE", "HZ", "SCALE", "ROTATION"], rows: rows)
  }
}
