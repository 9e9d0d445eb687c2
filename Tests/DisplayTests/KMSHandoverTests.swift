import Testing

@testable import Display

/// Taking the screen from the console, and from a daemon that has crashed.
@Suite struct KMSHandoverTests {
  @Test func theOldPictureIsLetGoOnceEveryOutputHasANewOne() throws {
    let rig = try Rig(ScriptedCard(connectors: ["HDMI-A-1", "HDMI-A-2"]), drawing: false)
    rig.display.dispatch()
    rig.draw(on: 0)
    #expect(rig.host.keptPictures == 0)
    rig.draw(on: 1)
    #expect(rig.host.keptPictures == 1)

    rig.draw(on: 0)
    rig.vblank()
    #expect(rig.host.keptPictures == 1)
  }

  @Test func aStillSceneIsShownAgainAfterTheConsoleTookTheScreen() throws {
    let rig = try Rig()
    let modesets = rig.card.modesetCount
    rig.host.hasConsoleReturned = true
    rig.run(for: 0)

    #expect(rig.card.modesetCount > modesets && rig.card.picture()?.width == 1920)
    #expect(rig.warnings == ["another program switched the console to text; taking the screen back"])
    #expect(rig.display.isReady(0) && rig.unansweredFrames == 0)
  }
}
