import Compositor
import Content
import Dates
import Display
import Geometry
import Input
import Layers
import Live
import Stage

/// What other threads want of the engine.
public enum RenderCommand: Sendable {
  case activate(Transaction)
  /// Carried out once every earlier transaction has taken effect.
  indirect case request(RenderRequest)
  /// From a worker: pixels that a frame had to do without have been made.
  case redraw
  case input(DeviceEvent)
  case stop
}

public enum RenderRequest: Sendable {
  /// Called on the render thread, after the events and write-backs of everything up to the request have been sent.
  public typealias Reply<Value> = @Sendable (Result<Value, any Error>) -> Void

  /// The scenes of the first frame have all been sent, and time begins.
  case start
  case configure(EngineSettings)
  /// What the wall clock read at time 0.
  case setEpoch(UnixTime)
  /// A manual clock stops at this time, sends `RenderEvent.alarm`, and goes on when it is given the next.
  case setAlarm(Double)
  /// Turns on the events for the start and stop of every animation, of which a large scene has tens of thousands.
  case reportAnimations
  /// Has each frame's record sent at once, and not in batches.
  case reportEachFrame
  /// Does nothing but reply.
  case synchronize(Reply<Void>)
  case status(Reply<EngineStatus>)
  case value(ValueQuery, Reply<ValueAnswer>)
  case hitTest(Point, root: LayerHandle, Reply<(id: String, point: Point)>)
  case convert(Point, from: LayerHandle, to: LayerHandle, Reply<Point>)
  case snapshot(output: String?, Reply<Bitmap>)
  case layerSnapshot(LayerHandle, Reply<Bitmap>)
  case visibility(LayerHandle, Reply<LayerVisibility>)
  case touch(ClientTouch, Reply<Void>)
  /// The phase `wheel` of the method `touch`. The change is in points.
  case wheel(Point, atPixel: Point, output: String?, Reply<Void>)
  /// A key for which `isDown` is nil goes down and up again.
  case key(KeyInput, isDown: Bool?, arrival: Double, Reply<Void>)
  /// The client that pressed a key last has gone.
  case stopKeyRepeat
  /// The answer to `StageEvent.Kind.needsKeymap`.
  case setKeymap(Keymap?)
  /// The layout has changed.
  case forgetKeymap
  /// As `Change.stream`, outside a commit. It does nothing if the layer has been removed.
  case stream(LayerHandle, LiveStream?)
  case changeOutput(name: String?, OutputChange, Reply<DisplayOutput>)
  /// The reply has the new time.
  case advance(ManualClock.Distance, Reply<Double>)
}

/// What can change while the engine runs.
public struct EngineSettings: Sendable {
  public var limits: SceneLimits = SceneLimits()
  public var display: DisplaySettings = DisplaySettings()
  public var disabled: Set<Optimization> = []

  public init() {}
}

public struct EngineStatus: Sendable {
  public let time: Double
  public let outputs: OutputList
  public let rendererName: String
  public let animationCount: Int
  public let textureBytes: Int
}

/// The `touch` method.
public struct ClientTouch: Sendable {
  let phase: TouchPhase
  let slot: Int
  /// Set if it stands for the mouse, and not for a finger.
  public var button: MouseButton?
  let pixel: Point?
  let output: String?
  /// The time of the request, on the engine's clock.
  let arrival: Double

  public init(_ phase: TouchPhase, slot: Int, at pixel: Point?, on output: String?, arrival: Double) {
    self.phase = phase
    self.slot = slot
    self.pixel = pixel
    self.output = output
    self.arrival = arrival
  }
}
