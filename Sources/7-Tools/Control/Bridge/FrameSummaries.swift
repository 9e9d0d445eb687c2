import Platform
import Wire

/// Gathers `frame` events into one summary for each output. A still screen causes none.
struct FrameSummaries {
  /// A summary ends early at this many frames, which bounds its memory.
  private static let mostFrames: Int = 10_000

  private let seconds: Double
  private var frames: [Frame] = []
  private(set) var deadline: Double?

  init(seconds: Double) { self.seconds = seconds }

  mutating func add(_ params: JSON) {
    guard seconds > 0, let frame = Frame(params) else { return }
    frames.append(frame)
    deadline = frames.count >= Self.mostFrames ? 0 : deadline ?? monotonicTime() + seconds
  }

  mutating func takeDue() -> [JSON] {
    guard let due = deadline, due <= monotonicTime() else { return [] }
    let summaries: [JSON] = frames.grouped(by: \.output).map { output, frames in
      .object(JSONObject([("output", output.json)] + frames.figures))
    }
    frames = []
    deadline = nil
    return summaries
  }
}
