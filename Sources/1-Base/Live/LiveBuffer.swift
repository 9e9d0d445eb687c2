import Geometry

/// One picture in a producer's memory. It must not change while this object exists, so make a new buffer each time
/// that the memory is filled.
///
/// The render thread holds the buffers of the frame that is shown. A transition holds those of one more frame for as
/// long as it runs, so a producer's pool needs that much to spare.
public final class LiveBuffer: Sendable {
  public struct Plane: Sendable {
    public let memory: LiveMemory
    /// In bytes. Both are multiples of the format's `bytesPerTexel`.
    public let offset: Int
    public let stride: Int

    public init(memory: LiveMemory, offset: Int = 0, stride: Int) {
      self.memory = memory
      self.offset = offset
      self.stride = stride
    }
  }

  public static let longestSide: Int = 16384
  public static let longestStride: Int = 4 * longestSide

  public let format: LiveFormat
  public let width: Int
  public let height: Int
  public let planes: [Plane]
  /// The layout of a dma-buf. Other memory is linear.
  public let modifier: UInt64
  /// Only YUV formats use it.
  public let encoding: YUVEncoding
  /// Unique among all buffers.
  public let serial: Int = Serials.next()
  private let onRelease: (@Sendable () -> Void)?

  /// Checks that the planes lie within their memory. `onRelease` is called when the last user lets go, on that user's
  /// thread. That is often the render thread, so it must not block. It is not called if this throws.
  public init(
    format: LiveFormat, width: Int, height: Int, planes: [Plane], modifier: UInt64 = DMAFormats.linearModifier,
    encoding: YUVEncoding = YUVEncoding(), onRelease: (@Sendable () -> Void)? = nil
  ) throws(LiveError) {
    guard (1...Self.longestSide).contains(width), (1...Self.longestSide).contains(height) else {
      throw LiveError("a buffer has from 1 to \(Self.longestSide) pixels a side, and not \(width) by \(height)")
    }
    guard planes.count == format.planeCount else {
      throw LiveError("\(format) has \(format.planeCount) planes, and not \(planes.count)")
    }
    guard
      modifier == DMAFormats.linearModifier
        || (planes.allSatisfy { $0.memory.dmaBuf != nil } && DMAFormats.modifiers(for: format).contains(modifier))
    else { throw LiveError("the renderer cannot show \(format) with the modifier 0x\(String(modifier, radix: 16))") }
    for (index, plane) in planes.enumerated() {
      try plane.check(
        rowBytes: format.side(width, inPlane: index) * format.bytesPerTexel(inPlane: index),
        rows: format.side(height, inPlane: index), alignment: format.bytesPerTexel(inPlane: index))
    }
    self.format = format
    self.width = width
    self.height = height
    self.planes = planes
    self.modifier = modifier
    self.encoding = encoding
    self.onRelease = onRelease
  }

  deinit { onRelease?() }

  public var pixels: PixelRect { PixelRect(width: width, height: height) }
  public var isDMABuf: Bool { planes.allSatisfy { $0.memory.dmaBuf != nil } }

  /// Whether the same bytes would make the same picture in both.
  public func hasSameLayout(as other: LiveBuffer) -> Bool {
    format == other.format && width == other.width && height == other.height && encoding == other.encoding
  }
}

extension LiveBuffer.Plane {
  fileprivate func check(rowBytes: Int, rows: Int, alignment: Int) throws(LiveError) {
    guard (rowBytes...LiveBuffer.longestStride).contains(stride), stride.isMultiple(of: alignment) else {
      throw LiveError("a stride of \(stride) does not suit rows of \(rowBytes) bytes")
    }
    guard offset >= 0, offset.isMultiple(of: alignment), offset <= memory.byteCount - stride * (rows - 1) - rowBytes
    else {
      throw LiveError("\(rows) rows of \(stride) bytes from offset \(offset) do not fit \(memory.byteCount) bytes")
    }
  }
}
