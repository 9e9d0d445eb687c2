import Geometry

/// The GL side of a card: its context, and buffers that the card can scan out.
protocol Graphics: AnyObject {
  var rendererName: String { get }
  /// How frames reach the card, for the log.
  var route: String { get }
  var isContextLost: Bool { get }

  /// Release every swapchain first.
  func replaceContext() throws(DisplayError)
  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain
}

struct BufferLayout: Equatable {
  var width: Int
  var height: Int
  var format: PixelFormat
  /// The tilings to choose from. None leaves the choice to the driver.
  var modifiers: [UInt64]
}

/// One output's buffers. Releasing it while one of them is on the screen blanks the output.
protocol Swapchain: AnyObject {
  /// The same target until `finish`.
  func begin() throws(DisplayError) -> FrameTarget
  /// Returns the DRM framebuffer that holds the frame.
  func finish(damage: [PixelRect]) throws(DisplayError) -> UInt32
  /// The finished frame is on the screen, so the one before it is free.
  func frameWasShown()
}
