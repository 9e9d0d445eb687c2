import CGLES
import Geometry
import Testing

@testable import Display
@testable import DisplayGL

@MainActor @Suite struct HeadlessTests {
  private func open(_ adjust: (inout DisplayOptions) -> Void = { _ in }) throws -> any DisplayBackend {
    var options = DisplayOptions()
    (options.backend, options.width, options.height) = (.headless, 40, 100)
    adjust(&options)
    return try options.open(drawingWith: GLDriver())
  }

  private func fill(_ target: FrameTarget) {
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), target.framebuffer)
    glClearColor(1, 0.4, 0.2, 1)
    glClear(GLbitfield(GL_COLOR_BUFFER_BIT))
  }

  private func events(of display: any DisplayBackend) -> [DisplayEvent] { Array(AnyIterator(display.nextEvent)) }

  @Test func aPresentedFrameCanBeReadBack() throws {
    let display = try open()
    #expect(events(of: display).contains(.needsFrame(output: 0)))
    #expect(display.presentedTarget(of: 0) == nil)
    let target = try #require(display.beginFrame(on: 0))
    #expect(target.age == 0)
    fill(target)
    display.present(on: 0, damage: [])
    #expect(events(of: display).count == 1)

    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), try #require(display.presentedTarget(of: 0)).framebuffer)
    var pixel: [UInt8] = [0, 0, 0, 0]
    glReadPixels(39, 99, 1, 1, GLenum(GL_RGBA), GLenum(GL_UNSIGNED_BYTE), &pixel)
    #expect(pixel == [255, 102, 51, 255])
    #expect(display.beginFrame(on: 0)?.age == 1)

    display.change(0, OutputChange(rotation: .clockwise)) { #expect($0 == nil) }
    #expect(events(of: display) == [.outputsChanged, .needsFrame(output: 0)])
    #expect(display.beginFrame(on: 0)?.age == 0)
    display.change(0, OutputChange(isPowered: false)) { #expect($0 == nil) }
    #expect(display.beginFrame(on: 0) == nil)
  }

  @Test func sectionsAddAndRemoveOutputs() throws {
    let second = OutputSettings(mode: .size(width: 64, height: 32, refresh: 30))
    let display = try open { $0.settings.outputs = ["headless-2": second] }
    #expect(display.outputs.summary == "Showing HEADLESS-1 40x100@60, HEADLESS-2 64x32@30")
    display.configure(DisplaySettings())
    #expect(display.outputs.map(\.isConnected) == [true, false])
  }

  @Test func aPanelTooLargeForTheDriverIsRefused() {
    let error = #expect(throws: DisplayError.self) { try open { $0.width = 1_000_000 } }
    #expect(error?.description.hasPrefix("1000000x100 is too large") == true)
  }

  @Test(arguments: [
    (PixelFormat.xrgb8888, [51, 102, 255, 255]), (.xbgr8888, [255, 102, 51, 255]), (.rgb565, [0x26, 0xFB]),
  ])
  func copiesConvertAndTouchOnlyTheirRectangle(format: PixelFormat, pixel: [UInt8]) throws {
    let context = try GLContext.offscreen()
    let canvas = try OffscreenBuffer(in: context, width: 40, height: 100)
    fill(canvas.target(age: 0))
    let rect = PixelRect(x: 3, y: 5, width: 21, height: 90)
    var bytes = [UInt8](repeating: 0, count: 200 * 100)
    bytes.withUnsafeMutableBytes {
      PixelCopier(context: context, format: format, width: 40).copy(rect, to: $0, stride: 200)
    }
    withExtendedLifetime(canvas) {}

    let expected = bytes.indices.map { index in
      rect.contains(PixelRect(x: index % 200 / pixel.count, y: index / 200, width: 1, height: 1))
        ? pixel[index % pixel.count] : 0
    }
    #expect(bytes == expected)
  }
}
