import Content
import Display
import Geometry
import Input
import Layers
import Platform
import Stage
import Typography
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
    case .hitTest: try hitTest(request, params())
    case .convert: try convert(request, params())
    case .snapshot: try snapshot(request, params())
    case .subscribe: try subscribe(request, params())
    case .touch: try touch(request, params())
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

  func connectionClosed(_ connection: Connection) { commits.endTransientScenes(of: connection) }

  private static let schema = SceneSchema.json

  /// Answers with what the render thread makes of `question`.
  private func ask(_ request: Request, _ question: @escaping @Sendable (RenderLoop) throws -> JSON) {
    render.ask(question, then: request.answer)
  }

  private func layer(_ params: Params, _ key: String) throws -> LayerHandle {
    try host.model.handle(scene: params.scene, id: params.string(key) ?? "root", param: key)
  }

  private func info(_ request: Request, _: Params) {
    ask(request) { [instance, scenes = host.model.sceneNames, limits = settings.limits.json] loop in
      [
        "protocol": JSON(Product.protocolVersion), "version": .string(Product.version),
        "time": .number(loop.stage.time),
        "outputs": loop.outputs.json, "scenes": JSON(strings: scenes), "limits": limits,
        "renderer": .string(loop.display.rendererName), "instance": .string(instance),
      ]
    }
  }

  private func get(_ request: Request, _ params: Params) throws {
    let query = try host.model.valueQuery(
      scene: params.scene, id: params.string("id") ?? "root", keyPath: params.string("keyPath"))
    ask(request) { try $0.stage.answer(query) }
  }

  private func dump(_ request: Request, _ params: Params) throws {
    let id = try params.string("id") ?? "root"
    render.catchUp { [self] in
      do {
        let layer = try host.model.snapshot(scene: params.scene, id: id)
        inbox.onWorker(.light, { ["layer": layer.dump] }, then: request.answer)
      } catch {
        request.fail(error)
      }
    }
  }

  private func hitTest(_ request: Request, _ params: Params) throws {
    let point = try params.fields.required("point") { try $0.asPoint() }
    let root = try host.model.handle(scene: params.scene, id: "root")
    ask(request) { try $0.stage.hitTest(point, under: root) }
  }

  private func convert(_ request: Request, _ params: Params) throws {
    let point = try params.fields.required("point") { try $0.asPoint() }
    let (source, target) = (try layer(params, "from"), try layer(params, "to"))
    ask(request) { try $0.stage.convert(point, from: source, to: target) }
  }

  private func measure(_ request: Request) throws {
    let spec = try TextSpec(measuring: request.params)
    Preparation(library: host.library).run(
      { $0.layout(spec)?.size }, then: { request.answer($0.map { ["size": JSON($0)] }) })
  }

  private func snapshot(_ request: Request, _ params: Params) throws {
    let name = try params.string("output")
    render.ask {
      try $0.snapshot(of: $0.outputs.index(named: name, in: "output"))
    } then: { [inbox] bitmap in
      let encode: @Sendable () throws -> JSON = {
        let bitmap = try bitmap.get()
        return [
          "png": .string(Base64.encode(bitmap.encodedAsPNG())), "size": [JSON(bitmap.width), JSON(bitmap.height)],
        ]
      }
      inbox.onWorker(.light, encode, then: request.answer)
    }
  }

  private func subscribe(_ request: Request, _ params: Params) throws {
    let subscription = try Subscription(params.fields, scene: params.scene)
    if subscription?.wantsAnimations == true { render.tell { $0.stage.reportsAnimations = true } }
    let install = {
      request.connection.subscription = subscription
      request.reply([:])
    }
    // On a manual clock, what earlier commits caused is over and done with.
    if render.clock == .manual { render.catchUp(then: install) } else { install() }
  }

  private func touch(_ request: Request, _ params: Params) throws {
    let phase: TouchPhase = try params.fields.required("phase") { try $0.asChoice("phase") }
    let point =
      phase == .down || phase == .move
      ? try params.fields.required("point") { try $0.asPoint() }
      : try params.fields.optional("point") { try $0.asPoint() }
    let slot = try params.fields.optional("slot") { try $0.asInteger(in: 0...63) } ?? 0
    let (name, arrival) = (try params.string("output"), monotonicTime())
    ask(request) { loop in
      loop.touch(phase, slot: slot, at: point, on: try loop.outputs.index(named: name, in: "output"), arrival: arrival)
      return [:]
    }
  }

  private func output(_ request: Request, _ params: Params) throws {
    let name = try params.string("name")
    let change = OutputChange(
      isPowered: try params.fields.optional("power") { try $0.asBool() },
      brightness: try params.fields.optional("brightness") { try $0.asNumber(in: 0...1) },
      rotation: try params.fields.optional("rotation") { try $0.asRotation() })
    ask(request) { loop in
      let index = try loop.outputs.index(named: name, in: "name")
      do {
        try loop.display.change(index, change)
      } catch {
        throw RequestError(.notAvailable, "\(error)")
      }
      return .object(loop.display.outputs[index].fields)
    }
  }

  private func stats(_ request: Request, _: Params) {
    render.ask {
      (animations: $0.stage.animationCount, textureBytes: $0.painter.textureBytes)
    } then: { [self] result in
      let (p50, p99, max) = statistics.recent.percentiles
      request.answer(
        result.map {
          [
            "frames": JSON(statistics.recent.count), "missed": JSON(statistics.missed),
            "frameMs": ["p50": .rounded(p50), "p99": .rounded(p99), "max": .rounded(max)],
            "layers": JSON(host.model.layerCount), "animations": JSON($0.animations),
            "textureBytes": JSON($0.textureBytes), "clients": JSON(server.connections.count),
          ]
        })
    }
  }

  private func advance(_ request: Request, _ params: Params) throws {
    guard render.clock == .manual else {
      throw RequestError(.notAvailable, "the clock is real; only a daemon started with --clock manual can advance")
    }
    try params.fields.atMostOne(of: "seconds", "frames")
    let frames = try params.fields.optional("frames") { try $0.asInteger(in: 0...1_000_000_000) }
    let seconds = try params.fields.optional("seconds") { try $0.asTime().checked(in: 0...1e15) }
    guard let distance = frames.map(ManualClock.Distance.frames) ?? seconds.map(ManualClock.Distance.seconds) else {
      throw RequestError(.missingField, "give \"seconds\" or \"frames\"")
    }
    let done = inbox.expect { (time: Double) in request.reply(["time": .number(time)]) }
    render.tell { $0.manualClock?.advances.append((distance, done)) }
  }
}
