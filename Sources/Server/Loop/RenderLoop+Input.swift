import Geometry
import Input
import Platform

// Input acts on the stage as soon as it arrives, so the next frame shows its effect.
extension RenderLoop {
  /// The stage moves only as far as the event's own time, so that a tap which was read late is still no long press.
  func take(_ event: DeviceEvent) {
    let time = inputTime(event.time)
    advanceStage(to: time)
    let name = seat.handle(event, time: time)
    if let output = display.outputs.firstIndex(where: { $0.name == name }) {
      answerInput(on: output, since: event.time)
    }
  }

  /// The `touch` method. `arrival` is the `monotonicTime()` of the request.
  func touch(_ phase: TouchPhase, slot: Int, at pixel: Point?, on output: Int, arrival: Double) {
    seat.touch(phase, slot: slot, atPixel: pixel, on: display.outputs[output], time: inputTime(arrival))
    answerInput(on: output, since: arrival)
  }

  private func inputTime(_ monotonic: Double) -> Double {
    manualClock == nil ? stageTime(min(monotonic, monotonicTime())) : stage.time
  }

  private func answerInput(on output: Int, since arrival: Double) {
    stage.advance(to: stage.time)
    guard display.outputs[output].isPowered else { return }
    pacers[output].unansweredInput = pacers[output].unansweredInput ?? arrival
    requestFrames()
  }
}
