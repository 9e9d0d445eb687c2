import Glibc
import Testing
import Wire

@testable import Control

/// A Raspberry Pi 4 on which everything works. Each test spoils one thing.
private struct Board {
  var system: JSONObject = ["user": "pi", "board": "Raspberry Pi 4 Model B", "cmaBytes": JSON(256 << 20)]
  var config: JSONObject = ["backend": "auto", "scenes": ["/srv/boot.json"], "outputs": ["hdmi-a-1"]]
  var node: JSONObject = ["path": "/dev/dri/card1", "mode": "660", "group": "video", "canOpen": true]
  var otherNodes: [JSON] = [
    ["path": "/dev/dri/renderD128", "mode": "660", "group": "render", "canOpen": true, "driver": "v3d"],
    ["path": "/dev/tty0", "mode": "620", "group": "tty", "canOpen": false],
  ]
  var backlight: JSONObject = ["path": "/sys/class/backlight/panel", "brightness": 9, "maximum": 31, "power": 0]
  var card: JSONObject = ["path": "/dev/dri/card1", "driver": "vc4", "hasOtherMaster": false]
  var otherCards: [JSON] = [["path": "/dev/dri/card0", "driver": "v3d"]]
  var connector: JSONObject = [
    "name": "HDMI-A-1", "status": "connected", "hasMonitor": true, "modes": ["3840x2160@30", "1920x1080@60"],
  ]
  var plane: JSONObject = ["type": "primary", "formats": ["XR24", "NV12"], "canDraw": true]
  var choice: JSON = ["path": "/dev/dri/card1"]
  var renderer: JSONObject = ["name": "gles", "reason": "there is a GPU"]
  var gl: JSONObject = ["renderer": "V3D 4.2", "isSoftware": false, "textureSize": 4096]

  var lines: [JSON] {
    var card = card
    card["connectors"] = [.object(connector)]
    card["planes"] = [.object(plane), .object(plane)]
    return [
      ["config": .object(config)], ["cards": .array(otherCards + [.object(card)])], ["card": choice],
      ["renderer": .object(renderer)], ["gl": .object(gl)],
    ]
  }

  func survey(lines: [JSON]? = nil, ending: Child.Ending = .exited(status: 0)) -> Survey {
    var survey = Survey(facts: [
      "system": .object(system), "devices": .array([.object(node)] + otherNodes), "backlights": [.object(backlight)],
    ])
    survey.take(lines ?? self.lines, ending: ending)
    return survey
  }

  mutating func loseCard() { choice = ["error": "no card can scan out"] }

  mutating func unplug() {
    connector["hasMonitor"] = false
    connector["status"] = "disconnected"
  }
}

