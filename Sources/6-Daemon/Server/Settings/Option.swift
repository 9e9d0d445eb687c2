import Compositor
import Dates
import Display
import Input
import Video
import Wire

/// A setting that is both a flag and a key of `[daemon]`.
struct Option: Sendable {
  let name: String
  let shape: String
  let help: String
  /// Set for an option that may be repeated.
  var list: (WritableKeyPath<Settings, [String]> & Sendable)?
  let apply: @Sendable (inout Settings, OptionValue) throws -> Void

  static let all: [Option] = [
    Option(name: "socket", shape: "PATH", help: "where to listen") { $0.socket = $1.path },
    Option(name: "wayland", shape: "PATH", help: "a socket for Wayland programs, or its name in $XDG_RUNTIME_DIR") {
      $0.wayland = $1.text.contains("/") ? $1.path : $1.text
    },
    Option(name: "backend", shape: "auto|drm|headless", help: "auto takes a display if there is one") {
      $0.display.backend = try $1.choice("backend")
    },
    Option(name: "renderer", shape: "auto|gles|cpu", help: "auto is GLES on a real GPU, else the CPU") {
      $0.renderer = try $1.choice("renderer")
    },
    Option(name: "device", shape: "/dev/dri/cardN", help: "the card that shows the frames") {
      $0.display.device = $1.path
    },
    Option(name: "render-device", shape: "/dev/dri/renderDN", help: "the GPU that draws them, if it is another") {
      $0.display.renderDevice = $1.path
    },
    Option(name: "size", shape: "WxH", help: "of the headless panel (1280x720)") {
      guard case .size(let width, let height, nil) = ModeChoice($1.text) else {
        throw $1.mismatch("a size such as 1280x720, at most 16384 a side")
      }
      ($0.display.width, $0.display.height) = (width, height)
    },
    Option(name: "refresh", shape: "HZ", help: "of the headless panel (60)") {
      $0.display.refresh = try $1.number(in: 1...1000)
    },
    Option(name: "rotation", shape: "0|90|180|270", help: "turns picture and touch clockwise") {
      $0.display.settings.rotation = try $1.rotation()
    },
    Option(name: "keyboard-layout", shape: "NAME", help: "an XKB layout, such as de or fr(bepo) (us)") {
      try Keymap.checkExists(layout: $1.text)
      $0.keyboardLayout = $1.text
    },
    Option(name: "clock", shape: "real|manual", help: "a manual clock moves only on \"advance\"") {
      $0.clock = try $1.choice("clock")
    },
    Option(name: "date", shape: "DATE", help: "what the wall clock reads at time 0 (now)") {
      $0.date = try (Double($1.text).map(JSON.number) ?? .string($1.text)).asDate()
    },
    Option(list: \.sceneFiles, name: "scene", shape: "FILE", help: "a scene to show from the first frame"),
    Option(list: \.assetFolders, name: "assets", shape: "DIR", help: "a folder of images for scenes"),
    Option(list: \.videoSources, name: "video-sources", shape: "PREFIX,...", help: "how playable URLs begin") {
      let prefixes = $0.text.split { $0 == "," || $0.isWhitespace }.map(String.init)
      try prefixes.forEach(VideoSources.check)
      return prefixes
    },
    Option(name: "player", shape: "PATH", help: "lamina-player, or its socket (beside laminad)") {
      $0.player = $1.path
    },
    Option(name: "state", shape: "DIR", help: "where to keep scenes over a restart") { $0.stateFolder = $1.path },
    Option(name: "log-format", shape: "auto|text|json", help: "auto is the journal under systemd, else text") {
      $0.logFormat = try $1.choice("log format")
    },
    Option(name: "log-frames", shape: "off|summary|all", help: "frame timings; summary is one line per 10 s") {
      $0.logFrames = try $1.choice("frame logging")
    },
    Option(
      name: "disable", shape: "NAME,...", help: "any of damage, batching, occlusion, caching, simd, threads, planes"
    ) {
      let names = $1.text.split { $0 == "," || $0.isWhitespace }
      $0.disabled.formUnion(try names.map { try JSON.string(String($0)).asChoice("optimisation") })
    },
  ]
}

extension Option {
  fileprivate init(
    list: WritableKeyPath<Settings, [String]> & Sendable, name: String, shape: String, help: String,
    read: @escaping @Sendable (OptionValue) throws -> [String] = { [$0.path] }
  ) {
    self.init(name: name, shape: shape, help: help + "; repeatable", list: list) { $0[keyPath: list] += try read($1) }
  }
}

/// The text of a flag's argument, or of a value in the configuration file.
struct OptionValue {
  let text: String
  /// What a relative path starts from: empty, or ending in a slash.
  var folder: String = ""

  var path: String { text.hasPrefix("/") ? text : folder + text }

  func mismatch(_ expected: String) -> RequestError { JSON.string(text).mismatch(expected) }

  func choice<Choice: RawRepresentable<String> & CaseIterable>(_ what: String) throws -> Choice {
    try JSON.string(text).asChoice(what)
  }

  func number(in range: ClosedRange<Double>) throws -> Double {
    guard let number = Double(text), number.isFinite else { throw mismatch("a number such as 1.5") }
    return try number.checked(in: range)
  }

  func rotation() throws -> OutputRotation { try (Int(text).map { JSON($0) } ?? .string(text)).asRotation() }

  /// A whole number, which may end in K, M or G for powers of 1024.
  func count(in range: ClosedRange<Int>) throws -> Int {
    let digits = text.prefix { $0.isASCII && ($0.isNumber || $0 == "_") }
    let unit = text.dropFirst(digits.count).trimmed.lowercased()
    let power = [["", "b"], ["k", "kb", "kib"], ["m", "mb", "mib"], ["g", "gb", "gib"]].firstIndex { $0.contains(unit) }
    guard let power, let number = Double(digits.filter { $0 != "_" }) else {
      throw mismatch("a whole number such as 5000 or 64M")
    }
    return try JSON.number(number * Double(Int64(1) << (10 * power))).asInteger(in: range)
  }
}

extension JSON {
  func asRotation() throws -> OutputRotation {
    guard let rotation = integer.flatMap(OutputRotation.init) else {
      throw RequestError(.invalidValue, mismatch("0, 90, 180 or 270").message)
    }
    return rotation
  }
}
