import Geometry
import Live

/// What a backend keeps in order to draw one window of a live buffer. Its memory is freed with it.
public protocol LiveTexture: AnyObject {
  /// The memory that it would hold after `load`. It is 0 where a buffer is read in place.
  func byteCount(for buffer: LiveBuffer, window: PixelRect) -> Int

  /// Readies it for this frame's passes, none of which has shown it yet. `damage` lists all that differs from the
  /// buffer that it was last loaded with, and is nil if that is not known. A window starts on even pixels.
  func load(_ buffer: LiveBuffer, window: PixelRect, damage: [PixelRect]?, isOpaque: Bool) -> LiveLoad

  /// The frame's passes have been executed, so it must let go of the buffer.
  func endFrame()
}

public enum LiveLoad: Sendable { case loaded, outOfMemory, unreadable }
