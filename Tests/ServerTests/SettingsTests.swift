import Display
import Testing
import Wire

@testable import Server

private func settings(_ text: String) throws -> Settings {
  try Settings(config: SourceText(name: "/etc/x/l.conf", bytes: Array(text.utf8)))
}

@Suite struct Configuration {
  @Test func readsAFileAsPeopleWriteIt() throws {
    let read = try settings(
      """
      \u{FEFF}; panel 4\r
      [ Daemon ]\r
        Backend=HEADLESS   # for now\r
      log_frames =\tAll
      size = 800 X 480
      scene = "my #1.json"
      scene = /abs/b#2.json
      socket =
      disable = Damage, caching
      [Output hdmi-a-1]
      mode = 1920x1080@50
      scale = 1.5
      rotation = 270
      [output DSI-1]
      [LIMITS]
      message-bytes = 2 MiB
      clients = 1_000
      """)
    #expect(read.display.backend == .headless)
    #expect(read.logFrames == .all)
    #expect([read.display.width, read.display.height] == [800, 480])
    #expect(read.sceneFiles == ["/etc/x/my #1.json", "/abs/b#2.json"])
    #expect(read.socket == nil)
    #expect(read.disabled == [.damage, .caching])
    let hdmi = OutputSettings(
      mode: .size(width: 1920, height: 1080, refresh: 50), scale: 1.5, rotation: .counterclockwise)
    #expect(read.display.settings.outputs == ["HDMI-A-1": hdmi, "DSI-1": OutputSettings()])
    #expect([read.limits.client.messageBytes, read.limits.client.clients] == [2 << 20, 1000])
  }

  @Test(arguments: [
    (
      "size = 1x1",
      #"1: "size" must come after a section"#
    ),
    (
      "\n[deamon]", #"2: unknown section "deamon"; did you mean "daemon"?"#
    ),
    ("[daemon", #"1: expected "]""#), ("[output]", "1: this section needs an output's name"),
    ("[daemon]\nclock", #"2: expected "key = value""#),
    ("[daemon]\nrefesh = 1", #"2: unknown key "refesh"; did you mean "refresh"?"#),
    ("[daemon]\nrefresh = 59,94", "2: refresh: expected a number"),
    ("[daemon]\nrefresh = nan", "2: refresh: expected a number"),
    ("[daemon]\nrefresh = 0", "2: refresh: 0 is out of range"), ("[daemon]\nsize = 0x4", "2: size: expected a size"),
    ("[daemon]\nclock = real\n[daemon]\nClock = manual", #"4: "clock" is already set on line 2"#),
    ("[output A]\nrotation = 45", "2: rotation: expected 0, 90, 180 or 270"),
    ("[limits]\nclients = -1", "2: clients: expected a whole number"),
    ("[limits]\nclients = 1,000", "2: clients: expected a whole"),
    ("[limits]\njsonDepth = 1G", "2: jsonDepth: 1073741824 is out of range"),
  ])
  func errorsHaveTheLineAndTheCause(text: String, expected: String) {
    let error = #expect(throws: SourceError.self) { try settings(text) }
    #expect(error?.description.hasPrefix("/etc/x/l.conf:" + expected) == true)
  }

  @Test func onlyCommentsMayBeInAnotherEncoding() throws {
    _ = try Settings(config: SourceText(name: "c", bytes: Array("# caf".utf8) + [0xE9]))
    let latin = SourceText(name: "c", bytes: Array("[daemon]\nscene = caf".utf8) + [0xE9])
    #expect(#expect(throws: SourceError.self) { try Settings(config: latin) }?.line == 2)
  }

  @Test func aReloadKeepsWhatNeedsARestart() throws {
    var new = try settings("[daemon]\nsize = 8x8\nclock = manual\nlog-frames = off")
    #expect(new.keepFixedValues(of: Settings()) == ["size", "clock"])
    #expect(new.display.width == 1280 && new.clock == .real && new.logFrames == .off)
  }
}

@Suite struct Flags {
  @Test func takeTheirValueInEitherForm() throws {
    let read = try Arguments(["--scene", "a", "--scene=b=c", "--rotation=90", "--refresh", "30"]).settings()
    #expect(read.sceneFiles == ["a", "b=c"])
    #expect(read.display.settings.rotation == .clockwise)
    #expect(read.display.refresh == 30)
  }

  @Test func aBareCheckMeansTheSystemsConfiguration() throws {
    #expect(try Arguments(["--check"]).configPath == "/etc/lamina/lamina.conf")
    #expect(try Arguments(["--check", "--scene", "a"]).configPath == nil)
  }

  @Test(arguments: [
    (["--scen", "a"], #"did you mean "--scene"?"#), (["--size"], "--size needs a value: WxH"),
    (["--scene", "--check"], "--scene needs a value"), (["--clock", "fast"], #"--clock: unknown clock "fast""#),
    (["a.json"], "comes after --scene"), (["--help=1"], "takes no value"),
  ])
  func misuseIsExplained(words: [String], expected: String) {
    let error = #expect(throws: (any Error).self) { try Arguments(words) }
    #expect(error.map { "\($0)" }?.contains(expected) == true)
  }
}
