import Content
import Display
import Engine
import Geometry
import LayerSyntax
import Layers
import Memory
import Platform
import Stage
import Wire

extension Daemon: RequestHandler {
  func handle(_ request: Request) throws {
    let method = try Method(named: request.method)
    let params = { try Params(of: request, method) }
    switch method {
    case .commit: try commits.handle(request)
    case .measure: try measure(request)
    case .info: try info(request, params())
    case .get: try get(request, params())
    case .dump: try dump(request, params())
    case .import: try importLottie(request, params())
    case .hitTest: try hitTest(request, params())
    case .convert: try convert(request, params())
    case .snapshot: try snapshot(request, params())
    case .visibility: try visibility(request, params())
    case .subscribe: try subscribe(request, params())
    case .touch: try touch(request, params())
    case .key: try key(request, params())
    case .output: try output(request, params())
    case .stats: try stats(request, params())
    case .advance: try advance(request, params())
    case .asset:
      try request.checkRoomToWait(limit: settings.limits.client.pendingReplies)
      try host.library.uploads.handle(request, params().fields)
    case .schema:
      _ = try params()
      request.reply(Self.schema)
    }
  }

  func connectionClosed(_ connection: Connection) {
    commits.ownership.clientLeft(connection)
    typing.clientLeft(connection)
  }

  private static let schema: JSON = SceneSchema.json
  private static let features: [String] = ["layout", "bindings", "lottie"]
  private static let advanceFrames: ClosedRange<Int> = 0...1_000_000_000
  private static let advanceSeconds: ClosedRange<Double> = 0...1e15

  /// Replies with the render thread's answer, once the model has taken in what came before that.
  func ask<Value: Sendable>(
    _ request: Request, _ question: (@escaping RenderRequest.Reply<Value>) -> RenderRequest,
    result: @escaping (Value) -> JSON
  ) {
    render.ask(question) { [followUps] answer in followUps.whenDone { request.answer(answer.map(result)) } }
  }

  private func layer(_ params: Params, _ key: String) throws -> LayerHandle {
    try host.model.handle(scene: params.scene, id: params.string(key) ?? Commit.rootID, param: key)
  }

  private func info(_ request: Request, _: Params) {
    var features = Self.features + (windows?.features ?? [])
    if Picture.supportsSVG { features.append("svg") }
    if host.library.videos.isPlayerInstalled { features.append("video") }
    let scenes = host.model.sceneNames
    ask(request, RenderRequest.status) { [instance, settings, windows, features] status in
      [
        "protocol": JSON(Product.protocolVersion), "version": .string(Product.version), "time": .number(status.time),
        "outputs": status.outputs.json, "scenes": JSON(strings: scenes), "limits": settings.limits.json,
        "renderer": .string(status.rendererName), "instance": .string(instance),
        "features": JSON(strings: features), "surfaces": windows?.json ?? [],
      ]
    }
  }

  private func get(_ request: Request, _ params: Params) throws {
    let query = try host.model.valueQuery(
      scene: params.scene, id: params.string("id") ?? Commit.rootID, keyPath: params.string("keyPath"))
    ask(request, { .value(query, $0) }, result: \ValueAnswer.json)
  }

  private func hitTest(_ request: Request, _ params: Params) throws {
    let point = try params.fields.required("point") { try $0.asPoint() }
    let root = try host.model.handle(scene: params.scene, id: Commit.rootID)
    ask(request, { .hitTest(point, root: root, $0) }, result: { ["id": .string($0.id), "point": JSON($0.point)] })
  }

  private func convert(_ request: Request, _ params: Params) throws {
    let point = try params.fields.required("point") { try $0.asPoint() }
    let source = try layer(params, "from")
    let target = try layer(params, "to")
    ask(
      request, { .convert(point, from: source, to: target, $0) }, result: { (point: Point) in ["point": JSON(point)] })
  }

  private func visibility(_ request: Request, _ params: Params) throws {
    let layer = try layer(params, "id")
    ask(request, { .visibility(layer, $0) }, result: { (visibility: LayerVisibility) in .object(visibility.fields) })
  }

  private func measure(_ request: Request) throws {
    let measurement = try TextMeasurement(params: request.params)
    Preparation(library: host.library, for: .client(request.connection)).run(
      { try $0.layout(measurement.spec).map(measurement.result) }, then: { request.answer($0) })
  }

  private func subscribe(_ request: Request, _ params: Params) throws {
    let subscription = try Subscription(params.fields, scene: params.scene)
    if subscription?.wantsAnimations == true { render.tell(.reportAnimations) }
    if subscription?.wants(.frame, of: nil) == true { render.tell(.reportEachFrame) }
    let install = {
      request.connection.subscription = subscription
      request.reply([:])
    }
    // On a manual clock, what earlier commits caused is over and done with.
    if render.clock == .manual { followUps.settle(then: install) } else { install() }
  }

  private func output(_ request: Request, _ params: Params) throws {
    let name = try params.string("name")
    let change = OutputChange(
      isPowered: try params.fields.optional("power") { try $0.asBool() },
      brightness: try params.fields.optional("brightness") { try $0.asNumber(in: 0...1) },
      rotation: try params.fields.optional("rotation") { try $0.asRotation() })
    ask(request, { .changeOutput(name: name, change, $0) }, result: { .object($0.fields) })
  }

  private func stats(_ request: Request, _: Params) {
    ask(request, RenderRequest.status) { [self] status in
      let (p50, p99, max) = statistics.recent.percentiles
      host.assets.dropUnused()
      return [
        "frames": JSON(statistics.recent.count), "missed": JSON(statistics.missed),
        "frameMs": ["p50": .rounded(p50), "p99": .rounded(p99), "max": .rounded(max)],
        "layers": JSON(host.model.layerCount), "animations": JSON(status.animationCount),
        "textureBytes": JSON(status.textureBytes), "memoryBytes": JSON(MemoryBudget.shared.used),
        "clients": JSON(server.connections.count),
      ]
    }
  }

  private func advance(_ request: Request, _ params: Params) throws {
    guard render.clock == .manual else {
      throw RequestError(.notAvailable, "the clock is real; only a daemon started with --clock manual can advance")
    }
    try params.fields.atMostOne(of: "seconds", "frames")
    let frames = try params.fields.optional("frames") { try $0.asInteger(in: Self.advanceFrames) }
    let seconds = try params.fields.optional("seconds") { try $0.asTime().checked(in: Self.advanceSeconds) }
    guard let distance = frames.map(ManualClock.Distance.frames) ?? seconds.map(ManualClock.Distance.seconds) else {
      throw RequestError(.missingField, "give \"seconds\" or \"frames\"")
    }
    timedChanges.updateAlarm()
    askAndAwaitEdits(request, { .advance(distance, $0) }, result: finishAdvance)
  }

  private func finishAdvance(at time: Double) -> JSON {
    timekeeper.noteManualTime(time)
    return ["time": .number(time)]
  }
}
