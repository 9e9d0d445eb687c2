import Geometry
import Glibc
import Testing

@testable import Display

@Suite struct KMSFaultTests {
  @Test(arguments: [EBUSY, EINVAL, ENOMEM])
  func aPassingErrorIsRetriedWithTheSameDamage(code: Int32) throws {
    let rig = try Rig()
    let damage = [PixelRect(x: 5, y: 6, width: 7, height: 8)]
    rig.card.flipErrors = [code, code, code]
    rig.draw(damage: damage)
    #expect(!rig.display.isReady(0))
    rig.run(for: 0.1)
    rig.vblank()

    #expect(rig.events.last == .presented(output: 0, time: rig.host.now, atVblank: true))
    #expect(rig.card.lastClips == damage)
    #expect(rig.card.modesetCount == 1)
    #expect(rig.warnings.isEmpty)
  }

  @Test func anErrorThatLastsSetsTheOutputUpAgain() throws {
    let rig = try Rig()
    rig.card.flipErrors = Array(repeating: EBUSY, count: 1000)
    rig.draw()
    rig.run(for: 1)

    #expect(rig.events.contains(.dropped(output: 0)))
    #expect(rig.card.modesetCount == 3)
    #expect(rig.card.picture()?.width == 1920)
    #expect(rig.display.isReady(0) && rig.unansweredFrames == 0 && rig.failure == nil)
  }

  @Test func aFlipThatNeverEndsIsGivenUpAndItsLateEventIgnored() throws {
    let rig = try Rig()
    rig.draw()
    let lost = try #require(rig.card.flipsUnderWay[20])
    rig.run(for: 4)
    #expect(rig.warnings == ["HDMI-A-1: a page flip never completed; setting the output up again"])
    #expect(rig.display.isReady(0) && rig.card.picture() != nil)

    rig.draw()
    rig.card.flipEvents = [FlipEvent(token: lost.token, sequence: 9, time: rig.host.now)]
    rig.run(for: 0)
    #expect(rig.unansweredFrames == 1)
    rig.vblank()
    #expect(rig.unansweredFrames == 0)
  }

  @Test(arguments: [true, false])
  func onlyAnOutputThatStaysFrozenFails(flipsInBetween: Bool) throws {
    let rig = try Rig()
    for _ in 0..<5 {
      rig.draw()
      rig.run(for: 4)
      guard flipsInBetween else { continue }
      rig.draw()
      rig.vblank()
    }
    #expect(rig.failure?.hasPrefix("HDMI-A-1 is frozen") == (flipsInBetween ? nil : true))
    #expect(rig.unansweredFrames == 0)
  }

  @Test(arguments: [0, 42, 1e9])
  func anImpossibleTimestampIsReplacedByTheClock(time: Double) throws {
    let rig = try Rig()
    rig.draw()
    rig.vblank(time: time)
    #expect(rig.events.last == .presented(output: 0, time: rig.host.now, atVblank: true))
  }

  @Test(arguments: [0.009, 0.0105])
  func aTimestampNearTheClockIsKept(delay: Double) throws {
    let rig = try Rig()
    let time = rig.host.now + delay
    rig.draw()
    rig.vblank(time: time)
    #expect(rig.events.last == .presented(output: 0, time: time, atVblank: true))
  }

  @Test(arguments: [0, 7] as [UInt32])
  func aCounterThatStandsStillMeansNoVblank(sequence: UInt32) throws {
    let rig = try Rig()
    for _ in 0..<2 {
      rig.draw()
      rig.vblank(sequence: sequence)
    }
    #expect(rig.events.last == .presented(output: 0, time: rig.host.now, atVblank: false))
  }

  @Test func aLostContextIsReplacedAndEveryOutputDrawnAgain() throws {
    let rig = try Rig(ScriptedCard(connectors: ["DP-1", "DP-2"]))
    rig.draw(on: 1)
    rig.host.graphics?.isContextLost = true
    rig.draw(on: 0)
    rig.run(for: 0)

    let afterwards = rig.events.drop { $0 != .contextReplaced }
    #expect(afterwards.contains(.needsFrame(output: 0)) && afterwards.contains(.needsFrame(output: 1)))
    #expect(rig.card.picture(on: 0) != nil && rig.card.picture(on: 1) != nil)
    #expect(rig.unansweredFrames == 0 && rig.failure == nil)
  }

