import Geometry
import Wire

/// The event `media`.
enum MediaEvent: Equatable, Sendable {
  case ready(size: Size, duration: Double?)
  case looped
  case ended
  case stalled
  case failed(String)

  var fields: JSONObject {
    switch self {
    case .ready(let size, let duration):
      [
        "state": "ready", "size": JSON(numbers: [size.width, size.height]),
        "duration": duration.map(JSON.number) ?? .null,
      ]
    case .looped: ["state": "looped"]
    case .ended: ["state": "ended"]
    case .stalled: ["state": "stalled"]
    case .failed(let message): ["state": "failed", "message": .string(message)]
    }
  }
}
