import Foundation
import Geometry
import Platform
import Testing

@testable import Display

/// What the drivers of small boards do.
@Suite struct KMSBoardTests {
  @Test func framesAreCopiedIfTheCardRefusesTheGPUsBuffers() throws {
    let card = ScriptedCard()
    card.state.connectors[0].modes = [.make(1366, 768, preferred: true), .hd]
    card.state.planes[0].formats = [.xrgb8888: [0], .rgb565: []]
    // The GPU pads its rows to 16 pixels, and the card takes no padding.
    card.accepts = { $0.isCopied || $0.width.isMultiple(of: 16) }
    let rig = try Rig(card, canCopy: true)
    rig.run(for: 1)
    #expect(card.picture() == BufferLayout(width: 1366, height: 768, format: .xrgb8888, modifiers: [], isCopied: true))
    #expect(rig.warnings.isEmpty && rig.unansweredFrames == 0)
    #expect(rig.events.contains { "\($0)".contains("copying each frame") })

    let usual = try Rig(canCopy: true)
    #expect(usual.card.picture()?.isCopied == false)
  }

  @Test func theSwapchainHearsWhatIsDrawnAndTellsWhenTheGPUFinished() throws {
    let rig = try Rig()
    let swapchain = try #require(rig.host.graphics?.swapchain)
    let rects = [PixelRect(x: 1, y: 2, width: 3, height: 4)]
    rig.display.limitDrawing(on: 0, to: rects)
    swapchain.gpuFinishTime = 42
    #expect(swapchain.drawingLimits == rects && rig.display.gpuFinishTime(on: 0) == 42)
  }

  // MARK: Connectors that sense nothing

  private func raspberryPi(hasHDMI: Bool) -> ScriptedCard {
    let card = ScriptedCard(connectors: ["Composite-1", "HDMI-A-1"])
    card.state.connectors[0].sensesMonitor = false
    card.state.connectors[1].isConnected = hasHDMI
    return card
  }

  @Test func compositeStaysDarkBesideAMonitorUnlessItIsConfigured() throws {
    let rig = try Rig(raspberryPi(hasHDMI: true))
    #expect(rig.status == "Showing HDMI-A-1 1920x1080@60" && rig.display.defaultOutput == 1)
    rig.hotplug { $0[1].isConnected = false }
    #expect(rig.status == "Waiting for a monitor" && rig.display.defaultOutput == 1)

    rig.display.configure(DisplaySettings(outputs: ["composite-1": OutputSettings()]))
    rig.run(for: 0)
    #expect(rig.card.picture(on: 0) != nil)
  }

  @Test func compositeIsUsedUntilAMonitorAppears() throws {
    let rig = try Rig(raspberryPi(hasHDMI: false))
    #expect(rig.card.picture(on: 0) != nil && rig.display.defaultOutput == 0)
    rig.hotplug { $0[1].isConnected = true }
    #expect(rig.card.picture(on: 0) == nil && rig.card.picture(on: 1) != nil && rig.display.defaultOutput == 1)
  }

  @Test func aPanelOfNoKnownTypeIsBuiltInAndHasTheBacklight() throws {
    let backlight = try FakeBacklight()
    let card = ScriptedCard(connectors: ["HDMI-A-1", "Unknown-1"])
    card.state.connectors[1].sensesMonitor = false
    let rig = try Rig(card)
    rig.host.backlightFolder = backlight.classFolder
    rig.hotplug()
    #expect(rig.display.outputs.map(\.name) == ["Unknown-1", "HDMI-A-1"] && card.picture(on: 1) != nil)
    #expect(rig.display.outputs.map(\.brightness) == [0.25, nil])
  }

  // MARK: Memory

  private func cyclePower(of rig: Rig) throws {
    try rig.display.change(0, OutputChange(isPowered: false))
    try rig.display.change(0, OutputChange(isPowered: true))
  }

  @Test(arguments: [true, false])
  func aPassingShortageAtPowerOnDoesNotCostTheMode(namesTheCause: Bool) throws {
    let rig = try Rig()
    let end = rig.host.now + 1
    let works = { [host = rig.host] (layout: BufferLayout) in layout.width < 1920 || host.now > end }
    if namesTheCause { rig.host.graphics?.hasMemory = works } else { rig.host.graphics?.canDraw = works }
    try cyclePower(of: rig)
    rig.run(for: 2)
    #expect(rig.card.picture()?.width == 1920 && rig.display.deadline == nil)
    #expect(rig.events.count { $0 == .memoryIsShort } == 1 && rig.warnings.count == 1)
  }

  @Test func aPassingShortageAtTheStartDoesNotCostTheMode() throws {
    let rig = try Rig(drawing: false)
    rig.card.modesetErrors = Array(repeating: ENOMEM, count: 10)
    rig.run(for: 2)
    #expect(rig.card.picture()?.width == 1920)
  }

