import Content
import Display
import Geometry
import Live
import Stage

/// What the engine needs of a renderer. Outputs are known by their index in the display's list.
public protocol FramePainter: AnyObject {
  var textureBytes: Int { get }
  func configure(_ settings: EngineSettings)
  /// Why something could not be drawn. Each reason comes once.
  func takeFailure() -> String?
  /// For a graphics context that has been lost, and one that has replaced it.
  func releaseGraphics()
  func acquireGraphics() throws
  /// Frees the graphics memory that later frames can fill again.
  func releaseTextures()
  /// Makes the next frame of this output a whole one.
  func invalidate(_ output: Int)
  /// Draws and returns the damage, or nil if nothing has changed. Before it draws, it tells `willDraw` what it will
  /// overwrite, which is more than the damage in an older buffer. The damage is empty if only hardware planes change.
  func draw(
    _ stage: Stage, on output: DisplayOutput, index: Int, into target: FrameTarget, record: inout FrameRecord,
    assignPlanes: (inout [Overlay]) -> Void, willDraw: ([PixelRect]) -> Void
  ) -> [PixelRect]?
  func frameWasShown()
  func snapshot(of stage: Stage, on output: DisplayOutput, index: Int, presented: FrameTarget?) -> Bitmap?
}
