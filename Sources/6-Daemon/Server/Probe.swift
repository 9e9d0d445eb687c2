import Display
import DisplayGL
import Glibc
import Platform
import Wire

/// `laminad --probe`, which finds out for `laminactl doctor` what the daemon would work with.
///
/// Each result is printed at once as a line of JSON, and `step` names what comes next. If a driver crashes or hangs,
/// the reader thus knows where, and has everything that came before.
enum Probe {
  static func run(_ arguments: Arguments) {
    var settings = Settings()
    report("config") {
      settings = try arguments.settings()
      return describe(settings)
    }
    let survey = CardSurvey(options: settings.display)
    report("cards") { survey.cards }
    var card: LinuxCard?
    report("card") {
      guard settings.display.backend != .headless else { return .null }
      card = try survey.chooseCard(drawingWith: GLDriver())
      return card.map { ["path": .string($0.path.resolvingLinks)] } ?? .null
    }
    report("renderer") { try describeRenderer(settings, card: card) }
    report("gl") { try GLDriver().survey(card: card, renderDevice: settings.display.renderDevice) }
  }

  private static func report(_ step: String, _ find: () throws -> JSON) {
    StandardStream.output.write(line: JSON.object(["step": .string(step)]).text)
    let result: JSON
    do {
      result = try find()
    } catch {
      result = ["error": .string("\(error)")]
    }
    StandardStream.output.write(line: JSON.object([step: result]).text)
  }

  private static func describeRenderer(_ settings: Settings, card: LinuxCard?) throws -> JSON {
    var hasGivenUpGPU = false
    let choice = RendererChoice(settings: settings) { _ in hasGivenUpGPU = true }
    let graphics = try choice.makeGraphics(for: card, renderDevice: settings.display.renderDevice)
    return [
      "name": choice.isGL ? "gles" : "cpu", "reason": .string(choice.reason), "hasGivenUpGPU": .bool(hasGivenUpGPU),
      "description": .string(graphics.rendererName),
    ]
  }

  private static func describe(_ settings: Settings) -> JSON {
    var fields: JSONObject = [
      "backend": .string(settings.display.backend.rawValue), "scenes": JSON(strings: settings.sceneFiles),
      "outputs": JSON(strings: settings.display.settings.outputs.keys.sorted()),
    ]
    fields["device"] = settings.display.device.map(JSON.string)
    fields["renderDevice"] = settings.display.renderDevice.map(JSON.string)
    return .object(fields)
  }
}

extension String {
  /// A card can be named by a link in `/dev/dri/by-path`.
  fileprivate var resolvingLinks: String {
    guard let resolved = realpath(self, nil) else { return self }
    defer { free(resolved) }
    return String(cString: resolved)
  }
}
