import Stage

// The streams of `video` and `surface` layers.
extension RenderLoop {
  /// In seconds, on the real clock. It is well above the jitter of vblank times, and well below a refresh period.
  private static let latchLead: Double = 0.003

  func connectStreams(wakingThrough commands: Mailbox<RenderCommand>) {
    guard manualClock == nil else {
      stage.live.wake = { commands.send(.redraw) }
      return
    }
    stage.live.lead = Self.latchLead
    stage.live.wake = { commands.wakeup.signal() }
  }

  /// A manual clock shows exactly the frame for its time.
  func waitForStreams() {
    if manualClock != nil { stage.live.waitForFrames(at: stage.time) }
  }

  func reportStreamVisibility() {
    guard !stage.live.isEmpty else { return }
    let lit = litOutputs
    stage.live.updateVisibility { screen in
      display.outputs.indices.contains { lit.contains($0) && stage.screen(named: display.outputs[$0].name) === screen }
    }
  }

  /// A frame that changes no pixel is not handed to the display, and counts as presented when it would have been.
  func noteStreamsDrawn(on output: Int, hasDamage: Bool) {
    guard !stage.live.isEmpty, let screen = stage.screen(named: display.outputs[output].name) else { return }
    stage.live.didDraw(screen, on: output)
    if !hasDamage { noteStreamsPresented(on: output, at: clock.now) }
  }

  func noteStreamsPresented(on output: Int, at time: Double) {
    stage.live.didPresent(on: output, at: time, period: pacers[output].scheduler.period)
  }
}
