import Foundation
import Geometry
import Testing

@testable import Display

@Suite struct KMSDriverTests {
  @Test func aFlipCarriesItsDamageAndLeavesNoTimerOrBlob() throws {
    let rig = try Rig()
    rig.draw(damage: [PixelRect(x: 1900, y: -5, width: 50, height: 15), PixelRect(x: 3000, y: 0, width: 1, height: 1)])
    #expect(rig.card.lastClips == [PixelRect(x: 1900, y: 0, width: 20, height: 10)])
    #expect(rig.display.beginFrame(on: 0) == nil)
    rig.vblank()
    #expect(rig.display.isReady(0) && rig.display.deadline == nil && rig.card.blobs.isEmpty)
  }

  @Test func aDriverWithoutDamageClipsGetsNone() throws {
    let card = ScriptedCard()
    card.state.planes[0].properties[.damage] = nil
    try Rig(card).draw()
    #expect(card.flipsUnderWay.count == 1 && card.lastClips == nil)
  }

  @Test(arguments: [true, false])
  func theSplashKeepsItsModeAndLosesItsOtherPlanes(isAtomic: Bool) throws {
    let card = ScriptedCard()
    card.isAtomic = isAtomic
    card.state.connectors[0].crtc = 20
    card.state.crtcs[0].mode = .hd
    card.state.planes.append(
      DRMPlane(id: 31, possibleCRTCs: [20], crtc: 20, formats: [:], properties: properties(.crtc, .framebuffer)))
    let rig = try Rig(card)
    #expect(card.picture()?.width == 1280 && card.modesetCount == 0)
    #expect(card.state.planes[1].crtc == 0)
    #expect(card.hiddenCursors == (isAtomic ? [] : [20]))

    #expect(rig.host.isConsoleHidden)
    rig.display.close()
    #expect(!rig.host.isConsoleHidden && card.framebuffers.isEmpty && rig.host.graphics == nil)
  }

  @Test func clonesOfTheConsoleAreTakenApart() throws {
    let card = ScriptedCard(connectors: ["DP-1", "DP-2", "DP-3"])
    for (index, crtc) in [21, 21, 22].enumerated() { card.state.connectors[index].crtc = UInt32(crtc) }
    (card.state.crtcs[1].mode, card.state.crtcs[2].mode) = (.hd, .hd)
    let rig = try Rig(card, outputs: ["dp-3": OutputSettings(mode: .off)])
    #expect(card.state.connectors.map(\.crtc) == [21, 20, 0])
    #expect(rig.display.outputs.map(\.isConnected) == [true, true, false])
  }

  @Test func aLegacyDriverFlipsOrElseSwapsBuffersByModeset() throws {
    let card = ScriptedCard()
    card.isAtomic = false
    card.state.planes = []
    let rig = try Rig(card)
    rig.draw()
    rig.vblank()
    #expect(rig.events.last == .presented(output: 0, time: rig.host.now, atVblank: true))

    let before = card.shown[20]
    card.flipErrors = [EINVAL]
    rig.draw()
    rig.run(for: 0)
    #expect(rig.events.last == .presented(output: 0, time: rig.host.now, atVblank: false))
    #expect(card.shown[20] != before && card.modesetCount == 1)
  }

  @Test func formatsFallBackFromModifiersDownToRGB565() throws {
    func layout(accepts: @escaping (BufferLayout) -> Bool, canDraw: @escaping (BufferLayout) -> Bool) throws
      -> BufferLayout?
    {
      let card = ScriptedCard()
      card.state.planes[0].formats = [.rgb565: [], .xrgb8888: [0, 77]]
      card.accepts = accepts
      let rig = try Rig(card, drawing: false)
      rig.host.graphics?.canDraw = canDraw
      rig.run(for: 1)
      #expect(rig.warnings.isEmpty && card.picture()?.width == 1920)
      return card.picture()
    }
    #expect(try layout(accepts: { _ in true }, canDraw: { _ in true })?.modifiers == [0, 77])
    let plain = BufferLayout(width: 1920, height: 1080, format: .xrgb8888, modifiers: [])
    #expect(try layout(accepts: \.modifiers.isEmpty, canDraw: { _ in true }) == plain)
    #expect(try layout(accepts: { _ in true }, canDraw: \.modifiers.isEmpty) == plain)
    #expect(try layout(accepts: { $0.format == .rgb565 }, canDraw: { _ in true })?.format == .rgb565)
  }

