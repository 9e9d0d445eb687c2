import Wire

/// What a commit waits for before the daemon replies.
public enum Wait: String, Sendable {
  case presented, completed
}

public struct Transaction: Equatable, Sendable {
  /// As in the `presented` and `completed` events.
  public let number: Int
  /// After `wait: .completed`, whether the animations ran to their end.
  public let finished: Bool?
  /// After `wait: .presented`, whether the commit was visible. It is not if the scene's output is off or absent.
  public let shown: Bool?
  /// What the files that it names use, and that is not drawn.
  public let warnings: [String]
}

public enum TouchPhase: String, PropertyValue {
  case down, move, up, cancel
}

public enum MouseButton: String, PropertyValue {
  case left, right, middle
}

extension Client {
  /// Makes all the changes in one frame, or throws and makes none.
  ///
  /// - Parameters:
  ///   - animation: How `set` and `apply` animate; `.disabled` for not at all.
  ///   - name: Makes the commit's animations a property animator, which `Op.control` drives.
  @discardableResult
  public func commit(
    _ ops: [Op], animation: Animation? = nil, name: String? = nil, paused: Bool? = nil, wait: Wait? = nil
  ) async throws -> Transaction {
    let params = JSONObject(given: [
      "ops": .array(ops.map(\.json)), "animation": animation?.json, "name": name?.json, "paused": paused?.json,
      "wait": wait?.rawValue.json,
    ])
    let result = try await call("commit", params)
    return Transaction(
      number: try result.read("transaction"), finished: result["finished"]?.bool, shown: result["shown"]?.bool,
      warnings: result["warnings"].flatMap([String].init(json:)) ?? [])
  }

  @discardableResult
  public func commit(
    _ ops: Op..., animation: Animation? = nil, name: String? = nil, paused: Bool? = nil, wait: Wait? = nil
  ) async throws -> Transaction {
    try await commit(ops, animation: animation, name: name, paused: paused, wait: wait)
  }

  /// A property's model value, which was set, and its presentation value, which is on the screen now.
  public func get<V>(_ property: PropertyPath<V>, of id: String) async throws -> (model: V, presentation: V) {
    let result = try await call("get", ["id": id.json, "keyPath": Properties.name(of: property).json])
    return (try result.read("model"), try result.read("presentation"))
  }

  public func dump(_ id: String = "root") async throws -> Layer {
    Layer(description: try await call("dump", ["id": id.json]).read("layer", as: JSON.self).asObject())
  }

  /// The same with the sizes, positions and rows that the daemon derives. It is only for reading.
  public func resolvedDump(_ id: String = "root") async throws -> Layer {
    try await call("dump", ["id": id.json, "resolved": true]).read("layer")
  }

  /// The frontmost layer at a point of the root, and that point in the layer.
  public func hitTest(_ point: Point) async throws -> (id: String?, point: Point) {
    let result = try await call("hitTest", ["point": point.json])
    return (result["id"]?.string, try result.read("point"))
  }

  public func convert(_ point: Point, from: String, to: String) async throws -> Point {
    try await call("convert", ["point": point.json, "from": from.json, "to": to.json]).read("point")
  }

  /// The size that a text layer needs, if wrapped at `width`.
  public func measure(_ text: Values, width: Double? = nil) async throws -> Size {
    try await measurement(of: text, width: width).read("size")
  }

  /// The same, with the text's baseline and its number of lines.
  public func metrics(of text: Values, width: Double? = nil) async throws -> TextMetrics {
    let result = try await measurement(of: text, width: width)
    return try TextMetrics(size: result.read("size"), baseline: result.read("baseline"), lines: result.read("lines"))
  }

  private func measurement(of text: Values, width: Double?) async throws -> JSON {
    var params = text.fields
    if let width { params["width"] = width.json }
    return try await call("measure", params)
  }

  /// Uploads an image file for `contents` to name, and returns its size.
  @discardableResult
  public func upload(image file: [UInt8], as name: String) async throws -> Size {
    try await call("asset", ["name": name.json, "data": Base64.encode(file).json]).read("size")
  }

  /// Uploads a font file, and returns the family for `font` to name.
  @discardableResult
  public func upload(font file: [UInt8], as name: String) async throws -> String {
    try await call("asset", ["name": name.json, "data": Base64.encode(file).json]).read("family")
  }

