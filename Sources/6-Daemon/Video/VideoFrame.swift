import Geometry
import Layers
import Live

/// A decoded picture. The player gets its memory back when the last copy of this goes.
public struct VideoFrame: Sendable {
  let buffer: LiveBuffer
  let orientation: LiveOrientation
  /// Upright, and with square pixels.
  let size: Size
  /// In its clip.
  let time: Double
  let endTime: Double

  public func liveFrame(in range: ColorRange) -> LiveFrame {
    LiveFrame(buffer(in: range), orientation: orientation, size: size)
  }

  private func buffer(in range: ColorRange) -> LiveBuffer {
    guard range != .auto, buffer.format.isYUV else { return buffer }
    let copy = try? LiveBuffer(
      format: buffer.format, width: buffer.width, height: buffer.height, planes: buffer.planes,
      encoding: YUVEncoding(buffer.encoding.matrix, isFullRange: range == .full)
    ) { [buffer] in withExtendedLifetime(buffer) {} }
    return copy ?? buffer
  }
}
