import Geometry
import Glibc
import Live
import Platform

/// Outputs, and the graphics context that draws on them.
///
/// A backend lives on the render thread. Its context is current there from the start, also while there is no output.
/// An output is known by its index in `outputs`, which never changes: that list only grows.
public protocol DisplayBackend: AnyObject {
  /// `drm` or `headless`.
  var name: String { get }
  /// Whether people see its frames. False for a headless backend.
  var hasScreens: Bool { get }
  /// The graphics driver's own name for itself.
  var rendererName: String { get }
  var outputs: [DisplayOutput] { get }
  /// Where scenes go that name no output. It can change with `DisplayEvent.outputsChanged`.
  var defaultOutput: Int { get }

  /// Call `dispatch` when this is readable. It stays the same for the backend's life.
  var descriptor: Int32? { get }
  /// Call `dispatch` at this `monotonicTime()`. Nil when no timer is needed.
  var deadline: Double? { get }
  func dispatch()
  /// Any call can queue events, so take them all before sleeping.
  func nextEvent() -> DisplayEvent?

  /// Whether a frame can begin: the output is lit and its last frame has arrived.
  /// It only becomes true together with an event.
  func isReady(_ output: Int) -> Bool
  /// Nil if the output is not ready or has just failed. A frame in which nothing was drawn needs no `present`.
  /// This and `present` may change which framebuffer is bound.
  func beginFrame(on output: Int) -> FrameTarget?
  /// Promises that this frame overwrites these rectangles and touches nothing else. Call it before any drawing.
  func limitDrawing(on output: Int, to rects: [PixelRect])
  /// Offers overlays for this frame, and removes those that no hardware plane can show. The rest are shown by `present`,
  /// whose damage may then be empty, and until the next call.
  func assignPlanes(_ overlays: inout [Overlay], on output: Int)
  /// `damage` is what changed since this output's last frame, in buffer pixels from the top left.
  /// Exactly one `presented` or `dropped` event answers.
  func present(on output: Int, damage: [PixelRect])
  /// The `monotonicTime()` at which the GPU finished the frame that `presented` has just answered. It never waits. Nil
  /// if the driver has no fences, or if there is no GPU.
  func gpuFinishTime(on output: Int) -> Double?
  /// The last frame presented, where it can be read back. A frame scanned out by a display cannot.
  func presentedTarget(of output: Int) -> FrameTarget?

  /// Applies all of `change` or nothing, and then calls `finish`: at once, or from a later `dispatch`.
  func change(_ output: Int, _ change: OutputChange, then finish: @escaping (DisplayError?) -> Void)
  /// Replaces the settings. Outputs whose settings are the same as before are not disturbed.
  func configure(_ settings: DisplaySettings)
  /// Gives the display and the console back. Release every GL object first, and use the backend no more.
  func close()
}

extension DisplayBackend {
  public func assignPlanes(_ overlays: inout [Overlay], on output: Int) { overlays.removeAll(keepingCapacity: true) }
}

public enum DisplayEvent: Equatable, Sendable {
  public enum Severity: Sendable { case info, warning }

  /// Something in `outputs`, or `defaultOutput`, is different.
  case outputsChanged
  /// The output has no picture, or a wrong one, and needs a frame even if no scene changed. Its target has age 0.
  case needsFrame(output: Int)
  /// The frame reached the screen at this `monotonicTime()`; `atVblank` if the display's own clock chose that moment.
  case presented(output: Int, time: Double, atVblank: Bool)
  /// The frame will never be shown. `needsFrame` follows once the output works again.
  case dropped(output: Int)
  /// The GL context was lost, and a new one is current. Release every old GL object before making any new one.
  case contextReplaced
  /// There is no memory for an output's buffers. Free what can be made again; the backend will try once more.
  case memoryIsShort
  /// One line for `systemctl status`, sent when it changes.
  case status(String)
  case log(Severity, String)
  /// Recovery has failed. Log this and exit with a failure, so that the service is restarted.
  case failed(String)
}

/// Where to draw one frame. It has no depth or stencil buffer.
public struct FrameTarget: Equatable, Sendable {
  public var framebuffer: UInt32
  public var width: Int
  public var height: Int
  /// Whether GL's row 0 is the panel's top row. Otherwise it is the bottom row, as in a GL window.
  public var isTopDown: Bool
  /// The buffer holds the frame presented this many frames ago (1 is the last). At 0 it holds nothing.
  public var age: Int
  /// For a renderer that writes pixels itself. `framebuffer` then means nothing.
  public var memory: FrameMemory?

  public init(framebuffer: UInt32, width: Int, height: Int, isTopDown: Bool, age: Int) {
    self.framebuffer = framebuffer
    self.width = width
    self.height = height
    self.isTopDown = isTopDown
    self.age = age
  }
}

public struct DisplayError: Error, Equatable, CustomStringConvertible {
  public let description: String
  /// Such a failure says nothing about the mode or format that was tried.
  public let isOutOfMemory: Bool

  public init(_ description: String, isOutOfMemory: Bool = false) {
    self.description = description
    self.isOutOfMemory = isOutOfMemory
  }

  public init(_ error: SystemError) { self.init(error.description, isOutOfMemory: error.code == ENOMEM) }

  public static func wrapping<Value>(_ work: () throws(SystemError) -> Value) throws(DisplayError) -> Value {
    do {
      return try work()
    } catch {
      throw DisplayError(error)
    }
  }
}
