import Geometry

// What a display backend needs from a graphics API. `DisplayGL` provides it with EGL and GBM, and
// `SoftwareDriver` with plain memory.

/// Makes the context that frames are drawn with. The new context is current on the calling thread.
public protocol GraphicsDriver {
  /// With no card there is a context to draw snapshots with, and no swapchain.
  func makeGraphics(for card: LinuxCard?, renderDevice: String?) throws(DisplayError) -> any Graphics
  func makeHeadlessGraphics() throws(DisplayError) -> any HeadlessGraphics
}

public protocol GraphicsContext: AnyObject {
  var rendererName: String { get }
  /// Whether a GPU reset has taken the context and everything in it.
  var isContextLost: Bool { get }

  /// Release every swapchain and buffer first.
  func replaceContext() throws(DisplayError)
}

/// A context for a card, and buffers that the card can scan out.
public protocol Graphics: GraphicsContext {
  /// How frames reach the card, for the log.
  var route: String { get }
  /// Whether a layout with `isCopied` gives another kind of swapchain, which may work where the usual one does not.
  var canFallBackToCopying: Bool { get }

  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain
}

extension Graphics {
  public var canFallBackToCopying: Bool { false }
}

public struct BufferLayout: Equatable {
  public var width: Int
  public var height: Int
  public var format: PixelFormat
  /// The tilings to choose from. None leaves the choice to the driver.
  public var modifiers: [UInt64]
  /// Frames are drawn elsewhere and copied into the card's own buffers.
  public var isCopied: Bool = false
}

/// One output's buffers. Releasing it while one of them is on the screen blanks the output.
public protocol Swapchain: AnyObject {
  /// The same target until `finish`.
  func begin() throws(DisplayError) -> FrameTarget
  /// See `DisplayBackend.limitDrawing`.
  func limitDrawing(to rects: [PixelRect])
  /// Returns the DRM framebuffer that holds the frame.
  func finish(damage: [PixelRect]) throws(DisplayError) -> UInt32
  /// The finished frame is on the screen, so the one before it is free.
  func frameWasShown()
  /// See `DisplayBackend.gpuFinishTime`.
  var gpuFinishTime: Double? { get }
}

extension Swapchain {
  public func limitDrawing(to rects: [PixelRect]) {}
  public var gpuFinishTime: Double? { nil }
}

/// A context with no card, and buffers that are only ever read back.
public protocol HeadlessGraphics: GraphicsContext {
  /// Throws if no buffer can have that size.
  func checkFits(width: Int, height: Int) throws(DisplayError)
  func makeBuffer(width: Int, height: Int) throws(DisplayError) -> any HeadlessBuffer
  /// Blocks until everything has been drawn.
  func finishDrawing()
  /// See `DisplayBackend.gpuFinishTime`.
  var gpuFinishTime: Double? { get }
}

extension HeadlessGraphics {
  public var gpuFinishTime: Double? { nil }
}

public protocol HeadlessBuffer: AnyObject {
  func target(age: Int) -> FrameTarget
}
