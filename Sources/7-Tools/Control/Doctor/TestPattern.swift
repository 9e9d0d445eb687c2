import LaminaClient
import Wire

/// Colour bars that show swapped channels, a ramp that shows banding, a border that shows overscan, a name that shows
/// rotation, and a moving bar that shows tearing and stutter.
enum TestPattern {
  private static let colors: [String] = ["white", "yellow", "cyan", "lime", "magenta", "red", "blue", "black"]
  /// As shares of the height, from the top.
  private static let barsEnd: Double = 0.5
  private static let rampEnd: Double = 0.625
  private static let labelEnd: Double = 0.8
  private static let secondsPerSweep: Double = 2

  /// `output` is as `info` describes it.
  static func scene(for output: JSON) -> JSON {
    let sides = output.list("size").map { ($0.number ?? 0) / (output["scale"]?.number ?? 1) }
    let (width, height) = (sides.first ?? 0, sides.last ?? 0)
    let barWidth = width / Double(colors.count)
    func frame(x: Double = 0, width: Double = width, from top: Double, to bottom: Double) -> JSON {
      JSON(numbers: [x, top * height, width, (bottom - top) * height])
    }
    let bars: [JSON] = colors.enumerated().map { index, color in
      [
        "frame": frame(x: Double(index) * barWidth, width: barWidth, from: 0, to: barsEnd),
        "backgroundColor": color.json,
      ]
    }
    let ramp: JSON = [
      "type": "gradient", "frame": frame(from: barsEnd, to: rampEnd), "colors": ["black", "white"],
      "startPoint": [0, 0], "endPoint": [1, 0],
    ]
    let label: JSON = [
      "type": "text", "frame": frame(from: rampEnd, to: labelEnd), "alignmentMode": "center",
      "string": "\(output.brief("name")) \(output["size"]?.dimensions ?? "") \(output.brief("refresh")) Hz",
      "foregroundColor": "white", "fontSize": min(width / 20, height / 8).json,
    ]
    let sweep: JSON = [
      "keyPath": "position.x", "by": (width - barWidth).json, "duration": secondsPerSweep.json, "autoreverses": true,
      "repeatCount": "infinite", "timingFunction": "linear",
    ]
    let mover: JSON = [
      "frame": frame(width: barWidth, from: labelEnd, to: 1), "backgroundColor": "white",
      "animations": ["sweep": sweep],
    ]
    return [
      "output": output["name"] ?? .null, "backgroundColor": "#303030", "borderColor": "white", "borderWidth": 1,
      "sublayers": .array(bars + [ramp, label, mover]),
    ]
  }
}
