import Content
import Display
import Layers
import Stage
import Wire

extension RenderLoop {
  func perform(_ request: RenderRequest) {
    switch request {
    case .start: start()
    case .setEpoch(let epoch):
      stage.setEpoch(epoch)
      requestFrames()
    case .setAlarm(let time): manualClock?.alarm = time
    case .layerSnapshot(let layer, let reply): answer(reply) { try snapshot(of: layer) }
    case .visibility(let layer, let reply): answer(reply) { try visibility(of: layer) }
    case .configure(let settings): configure(settings)
    case .reportAnimations: stage.reportsAnimations = true
    case .reportEachFrame: reportsEachFrame = true
    case .synchronize(let reply): answer(reply) {}
    case .status(let reply): answer(reply) { status }
    case .value(let query, let reply): answer(reply) { try stage.answer(query) }
    case .hitTest(let point, let root, let reply): answer(reply) { try stage.hitTest(point, under: root) }
    case .convert(let point, let source, let target, let reply):
      answer(reply) { try stage.convert(point, from: source, to: target) }
    case .snapshot(let name, let reply): answer(reply) { try snapshot(of: outputs.index(named: name, in: "output")) }
    case .touch(let touch, let reply):
      answer(reply) { take(touch, on: try outputs.index(named: touch.output, in: "output")) }
    case .wheel(let change, let pixel, let name, let reply):
      answer(reply) { turnWheel(by: change, at: pixel, on: try outputs.index(named: name, in: "output")) }
    case .key(let input, let isDown, let arrival, let reply):
      answer(reply) { type(input, isDown: isDown, arrival: arrival) }
    case .stopKeyRepeat: seat.stopRepeatingClientKey()
    case .setKeymap(let keymap): setKeymap(keymap)
    case .forgetKeymap: seat.forgetKeymap()
    case .stream(let layer, let stream):
      stage.show(stream, in: layer)
      requestFrames()
    case .changeOutput(let name, let change, let reply): apply(change, to: name, reply: reply)
    case .advance(let distance, let reply): manualClock?.advances.append((distance, reply))
    }
  }

  private func start() {
    let now = clock.now
    origin = now
    stage.waitsForText = manualClock != nil
    send(.started(origin: now))
  }

  private func answer<Value>(_ reply: RenderRequest.Reply<Value>, _ body: () throws -> Value) {
    let result = Result(catching: body)
    publishEverything()
    reply(result)
  }

  private var status: EngineStatus {
    EngineStatus(
      time: stage.time, outputs: outputs, rendererName: display.rendererName, animationCount: stage.animationCount,
      textureBytes: painter.textureBytes)
  }

  private func configure(_ settings: EngineSettings) {
    stage.limits = settings.limits
    painter.configure(settings)
    display.configure(settings.display)
    requestFrames()
  }

  /// The reply may come later, since frames go on while a backlight is being set.
  private func apply(_ change: OutputChange, to name: String?, reply: @escaping RenderRequest.Reply<DisplayOutput>) {
    do {
      let index = try outputs.index(named: name, in: "name")
      display.change(index, change) { [self] error in
        answer(reply) {
          if let error { throw RequestError(.notAvailable, "\(error)") }
          return display.outputs[index]
        }
      }
    } catch {
      answer(reply) { throw error }
    }
  }

  func snapshot(of index: Int) throws -> Bitmap {
    waitForStreams()
    if !drawsByItself, display.isReady(index) { drawFrame(on: index, simulatingSince: clock.now) }
    let output = display.outputs[index]
    guard
      let bitmap = painter.snapshot(of: stage, on: output, index: index, presented: display.presentedTarget(of: index))
    else {
      throw RequestError(
        .notAvailable, "the output \(output.name.quoted) has only just appeared, or the renderer is out of memory")
    }
    return bitmap
  }
}
