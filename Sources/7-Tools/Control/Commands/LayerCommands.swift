import LaminaClient
import Wire

extension Command {
  static let add: Command = Command(
    "add", "ID [PROPERTY=VALUE...]", "add a layer", options: Option.place + Option.transaction,
    example: "title type=text string=Hello position=200,80"
  ) { invocation in
    var layer = try JSONObject(assignments: invocation.operands.dropFirst())
    layer["id"] = invocation.operands[0].json
    try invocation.commit([invocation.placed(["op": "add", "layer": .object(layer)])])
  }

  static let set: Command = Command(
    "set", "ID PROPERTY=VALUE...", "change properties, with animation",
    options: Option.animation + Option.transaction, example: "card position.x=400 backgroundColor=tomato --bounce 0.4"
  ) { invocation in
    let values = try JSONObject(assignments: invocation.operands.dropFirst())
    try invocation.commit([invocation.op("set", ["values": .object(values)])])
  }

  static let animate: Command = Command(
    "animate", "ID [KEYPATH] FIELD=VALUE...", "start an explicit animation", options: [.key] + Option.transaction,
    example: "logo transform.rotation.z by=1turn duration=2 repeatCount=infinite"
  ) { invocation in
    let keyPath = invocation.operands[1].contains("=") ? nil : invocation.operands[1]
    var animation = try JSONObject(
      assignments: invocation.operands.dropFirst(keyPath == nil ? 1 : 2), animated: keyPath)
    animation["keyPath"] = keyPath?.json ?? animation["keyPath"]
    animation["type"] = animation["type"] ?? animation.impliedAnimationType
    let key = invocation[.key] ?? keyPath
    try invocation.commit([invocation.op("animate", ["animation": .object(animation), "key": key?.json])])
  }

  static let stop: Command = Command("stop", "ID [KEY]", "remove a layer's animations, or one", options: [.hold]) {
    try $0.commit([$0.op("stop", ["key": $0.operand(1)?.json, "hold": $0.has(.hold) ? true : nil])])
  }

  static let move: Command = Command(
    "move", "ID", "give a layer another parent, or another place among its siblings", options: Option.place
  ) {
    try $0.commit([$0.placed($0.op("move", [:]))])
  }

  static let remove: Command = Command(
    "remove", "ID...", "remove layers; removing root ends the scene", options: [.ifExists, .wait, .presented]
  ) { invocation in
    let ifExists = invocation.has(.ifExists).json
    try invocation.commit(invocation.operands.map { ["op": "remove", "id": $0.json, "ifExists": ifExists] })
  }

  static let splice: Command = Command(
    "splice", "ID [FIELD=VALUE...]", "add an item with these fields to a list, or remove items",
    options: [.itemIndex, .removeCount] + Option.animation + Option.transaction,
    example: "log id=a17 title='Door open' --index 0"
  ) { invocation in
    let item = try JSONObject(assignments: invocation.operands.dropFirst())
    guard !item.members.isEmpty || invocation[.removeCount] != nil else {
      throw Failure.usage("give the fields of an item to add, or --remove")
    }
    guard invocation[.removeCount] == nil || invocation[.itemIndex] != nil else {
      throw Failure.usage("--remove needs --index, which says where to begin")
    }
    let fields: KeyValuePairs<String, JSON?> = [
      "index": try invocation.value(.itemIndex) { $0 }, "remove": try invocation.value(.removeCount) { $0 },
      "items": item.members.isEmpty ? nil : [.object(item)],
    ]
    try invocation.commit([invocation.op("splice", fields)])
  }

  static let reveal: Command = Command(
    "reveal", "ID", "scroll as little as shows a layer, or an item of a list",
    options: Option.animation + Option.transaction, example: "log/a17"
  ) {
    try $0.commit([$0.op("reveal", [:])])
  }

  static let focus: Command = Command(
    "focus", "[ID]", "give a layer the focus, or take it away from the scene", options: Option.transaction,
    example: "name"
  ) {
    try $0.commit([["op": "focus", "id": $0.operand(0).json]])
  }

  static let control: Command = Command(
    "control", "NAME FIELD=VALUE...", "pause, scrub, reverse or finish a named commit", example: "drawer fraction=0.5"
  ) { invocation in
    var op = try JSONObject(assignments: invocation.operands.dropFirst())
    op["op"] = "control"
    op["name"] = invocation.operands[0].json
    try invocation.commit([op])
  }

  static let behave: Command = Command(
    "behave", "ID KEY [FIELD=VALUE...]", "add physics among a layer's sublayers; with no fields, remove it",
    example: "root fall type=gravity items=ball,box"
  ) { invocation in
    var behavior = try JSONObject(assignments: invocation.operands.dropFirst(2))
    if let item = behavior["items"]?.string { behavior["items"] = [item.json] }
    let value: JSON = behavior.members.isEmpty ? .null : .object(behavior)
    try invocation.commit([invocation.op("behave", ["key": invocation.operands[1].json, "behavior": value])])
  }
}

extension Option {
  fileprivate static let parent: Option = Option("parent", "ID", letter: "p", "the parent layer")
  fileprivate static let index: Option = Option("index", "N", "the place among its siblings; 0 is at the back")
  fileprivate static let above: Option = Option("above", "ID", "just in front of this sibling")
  fileprivate static let below: Option = Option("below", "ID", "just behind this sibling")
  fileprivate static let place: [Option] = [.parent, .index, .above, .below]
  fileprivate static let itemIndex: Option = Option("index", "N", "the place in the list (default: the end)")
  fileprivate static let removeCount: Option = Option("remove", "N", "how many items to remove there")
  fileprivate static let key: Option = Option("key", "KEY", "its name, for `stop` (default: the key path)")
  fileprivate static let hold: Option = Option("hold", "keep the values that are on the screen now")
  fileprivate static let ifExists: Option = Option("if-exists", "do not fail if there is no such layer")
}

extension Invocation {
  /// An op on the layer that the first operand names.
  fileprivate func op(_ name: String, _ fields: KeyValuePairs<String, JSON?>) -> JSONObject {
    JSONObject([("op", name.json), ("id", operands[0].json)] + JSONObject(given: fields).members)
  }

  fileprivate func placed(_ op: JSONObject) throws -> JSONObject {
    let place = JSONObject(given: [
      "parent": self[.parent]?.json, "index": try value(.index) { $0 }, "above": self[.above]?.json,
      "below": self[.below]?.json,
    ])
    return JSONObject(op.members + place.members)
  }
}

extension JSONObject {
  /// The `type` that the other fields of an animation imply, so that the user does not have to give it.
  var impliedAnimationType: JSON? {
    let fieldsByType: KeyValuePairs<JSON, [String]> = [
      "keyframe": ["values", "path"], "spring": ["bounce", "stiffness", "damping", "mass"], "transition": ["style"],
      "group": ["animations"],
    ]
    return fieldsByType.first { $0.value.contains { self[$0] != nil } }?.key
  }
}
