import CLinux
import Geometry
import Glibc
import Live
import Platform
import Testing

@testable import Display

/// A sealed memfd stands for a dma-buf.
private func makeMemory() throws -> LiveMemory {
  let (allowSealing, addSeals, sealShrink): (UInt32, Int32, Int32) = (2, 1033, 2)
  let file = FileDescriptor(owning: memfd_create("pixels", allowSealing))
  #expect(ftruncate(file.raw, 64 * 64 * 4) == 0 && fcntl(file.raw, addSeals, sealShrink) == 0)
  return try LiveMemory(dmaBuf: file)
}

private func overlay(
  _ memory: LiveMemory, id: Int = 1, x: Int = 100, width: Int = 48, isYUV: Bool = false,
  onRelease: (@Sendable () -> Void)? = nil
) throws -> Overlay {
  let planes: [LiveBuffer.Plane] =
    isYUV
    ? [.init(memory: memory, stride: 64), .init(memory: memory, offset: 4096, stride: 64)]
    : [.init(memory: memory, stride: 256)]
  let buffer = try LiveBuffer(
    format: isYUV ? .nv12 : .xrgb8888, width: 64, height: 64, planes: planes,
    encoding: YUVEncoding(.bt709, isFullRange: true), onRelease: onRelease)
  return Overlay(
    id: id, buffer: buffer, source: Rect(x: 16, y: 0, width: 48, height: 64),
    destination: PixelRect(x: x, width: width, height: 64))
}

extension Rig {
  fileprivate convenience init(overlayPlanes: [[PropertyName: UInt64]], connectors: [String] = ["HDMI-A-1"]) throws {
    let card = ScriptedCard(connectors: connectors)
    for extras in overlayPlanes { card.addOverlayPlane(with: extras) }
    try self.init(card)
  }

  /// Presents a frame with no damage, and returns the ids that went to planes.
  @discardableResult fileprivate func offer(_ overlays: Overlay..., on output: Int = 0, waits: Bool = true) -> [Int] {
    var taken = overlays
    display.assignPlanes(&taken, on: output)
    draw(on: output, damage: taken.isEmpty ? [PixelRect(width: 8, height: 8)] : [])
    if waits { vblank(on: output) }
    return taken.map(\.id)
  }
}

@Suite struct Overlays {
  @Test func aPoolIsImportedAndTestedOnceAndTheMainPictureStays() throws {
    let rig = try Rig(overlayPlanes: [[:]])
    let pool = try [makeMemory(), makeMemory()]
    let picture = rig.card.shown
    for frame in 0..<6 {
      #expect(rig.offer(try overlay(pool[frame % 2])) == [1])
      #expect(rig.card.overlayValues[40]?[.framebuffer] == UInt64(1001 + frame % 2))
    }
    #expect(
      rig.card.overlayValues[40] == [
        .crtc: 20, .framebuffer: 1002, .x: 100, .width: 48, .sourceX: 16 << 16, .sourceWidth: 48 << 16,
      ])
    #expect(rig.card.importCount == 2 && rig.card.testCount == 1)
    #expect(rig.card.shown == picture && rig.unansweredFrames == 0)
  }

  @Test func aBufferIsHeldUntilTheFlipThatReplacesItHasEnded() throws {
    let rig = try Rig(overlayPlanes: [[:]])
    let isReleased = Lock(false)
    rig.offer(try overlay(makeMemory()) { isReleased.withLock { $0 = true } })
    rig.offer(waits: false)
    #expect(rig.card.overlayValues[40]?[.crtc] == 0 && !isReleased.withLock { $0 })
    rig.vblank()
    #expect(isReleased.withLock { $0 })
  }

  @Test func whatIsRefusedIsTestedAgainOnlyOnceItChanges() throws {
    let rig = try Rig(overlayPlanes: [[:], [:]])
    rig.card.acceptsOverlay = { plane, values in plane == 41 && values[.width] == 48 }
    let memory = try makeMemory()
    for _ in 0..<3 { #expect(rig.offer(try overlay(memory, width: 96)).isEmpty) }
    #expect(rig.card.testCount == 2)
    #expect(rig.offer(try overlay(memory)) == [1])
    #expect(rig.card.overlayValues.keys.sorted() == [41])
  }

  @Test func aPlaneServesOneLayerAndOneOutputAtATime() throws {
    let rig = try Rig(overlayPlanes: [[:]], connectors: ["HDMI-A-1", "HDMI-A-2"])
    let memory = try makeMemory()
    #expect(rig.offer(try overlay(memory), try overlay(memory, id: 2, x: 300)) == [1])
    #expect(rig.offer(try overlay(memory, id: 3), on: 1).isEmpty)
    rig.offer()
    #expect(rig.offer(try overlay(memory, id: 3, x: 101), on: 1) == [3])
    #expect(rig.card.overlayValues[40]?[.crtc] == 21)
  }

  @Test func yuvGoesOnlyToAPlaneThatCanBeToldItsEncoding() throws {
    let rig = try Rig(overlayPlanes: [[:], [.colorEncoding: 0, .colorRange: 0]])
    #expect(rig.offer(try overlay(makeMemory(), isYUV: true)) == [1])
    #expect(rig.card.overlayValues[41]?[.colorEncoding] == 1 && rig.card.overlayValues[41]?[.colorRange] == 1)
  }

  @Test func aFlipThatFailsAfterItsTestIsDrawnInstead() throws {
    let rig = try Rig(overlayPlanes: [[:]])
    let memory = try makeMemory()
    rig.offer(try overlay(memory))
    let frameRequests = rig.events.count { $0 == .needsFrame(output: 0) }
    rig.card.flipErrors = [EINVAL]
    rig.offer(try overlay(memory), waits: false)
    rig.run(for: 0.01)
    rig.vblank()
    rig.vblank()
    #expect(rig.card.overlayValues[40]?[.crtc] == 0 && rig.warnings.isEmpty)
    #expect(rig.events.count { $0 == .needsFrame(output: 0) } == frameRequests + 1)
    #expect(rig.offer(try overlay(memory)).isEmpty)
  }

  @Test(arguments: [false, true]) func nothingGoesToAPlaneWithoutAtomicCommitsOrImport(isAtomic: Bool) throws {
    let card = ScriptedCard()
    card.addOverlayPlane()
    card.isAtomic = isAtomic
    card.canImport = !isAtomic
    #expect(try Rig(card).offer(overlay(makeMemory())).isEmpty)
  }
}
