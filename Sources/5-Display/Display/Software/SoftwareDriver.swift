import Geometry
import Glibc
import Platform

/// Gives a renderer that needs no graphics driver plain memory to draw into.
public struct SoftwareDriver: GraphicsDriver {
  private let rendererName: String

  public init(rendererName: String) { self.rendererName = rendererName }

  public func makeGraphics(for card: LinuxCard?, renderDevice: String?) -> any Graphics {
    SoftwareGraphics(card: card, rendererName: rendererName)
  }

  public func makeHeadlessGraphics() -> any HeadlessGraphics { SoftwareGraphics(card: nil, rendererName: rendererName) }
}

private final class SoftwareGraphics: Graphics, HeadlessGraphics {
  let rendererName: String
  let route: String = "scanning out dumb buffers"
  let isContextLost: Bool = false
  private let card: LinuxCard?

  init(card: LinuxCard?, rendererName: String) {
    self.card = card
    self.rendererName = rendererName
  }

  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain {
    guard let card else { throw DisplayError("there is no card") }
    return try DisplayError.wrapping { () throws(SystemError) in try DumbSwapchain(card: card, layout: layout) }
  }

  func makeBuffer(width: Int, height: Int) throws(DisplayError) -> any HeadlessBuffer {
    try MemoryBuffer(width: width, height: height)
  }

  // There is no context to lose, every size that a mode may have fits, and a frame is finished when it is drawn.
  func replaceContext() {}
  func checkFits(width: Int, height: Int) {}
  func finishDrawing() {}
}

/// Two of a card's buffers, which are drawn into in turn.
private final class DumbSwapchain: Swapchain {
  private static let length = 2

  private let layout: BufferLayout
  private var back: DumbBuffer
  private var front: DumbBuffer
  private var shownCount = 0

  init(card: LinuxCard, layout: BufferLayout) throws(SystemError) {
    self.layout = layout
    back = try DumbBuffer(card: card, layout: layout)
    front = try DumbBuffer(card: card, layout: layout)
  }

  func begin() -> FrameTarget {
    FrameTarget(
      memory: FrameMemory(bytes: back.bytes, stride: back.stride, format: layout.format), width: layout.width,
      height: layout.height, age: shownCount < Self.length ? 0 : Self.length)
  }

  func finish(damage: [PixelRect]) -> UInt32 { back.framebuffer.id }

  func frameWasShown() {
    swap(&back, &front)
    shownCount += 1
  }
}

private final class MemoryBuffer: HeadlessBuffer {
  private let memory: FrameMemory
  private let width: Int
  private let height: Int

  init(width: Int, height: Int) throws(DisplayError) {
    let stride = width * PixelFormat.xrgb8888.bytesPerPixel
    let start = mmap(nil, stride * height, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    guard start != MAP_FAILED else { throw DisplayError("there is no memory for a frame of \(width)x\(height)") }
    let bytes = UnsafeMutableRawBufferPointer(start: start, count: stride * height)
    memory = FrameMemory(bytes: bytes, stride: stride, format: .xrgb8888)
    self.width = width
    self.height = height
  }

  deinit { munmap(memory.bytes.baseAddress, memory.bytes.count) }

  func target(age: Int) -> FrameTarget { FrameTarget(memory: memory, width: width, height: height, age: age) }
}