  @Test func crtcsAreSharedOutSoThatEveryMonitorGetsOne() throws {
    let card = ScriptedCard(connectors: ["DP-1", "DP-2", "DP-3"])
    card.state.connectors[1].possibleCRTCs = [20]
    card.state.connectors[2].possibleCRTCs = [20]
    let rig = try Rig(card)
    #expect(card.state.connectors.map(\.crtc) == [21, 20, 0])
    #expect(rig.warnings == ["DP-3 stays dark: /dev/dri/card1 has no CRTC left for it"])

    rig.hotplug { $0[1].isConnected = false }
    #expect(card.state.connectors.map(\.crtc) == [21, 0, 20])
  }

  @Test func theRateComesFromThePixelClock() {
    #expect(DRMMode.make(1920, 1080, hertz: 59.94).description == "1920x1080@59.94")
    var spi = DRMMode.make(320, 240)
    (spi.raw.clock, spi.raw.htotal, spi.raw.vtotal) = (1, 320, 240)
    #expect(spi.refresh == 60)
  }
}

@Suite struct KMSOutputTests {
  @Test func aLateMonitorIsLitAndAReplugKeepsTheRotation() throws {
    let card = ScriptedCard()
    card.state.connectors[0].isConnected = false
    let rig = try Rig(card)
    #expect(rig.status == "Waiting for a monitor" && rig.display.deadline == nil)

    rig.hotplug { $0[0].isConnected = true }
    try rig.display.change(0, OutputChange(rotation: .clockwise))
    rig.run(for: 0)
    rig.hotplug { $0[0].isConnected = false }
    #expect(card.picture() == nil && rig.unansweredFrames == 0)
    #expect(rig.display.outputs[0].width == 1920)

    rig.hotplug { $0[0].isConnected = true }
    #expect(card.picture() != nil && rig.display.outputs[0].rotation == .clockwise)
  }

  @Test func onlyADifferentMonitorDisturbsThePicture() throws {
    let rig = try Rig()
    rig.hotplug()
    #expect(rig.card.modesetCount == 1)
    rig.hotplug { $0[0].modes = [.make(800, 480, preferred: true)] }
    #expect(rig.card.picture()?.width == 800)
  }

  @Test func theFirstMonitorMayAppearOnAnotherCard() throws {
    let empty = ScriptedCard()
    empty.state.connectors[0].isConnected = false
    let rig = try Rig(empty)
    let other = ScriptedCard(connectors: ["DP-1"])
    rig.host.card = other
    rig.hotplug()
    #expect(other.picture() != nil && rig.display.defaultOutput == 1)
  }

  @Test func theDefaultOutputIsBuiltInAndFollowsTheCable() throws {
    #expect(try Rig(ScriptedCard(connectors: ["HDMI-A-1", "DSI-1"])).display.outputs[0].name == "DSI-1")

    let rig = try Rig(ScriptedCard(connectors: ["DP-1", "DP-2", "DP-3"]))
    rig.hotplug { ($0[0].isConnected, $0[2].isConnected) = (false, false) }
    #expect(rig.display.defaultOutput == 0)
    rig.hotplug { $0[2].isConnected = true }
    #expect(rig.display.defaultOutput == 2)
    rig.hotplug { $0[0].isConnected = true }
    #expect(rig.display.defaultOutput == 0)
  }

  @Test func outputsFlipEachAtItsOwnRate() throws {
    let card = ScriptedCard(connectors: ["DP-1", "DP-2"])
    card.state.connectors[1].modes += [.make(1280, 720, hertz: 50), .make(1280, 720, hertz: 59.94)]
    let rig = try Rig(
      card, outputs: ["DP-2": OutputSettings(mode: .size(width: 1280, height: 720, refresh: 50), scale: 2)])
    #expect(rig.status == "Showing DP-1 1920x1080@60, DP-2 1280x720@50")
    #expect(rig.display.outputs.map(\.scale) == [1, 2])
    rig.draw(on: 0)
    rig.draw(on: 1)
    rig.vblank(on: 1)
    #expect(!rig.display.isReady(0) && rig.display.isReady(1))
  }

