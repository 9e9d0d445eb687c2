import CGLES
import Compositor

/// What a `BufferID` or a surface is to GL.
struct Framebuffer {
  fileprivate static let topDownBit: UInt64 = 1 << 32

  let name: GLuint
  /// Whether GL's row 0 is the top row.
  let isTopDown: Bool
}

extension Framebuffer {
  init(_ buffer: BufferID) {
    self.init(name: GLuint(truncatingIfNeeded: buffer.rawValue), isTopDown: buffer.rawValue & Self.topDownBit != 0)
  }
}

extension BufferID {
  /// A GL framebuffer. `isTopDown` says whether its row 0 is the panel's top row.
  public init(framebuffer: UInt32, isTopDown: Bool) {
    self.init(rawValue: UInt64(framebuffer) | (isTopDown ? Framebuffer.topDownBit : 0))
  }
}