@Suite struct DoctorTests {
  /// Expects exactly one finding, whose text has these words.
  private func expect(
    _ level: Finding.Level, _ words: String..., at place: SourceLocation = #_sourceLocation,
    after spoil: (inout Board) -> Void
  ) {
    var board = Board()
    spoil(&board)
    let findings = board.survey().findings
    #expect(findings.map(\.level) == [level], "\(findings.text)", sourceLocation: place)
    for word in words { #expect(findings.text.contains(word), sourceLocation: place) }
  }

  @Test func aWorkingBoardHasNoFindings() {
    let survey = Board().survey()
    #expect(survey.findings.text == "No problem was found.")
    #expect(survey.text.contains("Card /dev/dri/card1, which Lamina uses"))
    #expect(survey.text.contains("2 primary planes  XR24 NV12"))
    #expect(survey.text.contains("gles, because there is a GPU"))
  }

  @Test func aMissingCardIsExplainedByItsLikeliestCause() {
    expect(.problem, "dtoverlay=vc4-kms-v3d") { $0.loseCard() }
    expect(.problem, "kernel driver") {
      $0.loseCard()
      $0.system["board"] = nil
    }
    expect(.problem, "Remove `i915.modeset=0`") {
      $0.loseCard()
      $0.system["parameters"] = ["cma=64M", "i915.modeset=0"]
    }
    expect(.problem, "Check `device`") {
      $0.loseCard()
      $0.config["device"] = "/dev/dri/card7"
    }
  }

  @Test func theMasterIsNamedWhereThatIsPossible() {
    expect(.problem, "as root") { $0.card["hasOtherMaster"] = true }
    for (program, level, words) in [
      ("Xorg (51)", Finding.Level.problem, "Xorg (51)"), ("laminad (7)", .note, "running"),
    ] {
      expect(level, words) {
        $0.card["hasOtherMaster"] = true
        $0.node["openIn"] = [.string(program)]
      }
    }
  }

  @Test func aMissingMonitorIsLookedForOnTheOtherCards() {
    expect(.problem, "video=HDMI-A-1:1920x1080@60e") { $0.unplug() }
    expect(.problem, "one on /dev/dri/card2; set `device`") {
      $0.unplug()
      $0.otherCards.append(["path": "/dev/dri/card2", "connectors": [["name": "DSI-1", "hasMonitor": true]]])
    }
  }

  @Test func theConfigurationIsHeldAgainstTheHardware() {
    expect(.problem, "lamina.conf:3: no such key") { $0.config = ["error": "lamina.conf:3: no such key"] }
    expect(.problem, "mode = off") { $0.connector["isSetOff"] = true }
    expect(.warning, "3840x2160@30, 1920x1080@60") { $0.connector["lacksSetMode"] = true }
    expect(.warning, "[output HDMI-1]", "HDMI-A-1") { $0.config["outputs"] = ["HDMI-1"] }
    expect(.note, "no boot scene") { $0.config["scenes"] = [] }
    expect(.warning, "headless") {
      $0.loseCard()
      $0.config["backend"] = "headless"
    }
  }

  @Test func theRightsOfTheUserAndOfTheServiceAreToldApart() {
    expect(.problem, "sudo adduser pi video") { $0.node["canOpen"] = false }
    expect(.problem, "The service may not open /dev/dri/card1") { $0.node["group"] = "root" }
    expect(.warning, "The service may not open /dev/tty0", "group tty") {
      $0.otherNodes[1] = ["path": "/dev/tty0", "mode": "600", "group": "tty", "canOpen": true]
    }
    expect(.warning, "/dev/input/event0, /dev/input/event1", "adduser pi input") {
      $0.otherNodes += (0...1).map {
        ["path": "/dev/input/event\($0)", "mode": "660", "group": "input", "canOpen": false]
      }
    }
  }

  @Test func weakHardwareIsPointedOut() {
    expect(.problem, "no pixel format") { $0.plane["canDraw"] = false }
    expect(.warning, "only 64 MiB", "cma-256") { $0.system["cmaBytes"] = JSON(64 << 20) }
    expect(.warning, "firmware's framebuffer") { $0.card["driver"] = "simpledrm" }
    expect(.warning, "echo 31") { $0.backlight["brightness"] = 0 }
    expect(.warning, "bl_power") { $0.backlight["power"] = 4 }
    expect(.warning, "3840x2160@30", "at most 2048") { $0.gl["textureSize"] = 2048 }
    expect(.warning, "emulated", "auto") { $0.gl["isSoftware"] = true }
    expect(.warning, "because GLES cannot start", "render-device") {
      $0.renderer = ["name": "cpu", "reason": "GLES cannot start on /dev/dri/renderD128", "hasGivenUpGPU": true]
    }
  }

  @Test(arguments: [("gles", Finding.Level.problem), ("cpu", .note)])
  func brokenGLMattersOnlyIfItIsUsed(renderer: String, level: Finding.Level) {
    expect(level, "cannot start EGL") {
      $0.renderer["name"] = .string(renderer)
      $0.gl = ["error": "cannot start EGL"]
    }
  }

  @Test(arguments: [(Child.Ending.killed(signal: SIGSEGV), "crashed (Segmentation fault)"), (.hung, "hung")])
  func aDriverThatDiesLeavesTheRestOfTheReport(ending: Child.Ending, words: String) {
    let board = Board()
    let survey = board.survey(
      lines: board.lines.dropLast() + [["step": "gl"], "MESA: \u{1B}[31merror"], ending: ending)
    #expect(survey.findings.map(\.cause) == ["The GL driver \(words)."])
    #expect(survey.text.contains("HDMI-A-1") && survey.text.contains(#"MESA: \u001b[31merror"#))
  }

  @Test func aDaemonThatCannotStartIsQuoted() {
    let survey = Board().survey(lines: ["libEGL.so.1: cannot open shared object file"], ending: .exited(status: 127))
    #expect(survey.findings.map(\.level) == [.problem])
    #expect(survey.findings.text.contains("status 127 at its start: libEGL.so.1"))
  }

  @Test func theTestJudgesFramesAndTheEndOfTheDaemon() {
    func levels(missed: Int, of count: Int, ending: Child.Ending = .exited(status: 0)) -> [Finding.Level] {
      let frames = (0..<count).compactMap {
        Frame(["time": JSON($0), "simulateMs": 1, "renderMs": 1, "presentMs": 1, "missed": .bool($0 < missed)])
      }
      return ScreenTest.findings(from: frames, ending: ending).map(\.level)
    }
    #expect(levels(missed: 5, of: 100) == [])
    #expect(levels(missed: 6, of: 100) == [.warning])
    #expect(levels(missed: 0, of: 0) == [.problem])
    #expect(levels(missed: 0, of: 100, ending: .killed(signal: SIGBUS)) == [.problem])
  }
}