  @Test(arguments: [(1.0, true), (100.0, false)])
  func onlyAContextThatIsLostAgainAndAgainFails(interval: Double, fails: Bool) throws {
    let rig = try Rig()
    for _ in 0..<5 {
      rig.host.graphics?.isContextLost = true
      rig.draw()
      rig.run(for: interval)
    }
    #expect(rig.failure == (fails ? "the GL context keeps being lost" : nil))
  }

  @Test func aContextThatCannotBeReplacedFails() throws {
    let rig = try Rig()
    rig.host.graphics?.isContextLost = true
    rig.host.graphics?.canReplaceContext = false
    rig.draw()
    rig.run(for: 0)
    #expect(rig.failure?.hasSuffix("the GPU is gone") == true)
    #expect(!rig.display.isReady(0))
  }

  @Test func aBadLinkGetsANewModeset() throws {
    let rig = try Rig()
    rig.hotplug { $0[0].properties[.linkStatus]?.value = 1 }
    #expect(rig.card.modesetCount == 3)
    #expect(!rig.card.state.connectors[0].hasBadLink)
    #expect(rig.card.picture() != nil)
  }

  @Test(arguments: [[EINVAL], Array(repeating: EBUSY, count: 20)])
  func aPassingErrorDoesNotCostTheMode(errors: [Int32]) throws {
    let rig = try Rig(drawing: false)
    rig.card.modesetErrors = errors
    rig.run(for: 1)
    #expect(rig.card.picture()?.width == 1920)
  }

  @Test func aRefusedModeGivesWayToTheNext() throws {
    let rig = try Rig(drawing: false)
    rig.card.accepts = { $0.width < 1920 }
    rig.run(for: 1)
    #expect(rig.card.picture()?.width == 1280)
    #expect(rig.display.outputs[0].width == 1280)
    #expect(rig.status == "Showing HDMI-A-1 1280x720@60")
    #expect(rig.warnings.first?.hasPrefix("HDMI-A-1 refuses 1920x1080@60") == true)
    #expect(rig.unansweredFrames == 0)
  }

  @Test func refusingEveryModeFailsUnlessAnotherOutputWorks() throws {
    let alone = try Rig(drawing: false)
    alone.card.accepts = { _ in false }
    alone.run(for: 1)
    #expect(alone.failure == "HDMI-A-1 refuses every mode: 1920x1080@60, 1280x720@60")

    let card = ScriptedCard(connectors: ["DP-1", "DP-2"])
    card.state.connectors[0].modes = [.make(3840, 2160)]
    card.accepts = { $0.width <= 1920 }
    let pair = try Rig(card)
    pair.run(for: 1)
    #expect(pair.failure == nil)
    #expect(pair.display.outputs.map(\.isConnected) == [false, true])
    #expect(pair.display.defaultOutput == 1)
  }

  @Test func aRivalMasterIsReportedOnceAndOutwaited() throws {
    let card = ScriptedCard(connectors: ["HDMI-A-1", "HDMI-A-2"])
    card.state.connectors[0].isConnected = false
    card.isMaster = false
    let rig = try Rig(card)
    rig.run(for: 60)
    let message = "Waiting for /dev/dri/card1: another program is DRM master"
    #expect(rig.status == message && rig.warnings == [message])
    #expect(!rig.host.isConsoleHidden)
    #expect(rig.display.outputs[rig.display.defaultOutput].width == 1920)

    card.isMaster = true
    rig.run(for: 1)
    #expect(rig.events.contains(.contextReplaced))
    #expect(rig.status == "Showing HDMI-A-2 1920x1080@60")
    #expect(card.picture(on: 1) != nil && rig.display.deadline == nil)
  }

  @Test func losingMastershipWaitsForItToComeBack() throws {
    let rig = try Rig()
    rig.card.isMaster = false
    rig.draw()
    rig.run(for: 5)
    #expect(rig.status?.hasSuffix("another program is DRM master") == true)
    #expect(!rig.display.outputs[0].isConnected && rig.unansweredFrames == 0)

    rig.card.isMaster = true
    rig.run(for: 1)
    #expect(rig.card.picture() != nil && rig.failure == nil)
  }

  @Test func theFirmwareFramebufferHandsOverToTheRealDriver() throws {
    let rig = try Rig(ScriptedCard(connectors: ["Unknown-1"]))
    rig.card.isRemoved = true
    rig.hotplug()
    rig.run(for: 2)
    #expect(rig.status == "Waiting for a display: no card can scan out")

    let driver = ScriptedCard()
    rig.host.card = driver
    rig.run(for: 1)
    #expect(driver.picture() != nil)
    #expect(rig.display.outputs[rig.display.defaultOutput].name == "HDMI-A-1")
  }
}
