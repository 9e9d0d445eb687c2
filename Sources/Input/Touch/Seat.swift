import Display
import Dynamics
import Geometry
import Scene
import Wire

/// Brings device events and clients' touches to the stage, in the points of the output that they belong to.
public final class Seat {
  private let stage: Stage
  private let router: TouchRouter
  private var outputs: [DisplayOutput] = []
  private var defaultOutput: String?
  private let cursor: Cursor = Cursor()

  /// Adds physics and touch to the stage's simulators.
  public init(on stage: Stage) {
    let physics = Physics()
    self.stage = stage
    router = TouchRouter(physics: physics)
    stage.simulators += [physics, router]
  }

  /// Cancels the touches on an output that has turned, changed its size or been unplugged.
  public func setOutputs(_ new: [DisplayOutput], defaultIndex: Int) {
    for old in outputs where !new.contains(where: { $0.showsAlike(old) }) {
      if let screen = stage.screen(named: old.name) { router.cancelTouches(on: screen, in: stage) }
    }
    (outputs, defaultOutput) = (new, new.indices.contains(defaultIndex) ? new[defaultIndex].name : nil)
  }

  /// A client's touch, at a pixel of the upright picture.
  public func touch(_ phase: TouchPhase, slot: Int, atPixel pixel: Point?, on output: DisplayOutput, time: Double) {
    guard let screen = stage.screen(named: output.name) else { return }
    let point = pixel.map { $0 / output.scale }
    router.touch(phase, FingerID(.client, slot: slot), at: point, on: screen, time: time, in: stage)
  }

  /// `time` is the event's on the stage's clock. Returns the name of the output that it may have changed.
  @discardableResult public func handle(_ event: DeviceEvent, time: Double) -> String? {
    if case .key(let code, let name, let isDown) = event.kind {
      let fields: JSONObject = ["code": JSON(code), "name": .string(name), "down": .bool(isDown)]
      stage.events.append(StageEvent(.other(name: "key", fields: fields), time: time))
      return nil
    }
    guard let output = outputs.first(where: { $0.name == event.output ?? defaultOutput }),
      let screen = stage.screen(named: output.name)
    else { return nil }
    func touch(_ phase: TouchPhase, _ finger: FingerID, at point: Point?) {
      router.touch(phase, finger, at: point, on: screen, time: time, in: stage)
    }
    func point(at place: Point) -> Point {
      let upright = output.rotation.upright(place)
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
    case .wheel(let change): router.scroll(by: change, at: cursor.point(on: screen), on: screen, in: stage)
    case .key: break
    }
    return output.name
  }
}

extension OutputRotation {
  /// Takes a place on the panel to the picture that is turned on it, both as fractions of their sizes.
  fileprivate func upright(_ place: Point) -> Point {
    switch self {
    case .upright: place
    case .clockwise: Point(place.y, 1 - place.x)
    case .upsideDown: Point(1 - place.x, 1 - place.y)
    case .counterclockwise: Point(1 - place.y, place.x)
    }
  }
}

extension DisplayOutput {
  fileprivate func showsAlike(_ other: DisplayOutput) -> Bool {
    (name, isConnected, width, height, scale, rotation)
      == (other.name, other.isConnected, other.width, other.height, other.scale, other.rotation)
  }
}
