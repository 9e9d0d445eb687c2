import CGLES
import Display

/// Draws with OpenGL ES, through EGL and GBM.
public struct GLDriver: GraphicsDriver {
  public init() {}

  /// Whether a driver of this name draws with the CPU.
  public static func isSoftware(renderer: String) -> Bool {
    ["llvmpipe", "softpipe"].contains(where: renderer.hasPrefix)
  }

  public func makeGraphics(for card: LinuxCard?, renderDevice: String?) throws(DisplayError) -> any Graphics {
    try CardGraphics(card: card, renderDevice: renderDevice)
  }

  public func makeHeadlessGraphics() throws(DisplayError) -> any HeadlessGraphics { try GLContext.offscreen() }
}

extension GLContext: HeadlessGraphics {
  func makeBuffer(width: Int, height: Int) throws(DisplayError) -> any HeadlessBuffer {
    try OffscreenBuffer(in: self, width: width, height: height)
  }

  func finishDrawing() {
    fence?.place()
    glFinish()
  }

  var gpuFinishTime: Double? { fence?.signalTime }
}
