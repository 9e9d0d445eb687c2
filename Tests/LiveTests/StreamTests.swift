import Dispatch
import Geometry
import Layers
import Live
import Platform
import Stage
import Testing

@Suite struct StreamTests {
  private let events = Lock<[LiveStream.Event]>([])
  private let released = Lock<[Int]>([])

  private func makeStream(isTimed: Bool = false) -> LiveStream {
    LiveStream(isTimed: isTimed) { [events] event in events.withLock { $0.append(event) } }
  }

  private func frame(_ tag: Int, at time: Double? = nil) throws -> LiveFrame {
    let buffer = try Pattern(format: .xrgb8888, width: 2, height: 2).buffer { [released] in
      released.withLock { $0.append(tag) }
    }
    return LiveFrame(buffer, time: time, tag: tag)
  }

  private func takeEvents() -> [LiveStream.Event] { events.withLock { exchange(&$0, with: []) } }

  @Test func theLastFrameThatIsDueIsLatchedAndStays() throws {
    let stream = makeStream()
    for tag in 1...3 { stream.submit(try frame(tag, at: Double(tag))) }
    #expect(stream.latch(at: 0.9) == nil && stream.nextTime == 1)
    #expect(stream.latch(at: 2)?.tag == 2)
    #expect(takeEvents() == [.dropped(tag: 1)] && released.withLock { $0 } == [1])
    stream.discardQueuedFrames()
    #expect(stream.latch(at: 1e9)?.tag == 2 && stream.nextTime == nil)
    #expect(takeEvents() == [.dropped(tag: 3)] && released.withLock { $0 } == [1, 3])
  }

  @Test func theQueueIsBoundedAndWakesOnlyForAnEarlierFrame() throws {
    let stream = makeStream()
    let wakes = Lock(0)
    stream.setWaker { wakes.withLock { $0 += 1 } }
    for tag in 0..<20 { stream.submit(try frame(tag, at: Double(tag))) }
    #expect(stream.queuedCount == LiveStream.capacity && wakes.withLock { $0 } == 1)
    for tag in 20..<30 { stream.submit(try frame(tag)) }
    #expect(stream.queuedCount == 1 && wakes.withLock { $0 } == 2 && released.withLock { $0 } == Array(0..<29))
  }

  @Test func aManualClockWaitsForTheFrameOfItsTime() throws {
    let stream = makeStream(isTimed: true)
    let frames = try (0..<40).map { try frame($0, at: Double($0) / 10) }
    DispatchQueue.global().async { [events] in
      while !events.withLock({ $0.contains(.wanted(time: 3.05)) }) { sleep(seconds: 0.001) }
      frames.prefix(32).forEach(stream.submit)
    }
    stream.waitForFrame(at: 3.05, patience: 600, atMost: 600)
    #expect(stream.latch(at: 3.05)?.tag == 30)
  }

  @Test func aProducerThatDoesNothingIsWaitedForOnlyOnce() {
    let stream = makeStream(isTimed: true)
    stream.waitForFrame(at: 1, patience: 0.01, atMost: 600)
    stream.waitForFrame(at: 2, patience: 600, atMost: 600)
    stream.settle(through: 3)
    stream.waitForFrame(at: 3, patience: 600, atMost: 600)
    #expect(takeEvents() == [.wanted(time: 1)])
  }

  @Test func aFrameIsPresentedOnlyWhileItsLayerIsShown() throws {
    let screen = try Screen(.cpu, frame: Rect(x: -50, y: 0, width: 10, height: 10))
    let stream = makeStream()
    func refresh() throws -> [LiveStream.Event] {
      screen.draw()
      screen.stage.live.updateVisibility { _ in true }
      screen.stage.live.didDraw(try #require(screen.stage.screen(named: "panel")), on: 0)
      screen.stage.live.didPresent(on: 0, at: 5, period: 1)
      return takeEvents()
    }
    screen.commit(.stream(Screen.layer, stream))
    stream.submit(try frame(1))
    #expect(screen.stage.nextChange == screen.stage.time)
    #expect(try refresh() == [] && screen.stage.nextChange == nil)
    screen.set("position.x", to: .vector(.zero))
    #expect(try refresh() == [.shown(true), .presented(tag: 1, time: 5, period: 1)])
    #expect(try refresh() == [] && screen.stage.nextChange == nil)
    screen.commit(.remove(Screen.layer, after: nil, memory: nil))
    #expect(takeEvents() == [.shown(false)] && screen.stage.live.isEmpty)
  }

  @Test func theOldPictureStaysUntilTheNewStreamHasOne() throws {
    let screen = try Screen(.cpu, frame: Rect(size: Size(10, 10)))
    var old: LiveStream? = makeStream()
    screen.commit(.stream(Screen.layer, old))
    old?.submit(try frame(1))
    screen.draw()
    screen.commit(.stream(Screen.layer, screen.stream))
    old = nil
    #expect(screen.draw() == nil && released.withLock { $0 } == [])
    screen.stream.submit(try frame(2))
    #expect(screen.draw() != nil && released.withLock { $0 } == [1])
  }

  @Test func memoryThatCouldFaultIsRefused() throws {
    let bytes = [UInt8](repeating: 0, count: 64)
    let (loose, sealed) = (try sharedMemory(bytes, isSealed: false), try sharedMemory(bytes))
    #expect(throws: LiveError.self) { try LiveMemory(mapping: loose.raw, byteCount: 64) }
    #expect(throws: LiveError.self) { try LiveMemory(dmaBuf: loose) }
    #expect(throws: LiveError.self) { try LiveMemory(mapping: sealed.raw, byteCount: 65) }
    let memory = try LiveMemory(mapping: sealed.raw, byteCount: 64)
    func buffer(height: Int = 4, offset: Int = 0, stride: Int = 16, modifier: UInt64 = 0) throws -> LiveBuffer {
      let plane = LiveBuffer.Plane(memory: memory, offset: offset, stride: stride)
      return try LiveBuffer(format: .argb8888, width: 4, height: height, planes: [plane], modifier: modifier)
    }
    #expect(try buffer().height == 4)
    for offset in [4, -4, .max - 3] { #expect(throws: LiveError.self) { try buffer(offset: offset) } }
    for stride in [12, 18, -16, .max - 3] { #expect(throws: LiveError.self) { try buffer(height: 2, stride: stride) } }
    for height in [0, 5, .max] { #expect(throws: LiveError.self) { try buffer(height: height) } }
    #expect(throws: LiveError.self) { try buffer(modifier: 1) }
  }
}