  @Test func aLastingShortageCostsTheModeOnlyUntilTheNextPowerOn() throws {
    let rig = try Rig()
    rig.host.graphics?.hasMemory = { $0.width < 1920 }
    try cyclePower(of: rig)
    rig.run(for: 5)
    #expect(rig.card.picture()?.width == 1280)
    rig.host.graphics?.hasMemory = { _ in true }
    try cyclePower(of: rig)
    rig.run(for: 0)
    #expect(rig.card.picture()?.width == 1920 && rig.display.outputs[0].width == 1920)
  }

  @Test func anOutputThatHasWorkedOutwaitsAnyShortage() throws {
    let rig = try Rig()
    rig.host.graphics?.hasMemory = { _ in false }
    try cyclePower(of: rig)
    rig.run(for: 20)
    rig.host.graphics?.hasMemory = { _ in true }
    rig.run(for: 1)
    #expect(rig.failure == nil && rig.card.picture()?.width == 1920)
  }

  @Test func thePictureStaysUpWhileThereIsNoMemoryForTheNextBuffer() throws {
    let rig = try Rig()
    rig.host.graphics?.swapchain?.hasMemory = false
    #expect(rig.draw() == nil)
    rig.run(for: 1)
    rig.host.graphics?.swapchain?.hasMemory = true
    rig.run(for: 0.2)
    #expect(rig.card.modesetCount == 1 && rig.unansweredFrames == 1 && rig.events.contains(.memoryIsShort))
  }

  // MARK: Slow calls

  @Test func framesGoOnWhileMonitorsAreProbed() throws {
    let card = ScriptedCard(connectors: ["DP-1", "DP-2"])
    card.state.connectors[1].isConnected = false
    let rig = try Rig(card)
    let probes = card.probeCount
    rig.host.isBackgroundStalled = true
    for _ in 0..<10 { rig.hotplug { $0[1].isConnected = true } }
    rig.display.configure(DisplaySettings(rotation: .clockwise))
    rig.run(for: 0)
    rig.vblank()
    #expect(card.probeCount == probes && rig.display.isReady(0))

    rig.host.isBackgroundStalled = false
    rig.run(for: 0)
    #expect(card.probeCount == probes + 2 && card.picture(on: 1) != nil)
  }

  @Test func theSearchForACardNeitherBlocksNorSpins() throws {
    let card = ScriptedCard()
    card.isMaster = false
    let rig = try Rig(card)
    let probes = card.probeCount
    card.isMaster = true
    rig.host.isBackgroundStalled = true
    rig.run(for: 5)
    #expect(card.probeCount == probes && rig.display.deadline == nil)
    rig.host.isBackgroundStalled = false
    rig.run(for: 0)
    #expect(card.picture() != nil)
  }

  @Test func aChangeOfBrightnessIsAnsweredOnceTheBackgroundHasMadeIt() throws {
    let backlight = try FakeBacklight()
    let rig = try Rig(ScriptedCard(connectors: ["DSI-1"]))
    rig.host.backlightFolder = backlight.classFolder
    rig.host.isBackgroundStalled = true
    var answers: [DisplayError?] = []
    rig.display.change(0, OutputChange(brightness: 1, rotation: .clockwise)) { answers.append($0) }
    rig.run(for: 1)
    #expect(try backlight.level == "50\n" && answers.isEmpty && rig.display.outputs[0].rotation == .upright)

    rig.host.isBackgroundStalled = false
    rig.run(for: 0)
    #expect(try backlight.level == "200\n" && answers == [nil] && rig.display.outputs[0].rotation == .clockwise)
  }

  @Test func backgroundWorkRunsElsewhereAndFinishesOnItsOwnersThread() throws {
    let queue = try BackgroundQueue()
    let poller = try Poller()
    try poller.add(queue.descriptor)
    let (owner, gate) = (pthread_self(), DispatchSemaphore(value: 0))
    var finished: [Int] = []
    for number in 1...3 {
      queue.run {
        if number == 1 { gate.wait() }
        return pthread_self()
      } then: { worker in
        #expect(worker != owner && pthread_self() == owner)
        finished.append(number)
      }
    }
    queue.finishJobs()
    #expect(finished.isEmpty)
    gate.signal()
    while finished.count < 3 { poller.wait(until: nil) { _, _ in queue.finishJobs() } }
    #expect(finished == [1, 2, 3])
    poller.wait(until: 0) { _, _ in Issue.record("the descriptor is still readable") }
  }
}

/// A folder like `/sys/class/backlight`, with one device at a quarter of its brightness.
private final class FakeBacklight {
  let classFolder: String = NSTemporaryDirectory() + "/lamina-\(UUID())"

  init() throws {
    try FileManager.default.createDirectory(atPath: classFolder + "/panel", withIntermediateDirectories: true)
    for (file, text) in ["type": "raw", "max_brightness": "200", "brightness": "50"] {
      try "\(text)\n".write(toFile: "\(classFolder)/panel/\(file)", atomically: false, encoding: .utf8)
    }
  }

  deinit { try? FileManager.default.removeItem(atPath: classFolder) }

  var level: String { get throws { try String(contentsOfFile: classFolder + "/panel/brightness", encoding: .utf8) } }
}
