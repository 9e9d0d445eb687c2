import Compositor
import Geometry
import KernelRecords
import Live

/// A live buffer that the kernels read where it lies, for one frame.
final class MappedBuffer: LiveTexture {
  private(set) var buffer: LiveBuffer?
  private(set) var window: PixelRect = .empty
  private(set) var isOpaque: Bool = false
  /// Where each plane starts.
  private var starts: InlineArray<3, UnsafeRawPointer?> = InlineArray(repeating: nil)

  func byteCount(for buffer: LiveBuffer, window: PixelRect) -> Int { 0 }

  func load(_ buffer: LiveBuffer, window: PixelRect, damage: [PixelRect]?, isOpaque: Bool) -> LiveLoad {
    guard buffer.modifier == DMAFormats.linearModifier else { return .unreadable }
    self.buffer = buffer
    self.window = window
    self.isOpaque = isOpaque
    for (index, plane) in buffer.planes.enumerated() {
      guard let memory = plane.memory.beginReading() else { return .unreadable }
      starts[index] = memory + plane.offset
    }
    return .loaded
  }

  func endFrame() {
    for plane in buffer.take()?.planes ?? [] { plane.memory.endReading() }
    starts = InlineArray(repeating: nil)
  }

  /// The window of one plane.
  func plane(_ index: Int) -> Plane? {
    guard let buffer, index < buffer.planes.count, let start = starts[index] else { return nil }
    let (format, stride) = (buffer.format, buffer.planes[index].stride)
    let texelBytes = format.bytesPerTexel(inPlane: index)
    let offset =
      format.side(window.minY, inPlane: index) * stride + format.side(window.minX, inPlane: index) * texelBytes
    return Plane(
      bytes: start + offset, width: Int32(format.side(window.width, inPlane: index)),
      height: Int32(format.side(window.height, inPlane: index)), stride: Int32(stride / texelBytes))
  }
}
