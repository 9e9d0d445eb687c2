import Geometry

/// A dma-buf that a hardware plane could show in front of an output's picture, with no need to draw it.
public struct Overlay: Sendable {
  /// All but the pixels. A display that takes one overlay takes any other with the same placement.
  public struct Placement: Equatable, Sendable {
    let id: Int
    let source: Rect
    let destination: PixelRect
    let size: PixelRect
    let format: LiveFormat
    let encoding: YUVEncoding
    let modifier: UInt64
    let stride: Int
  }

  /// The same from frame to frame for the same layer.
  public let id: Int
  public let buffer: LiveBuffer
  /// In the buffer's pixels.
  public let source: Rect
  /// In the panel's pixels.
  public let destination: PixelRect

  public init(id: Int, buffer: LiveBuffer, source: Rect, destination: PixelRect) {
    self.id = id
    self.buffer = buffer
    self.source = source
    self.destination = destination
  }

  public var placement: Placement {
    Placement(
      id: id, source: source, destination: destination, size: buffer.pixels, format: buffer.format,
      encoding: buffer.encoding, modifier: buffer.modifier, stride: buffer.planes[0].stride)
  }
}