  /// Uploads Lottie JSON or a `.lottie` archive for `source` to name.
  @discardableResult
  public func upload(lottie file: [UInt8], as name: String) async throws -> LottieDescription {
    let result = try await call("asset", ["name": name.json, "data": Base64.encode(file).json])
    return try LottieDescription(
      size: result.read("size"), duration: result.read("duration"), frameRate: result.read("frameRate"),
      markers: result.read("markers"), warnings: result.read("warnings"))
  }

  /// An uploaded Lottie file as ordinary layers, and the files of the images that they name.
  public func importLottie(_ name: String) async throws -> (layer: Layer, images: [String: [UInt8]]) {
    let result = try await call("import", ["name": name.json])
    var images: [String: [UInt8]] = [:]
    for (name, file) in try result.read("images", as: JSON.self).asObject().members {
      images[name] = try Base64.decode(file.asString())
    }
    return (try result.read("layer"), images)
  }

  /// Uploads a video file for `source` to name.
  public func upload(video file: [UInt8], as name: String) async throws {
    try await call("asset", ["name": name.json, "data": Base64.encode(file).json])
  }

  public func release(asset name: String) async throws {
    try await call("asset", ["name": name.json, "data": .null])
  }

  /// What an output shows now, as a PNG file.
  public func snapshot(output: String? = nil) async throws -> [UInt8] {
    try Base64.decode(await call("snapshot", JSONObject(given: ["output": output?.json])).read("png"))
  }

  /// The part of that which lies in the box around one layer.
  public func snapshot(of id: String) async throws -> [UInt8] {
    try Base64.decode(await call("snapshot", ["id": id.json]).read("png"))
  }

  /// The share of a layer that reaches a lit screen, and why that is not all of it.
  public func visibility(of id: String) async throws -> (fraction: Double, reason: VisibilityReason) {
    let result = try await call("visibility", ["id": id.json])
    return (try result.read("fraction"), try result.read("reason"))
  }

  /// Simulates a finger. `point` is in the pixels of a snapshot.
  public func touch(_ phase: TouchPhase, at point: Point, slot: Int = 0, output: String? = nil) async throws {
    let params = JSONObject(given: [
      "phase": phase.json, "point": point.json, "slot": slot.json, "output": output?.json,
    ])
    try await call("touch", params)
  }

  /// Simulates the mouse and one of its buttons.
  public func touch(_ phase: TouchPhase, at point: Point, button: MouseButton, output: String? = nil) async throws {
    let params = JSONObject(given: [
      "phase": phase.json, "point": point.json, "button": button.json, "output": output?.json,
    ])
    try await call("touch", params)
  }

  /// Simulates a mouse wheel over `point`. `delta` is in points.
  public func wheel(at point: Point, by delta: Point, output: String? = nil) async throws {
    let params = JSONObject(given: ["phase": "wheel", "point": point.json, "delta": delta.json, "output": output?.json])
    try await call("touch", params)
  }

  public func info() async throws -> DaemonInfo { try DaemonInfo(await call("info")) }

  public func stats() async throws -> Statistics { try Statistics(await call("stats")) }

  public func outputs() async throws -> [Output] { try await call("info")["outputs"]?.asList(Output.init) ?? [] }

  @discardableResult
  public func configure(
    output name: String? = nil, power: Bool? = nil, brightness: Double? = nil, rotation: Int? = nil
  ) async throws -> Output {
    let params = JSONObject(given: [
      "name": name?.json, "power": power?.json, "brightness": brightness?.json, "rotation": rotation?.json,
    ])
    return try Output(await call("output", params))
  }
}

public struct Output: Equatable, Sendable {
  public let name: String
  public let isConnected: Bool
  public let isPowered: Bool
  /// Nil while nothing is connected.
  public let size: Size?
  public let scale: Double
  /// In hertz.
  public let refresh: Double?
  /// Clockwise, in degrees.
  public let rotation: Int

  init(_ json: JSON) throws {
    name = try json.read("name")
    isConnected = try json.read("connected")
    isPowered = try json.read("power")
    size = try? json.read("size")
    scale = try json.read("scale")
    refresh = try? json.read("refresh")
    rotation = try json.read("rotation")
  }
}
