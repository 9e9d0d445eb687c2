import Geometry
import Input
import Layers

// Input acts on the stage as soon as it arrives, so the next frame shows its effect.
extension RenderLoop {
  /// The stage moves only as far as the event's own time, so that a tap which was read late is still no long press.
  func take(_ event: DeviceEvent) {
    let time = inputTime(event.time)
    advanceStage(to: time)
    answerInput(onOutputNamed: seat.handle(event, time: time), since: event.time)
  }

  func take(_ touch: ClientTouch, on output: Int) {
    let (place, time) = (display.outputs[output].touchOutput, inputTime(touch.arrival))
    if let button = touch.button {
      seat.mouse(touch.phase, button: button, atPixel: touch.pixel, on: place, time: time)
    } else {
      seat.touch(touch.phase, slot: touch.slot, atPixel: touch.pixel, on: place, time: time)
    }
    answerInput(on: output, since: touch.arrival)
  }

  func turnWheel(by change: Point, at pixel: Point, on output: Int) {
    seat.turnWheel(by: change, atPixel: pixel, on: display.outputs[output].touchOutput)
    answerInput(on: output, since: clock.now)
  }

  func type(_ input: KeyInput, isDown: Bool?, arrival: Double) {
    seat.type(input, isDown: isDown, time: inputTime(arrival))
    answerInput(onOutputNamed: seat.keyOutput, since: arrival)
  }

  /// The keys that have waited for it take effect.
  func setKeymap(_ keymap: Keymap?) {
    seat.setKeymap(keymap)
    stage.advance(to: stage.time)
    requestFrames()
  }

  private func answerInput(onOutputNamed name: String?, since arrival: Double) {
    if let output = display.outputs.firstIndex(where: { $0.name == name }) { answerInput(on: output, since: arrival) }
  }

  private func inputTime(_ time: Double) -> Double { manualClock == nil ? stageTime(min(time, clock.now)) : stage.time }

  private func answerInput(on output: Int, since arrival: Double) {
    stage.advance(to: stage.time)
    guard display.outputs[output].isPowered else { return }
    pacers[output].unansweredInput = pacers[output].unansweredInput ?? arrival
    requestFrames()
  }
}
