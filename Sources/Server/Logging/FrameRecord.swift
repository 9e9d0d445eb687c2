import Wire

/// What one drawn frame cost. The render thread fills it in without allocating.
struct FrameRecord: Sendable {
  /// What a missed frame is blamed on.
  enum Cause: String, CaseIterable, Sendable {
    case simulate, render, present
    /// The work would have fitted, but the thread or the display was late.
    case schedule
  }

  var output: String
  var frame: Int = 0
  var time: Double = 0
  /// The output's refresh period, in seconds.
  var period: Double = 0
  var simulateMs: Double = 0
  var renderMs: Double = 0
  var presentMs: Double = 0
  var missed: Bool = false
  var layers: Int = 0
  var drawCalls: Int = 0
  var damagePixels: Int = 0
  /// The images, texts and shapes that were left out, with nothing to stand in for them.
  var missingContent: Int = 0
  /// From the oldest input that this frame answers to its flip.
  var inputMs: Double?

  var totalMs: Double { simulateMs + renderMs + presentMs }

  var cause: Cause? {
    guard missed else { return nil }
    guard totalMs > period * 1000 / 2 else { return .schedule }
    return simulateMs >= max(renderMs, presentMs) ? .simulate : renderMs >= presentMs ? .render : .present
  }

  /// As logged, and as sent in a `frame` event.
  var fields: JSONObject {
    var fields: JSONObject = [
      "output": .string(output), "frame": JSON(frame), "time": .rounded(time, places: 6),
      "simulateMs": .rounded(simulateMs), "renderMs": .rounded(renderMs), "presentMs": .rounded(presentMs),
      "missed": .bool(missed), "layers": JSON(layers), "drawCalls": JSON(drawCalls), "damagePixels": JSON(damagePixels),
      "missingContent": JSON(missingContent),
    ]
    fields["cause"] = cause.map { .string($0.rawValue) }
    fields["inputMs"] = inputMs.map { .rounded($0) }
    return fields
  }

  var logRecord: LogRecord {
    let stages = "simulate \(simulateMs.brief), render \(renderMs.brief), present \(presentMs.brief)"
    let message =
      "\(output): frame \(frame) took \(totalMs.brief) ms (\(stages)); \(layers) layers, \(drawCalls) draw calls, "
      + "\(damagePixels) pixels" + (cause.map { "; missed in \($0.rawValue)" } ?? "")
    return LogRecord(level: .info, event: "frame", message: message, fields: fields)
  }
}

extension JSON {
  static func rounded(_ value: Double, places: Int = 4) -> JSON { .number(value.rounded(places: places)) }
}

extension Double {
  /// For people to read.
  var brief: String { rounded(places: 2).shortText }

  fileprivate func rounded(places: Int) -> Double {
    let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
    return (self * scale).rounded() / scale
  }
}
