import Engine
import Wire

extension FrameRecord {
  /// As logged, and as sent in a `frame` event.
  var fields: JSONObject {
    var fields: JSONObject = [
      "output": .string(output), "frame": JSON(frame), "time": .rounded(time, places: 6),
      "simulateMs": .rounded(simulateMs), "renderMs": .rounded(renderMs), "presentMs": .rounded(presentMs),
      "missed": .bool(missed), "layers": JSON(layers), "drawCalls": JSON(drawCalls), "damagePixels": JSON(damagePixels),
      "missingContent": JSON(missingContent),
    ]
    fields["cause"] = cause.map { .string($0.rawValue) }
    if planes > 0 { fields["planes"] = JSON(planes) }
    fields["gpuMs"] = gpuMs.map { .rounded($0) }
    fields["inputMs"] = inputMs.map { .rounded($0) }
    return fields
  }

  var logRecord: LogRecord {
    let stages = "simulate \(simulateMs.brief), render \(renderMs.brief), present \(presentMs.brief)"
    let gpu = gpuMs.map { " and \($0.brief) ms on the GPU" } ?? ""
    let message =
      "\(output): frame \(frame) took \(totalMs.brief) ms (\(stages))\(gpu); \(layers) layers, "
      + "\(drawCalls) draw calls, \(damagePixels) pixels"
      + (missingContent > 0 ? "; \(missingContent) drawings left out" : "")
      + (cause.map { "; missed in \($0.rawValue)" } ?? "")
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
