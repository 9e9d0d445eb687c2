import Geometry
import Layers
import Stage

/// Brings device events and clients' touches and keys to the stage, in the points of the output that they belong to.
public final class Seat {
  private let stage: Stage
  private let router: TouchRouter
  private let keys: KeyRouter
  private var outputs: [TouchOutput] = []
  private var defaultOutput: String?
  private let cursor: Cursor = Cursor()

  /// The owner adds `simulators` to the stage's simulators.
  public init(on stage: Stage, bodies: any BodyDragging) {
    self.stage = stage
    let stops = StopGlides()
    keys = KeyRouter(on: stage, stops: stops)
    router = TouchRouter(bodies: bodies, stops: stops, keys: keys)
  }

  /// Keys come second, since taps can type.
  public var simulators: [any Simulator] { [router, keys] }

  /// The output on which keys have an effect.
  public var keyOutput: String? { keys.focusedNode.flatMap(stage.outputName) ?? defaultOutput }

  /// Cancels the touches on an output that has turned, changed its size or been unplugged.
  public func setOutputs(_ new: [TouchOutput], defaultIndex: Int) {
    for old in outputs where !new.contains(old) {
      if let screen = stage.screen(named: old.name) { router.cancelTouches(on: screen, in: stage) }
    }
    outputs = new
    defaultOutput = new.indices.contains(defaultIndex) ? new[defaultIndex].name : nil
  }

  /// A client's touch, at a pixel of the upright picture.
  public func touch(_ phase: TouchPhase, slot: Int, atPixel pixel: Point?, on output: TouchOutput, time: Double) {
    guard let screen = stage.screen(named: output.name) else { return }
    let point = pixel.map { $0 / output.scale }
    router.touch(phase, FingerID(.client, slot: slot), at: point, on: screen, time: time, in: stage)
  }

  /// A client's wheel, which turns by `change` points over a pixel of the upright picture.
  public func turnWheel(by change: Point, atPixel pixel: Point, on output: TouchOutput) {
    guard let screen = stage.screen(named: output.name) else { return }
    router.scroll(by: change, at: pixel / output.scale, on: screen, in: stage)
  }

  /// A client's key or text. A key for which `isDown` is nil goes down and up again.
  public func type(_ input: KeyInput, isDown: Bool?, time: Double) {
    switch input {
    case .text(let text): keys.take(.text(text), from: .client, at: time)
    case .key(let key):
      keys.take(.key(key, isDown: isDown ?? true), from: .client, at: time)
      if isDown == nil { keys.take(.key(key, isDown: false), from: .client, at: time) }
    }
  }

  /// The answer to `StageEvent.Kind.needsKeymap`. Nil means that there is none to be had.
  public func setKeymap(_ keymap: Keymap?) { keys.setKeymap(keymap) }
  public func forgetKeymap() { keys.forgetKeymap() }
  public func stopRepeatingClientKey() { keys.stopRepeatingClientKey() }

  /// `time` is the event's on the stage's clock. Returns the name of the output that it may have changed.
  @discardableResult public func handle(_ event: DeviceEvent, time: Double) -> String? {
    if case .key(let code, let name, let isDown) = event.kind {
      keys.take(.key(Key(code: code, name: name), isDown: isDown), from: .device, at: time)
      return keyOutput
    }
    if case .encoder(let steps, _) = event.kind, keys.turnEncoder(by: steps, at: time) { return keyOutput }
    guard let output = outputs.first(where: { $0.name == event.output ?? defaultOutput }),
      let screen = stage.screen(named: output.name)
    else { return nil }
    func touch(_ phase: TouchPhase, _ finger: FingerID, at point: Point?) {
      router.touch(phase, finger, at: point, on: screen, time: time, in: stage)
    }
    func point(at place: Point) -> Point {
      let upright = output.upright(place)
      return Point(upright.x * screen.shown.bounds.width, upright.y * screen.shown.bounds.height)
    }
    switch event.kind {
    case .touch(let phase, let slot, let place):
      cursor.hide(in: stage)
      touch(phase, FingerID(.screen, slot: slot), at: place.map(point))
    case .pointerMoved(let shift):
      cursor.move(to: cursor.point(on: screen) + shift / output.scale, on: screen, in: stage)
      touch(.move, FingerID(.pointer), at: cursor.point(on: screen))
    case .pointerPlaced(let place):
      cursor.move(to: point(at: place), on: screen, in: stage)
      touch(.move, FingerID(.pointer), at: cursor.point(on: screen))
    case .button(let isDown): touch(isDown ? .down : .up, FingerID(.pointer), at: cursor.point(on: screen))
    case .wheel(let change), .encoder(_, let change):
      router.scroll(by: change, at: cursor.point(on: screen), on: screen, in: stage)
    case .key: break
    }
    return output.name
  }
}
