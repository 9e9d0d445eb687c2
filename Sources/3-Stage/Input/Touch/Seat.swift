import Geometry
import Layers
import Stage

/// Brings device events and clients' touches and keys to the stage, in the points of the output that they belong to.
public final class Seat {
  public let surfaces: SurfaceLayers = SurfaceLayers()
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
    keys = KeyRouter(on: stage, stops: stops, surfaces: surfaces)
    router = TouchRouter(bodies: bodies, stops: stops, keys: keys, windows: WindowRouter(layers: surfaces))
  }

  /// Keys come after touches, since taps can type. Both need to know which window each layer shows.
  public var simulators: [any Simulator] { [surfaces, router, keys] }

  /// The output on which keys have an effect.
  public var keyOutput: String? { keys.focusedNode.flatMap(stage.outputName) ?? defaultOutput }

  /// Cancels the touches on an output that has turned, changed its size or been unplugged.
  public func setOutputs(_ new: [TouchOutput], defaultIndex: Int) {
    for old in outputs where !new.contains(old) {
      if let screen = stage.screen(named: old.name) { router.cancelTouches(on: screen, in: stage) }
    }
    outputs = new
    surfaces.outputs = new
    defaultOutput = new.indices.contains(defaultIndex) ? new[defaultIndex].name : nil
  }

  /// A client's touch, at a pixel of the upright picture.
  public func touch(_ phase: TouchPhase, slot: Int, atPixel pixel: Point?, on output: TouchOutput, time: Double) {
    guard let screen = stage.screen(named: output.name) else { return }
    let point = pixel.map { $0 / output.scale }
    router.touch(phase, FingerID(.client, slot: slot), at: point, on: screen, time: time, in: stage)
  }

  /// A client's mouse. The phase `move` places it, and the others first place it and then work the button.
  public func mouse(
    _ phase: TouchPhase, button: MouseButton, atPixel pixel: Point?, on output: TouchOutput, time: Double
  ) {
    guard let screen = stage.screen(named: output.name) else { return }
    if let pixel { moveMouse(to: pixel / output.scale, on: screen, time: time) }
    if phase != .move { press(button.code, phase, on: screen, time: time) }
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
    func point(at place: Point) -> Point {
      let upright = output.upright(place)
      return Point(upright.x * screen.shown.bounds.width, upright.y * screen.shown.bounds.height)
    }
    switch event.kind {
    case .touch(let phase, let slot, let place):
      cursor.hide(in: stage)
      router.touch(phase, FingerID(.screen, slot: slot), at: place.map(point), on: screen, time: time, in: stage)
    case .pointerMoved(let shift):
      moveMouse(to: cursor.point(on: screen) + shift / output.scale, on: screen, time: time)
    case .pointerPlaced(let place): moveMouse(to: point(at: place), on: screen, time: time)
    case .button(let isDown): press(MouseButton.left.code, isDown ? .down : .up, on: screen, time: time)
    case .otherButton(let code, let isDown): press(code, isDown ? .down : .up, on: screen, time: time)
    case .wheel(let change), .encoder(_, let change):
      router.scroll(by: change, at: cursor.point(on: screen), on: screen, in: stage)
    case .key: break
    }
    return output.name
  }

  private func moveMouse(to point: Point, on screen: Node, time: Double) {
    cursor.move(to: point, on: screen, in: stage)
    router.touch(.move, FingerID(.pointer), at: cursor.point(on: screen), on: screen, time: time, in: stage)
  }

  private func press(_ button: Int, _ phase: TouchPhase, on screen: Node, time: Double) {
    let point = cursor.point(on: screen)
    guard button == MouseButton.left.code else {
      return router.press(button, isDown: phase == .down, at: point, on: screen)
    }
    router.touch(phase, FingerID(.pointer), at: point, on: screen, time: time, in: stage)
  }
}
