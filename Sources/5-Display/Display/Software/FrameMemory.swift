/// A buffer's pixels, from the top row down. It is valid for as long as its `FrameTarget` is.
public struct FrameMemory: Equatable, @unchecked Sendable {
  /// Those of a card's buffer must only be written, since reading them can be very slow.
  public let bytes: UnsafeMutableRawBufferPointer
  public let stride: Int
  public let format: PixelFormat

  public static func == (a: FrameMemory, b: FrameMemory) -> Bool { a.bytes.baseAddress == b.bytes.baseAddress }
}

extension FrameTarget {
  init(memory: FrameMemory, width: Int, height: Int, age: Int) {
    self.init(framebuffer: 0, width: width, height: height, isTopDown: true, age: age)
    self.memory = memory
  }
}
