import Input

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

  func take(_ touch: ClientTouch, on output: Int) {
    seat.touch(
      touch.phase, slot: touch.slot, atPixel: touch.pixel, on: display.outputs[output].touchOutput,
      time: inputTime(touch.arrival))
    answerInput(on: output, since: touch.arrival)
  }

  private func inputTime(_ time: Double) -> Double { manualClock == nil ? stageTime(min(time, clock.now)) : stage.time }

  private func answerInput(on output: Int, since arrival: Double) {
    stage.advance(to: stage.time)
    guard display.outputs[output].isPowered else { return }
    pacers[output].unansweredInput = pacers[output].unansweredInput ?? arrival
    requestFrames()
  }
}