  @Test func mistakesInTheSettingsAreLoggedWithWhatIsOnOffer() throws {
    let missing = OutputSettings(mode: .size(width: 1024, height: 600, refresh: nil))
    let rig = try Rig(outputs: ["HDMI-A-1": missing, "HDMI-1": OutputSettings()])
    #expect(
      rig.warnings == [
        "HDMI-A-1 has no mode 1024x600; it offers 1920x1080@60, 1280x720@60",
        "[output HDMI-1] names no output; there are HDMI-A-1",
      ])
    #expect(rig.card.picture()?.width == 1920)
  }

  @Test func aReloadChangesOnlyWhatDiffers() throws {
    let rig = try Rig(ScriptedCard(connectors: ["DP-1", "DP-2"]))
    let untouched = rig.card.shown[20]
    rig.display.configure(
      DisplaySettings(outputs: ["DP-2": OutputSettings(mode: .size(width: 1280, height: 720, refresh: nil))]))
    rig.run(for: 0)
    #expect(rig.card.shown[20] == untouched && rig.card.picture(on: 1)?.width == 1280)
  }

  @Test func aNewRotationRedrawsEverythingWithoutAModeset() throws {
    let rig = try Rig()
    rig.draw()
    rig.vblank()
    try rig.display.change(0, OutputChange(rotation: .upsideDown))
    #expect(rig.draw()?.age == 0)
    #expect(rig.card.lastClips == [PixelRect(width: 1920, height: 1080)] && rig.card.modesetCount == 1)
  }

  @Test(arguments: zip([0, 1, 2, 3] as [UInt64], [0, 180, 270, 90]))
  func theWayAPanelIsMountedIsTheDefaultRotation(orientation: UInt64, degrees: Int) throws {
    let card = ScriptedCard()
    card.state.connectors[0].properties.merge(properties(values: [.panelOrientation: orientation])) { $1 }
    #expect(try Rig(card).display.outputs[0].rotation.rawValue == degrees)
    #expect(
      try Rig(card, outputs: ["HDMI-A-1": OutputSettings(rotation: .upright)]).display.outputs[0].rotation == .upright)
  }

  @Test func powerOffLastsThroughAReplug() throws {
    let rig = try Rig()
    rig.draw()
    try rig.display.change(0, OutputChange(isPowered: false))
    rig.hotplug { $0[0].isConnected = false }
    rig.hotplug { $0[0].isConnected = true }
    #expect(rig.card.state.crtcs[0].mode == nil && !rig.display.isReady(0) && rig.unansweredFrames == 0)

    try rig.display.change(0, OutputChange(isPowered: true))
    rig.run(for: 0)
    #expect(rig.card.picture() != nil)
  }

  @Test func brightnessGoesToThePanelsBacklight() throws {
    let folder = NSTemporaryDirectory() + "/lamina-\(UUID())"
    defer { try? FileManager.default.removeItem(atPath: folder) }
    for (name, type) in [("a", "raw"), ("b", "platform")] {
      try FileManager.default.createDirectory(atPath: "\(folder)/\(name)", withIntermediateDirectories: true)
      for (file, text) in ["type": type, "max_brightness": "200", "brightness": "50"] {
        try "\(text)\n".write(toFile: "\(folder)/\(name)/\(file)", atomically: false, encoding: .utf8)
      }
    }
    func level(_ name: String) throws -> String {
      try String(contentsOfFile: "\(folder)/\(name)/brightness", encoding: .utf8)
    }
    let rig = try Rig(ScriptedCard(connectors: ["DSI-1", "HDMI-A-1"]))
    rig.host.backlightFolder = folder
    rig.hotplug()
    #expect(rig.display.outputs.map(\.brightness) == [0.25, nil])

    try rig.display.change(0, OutputChange(brightness: 0.0001))
    #expect(try level("b") == "1\n")
    #expect(throws: DisplayError.self) { try rig.display.change(1, OutputChange(isPowered: false, brightness: 1)) }
    #expect(rig.display.outputs[1].isPowered)

    rig.display.configure(DisplaySettings(outputs: ["HDMI-A-1": OutputSettings(backlight: "a")]))
    try rig.display.change(1, OutputChange(brightness: 0.75))
    #expect(try level("a") == "150\n")
  }
}
