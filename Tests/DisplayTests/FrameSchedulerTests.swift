import Display
import Testing

/// An animation running on a display with or without a vblank, against a fake clock.
private struct Simulation {
  struct Frame {
    var start: Double
    var predicted: Double
    var shown: Double
    var missed: Bool
  }

  let hasVblank: Bool
  var hasFences: Bool = false
  var scheduler: FrameScheduler = FrameScheduler(refresh: 50)
  var now: Double = 1000.003

  /// `gpu` is time that passes between submission and the frame being complete.
  mutating func frame(cost: Double, gpu: Double = 0) throws -> Frame {
    scheduler.requestFrame(at: now)
    now = max(now, try #require(scheduler.startTime)) + 0.0001
    let start = now
    let predicted = scheduler.beginFrame(at: now)
    now += cost
    scheduler.submitFrame(at: now)
    scheduler.requestFrame(at: now)
    #expect(scheduler.startTime == nil)
    let gpuFinishTime = hasFences ? now + gpu : nil
    now = hasVblank ? ((now + gpu) * 50).rounded(.up) / 50 : now
    let missed = scheduler.framePresented(at: now, atVblank: hasVblank, gpuFinishTime: gpuFinishTime)
    return Frame(start: start, predicted: predicted, shown: now, missed: missed)
  }

  mutating func frames(_ count: Int, cost: Double, gpu: Double = 0) throws -> [Frame] {
    try (0..<count).map { _ in try frame(cost: cost, gpu: gpu) }
  }
}

private func near(_ left: Double, _ right: Double) -> Bool { abs(left - right) < 1e-6 }

@Suite struct FrameSchedulerTests {
  @Test func nothingIsScheduledUntilAFrameIsWanted() {
    var scheduler = FrameScheduler(refresh: 60)
    #expect(scheduler.startTime == nil)
    scheduler.requestFrame(at: 5)
    #expect(scheduler.startTime == 5)
    scheduler.cancelRequest()
    #expect(scheduler.startTime == nil)
  }

  @Test(arguments: [true, false])
  func cheapFramesStartLateAndLandOnePeriodApart(hasVblank: Bool) throws {
    var simulation = Simulation(hasVblank: hasVblank)
    let frames = try simulation.frames(500, cost: 0.003).dropFirst()
    #expect(zip(frames, frames.dropFirst()).allSatisfy { near($1.predicted - $0.predicted, 0.02) })
    #expect(frames.allSatisfy { !$0.missed && $0.predicted - $0.start < 0.006 })
    #expect(!hasVblank || frames.allSatisfy { near($0.predicted, $0.shown) })
  }

  @Test func oneSlowFrameMovesTheStartForwardForAWhile() throws {
    var simulation = Simulation(hasVblank: true)
    _ = try simulation.frames(10, cost: 0.002)
    #expect(try simulation.frame(cost: 0.012).missed)
    #expect(try !simulation.frame(cost: 0.012).missed)
    let later = try simulation.frames(100, cost: 0.002)
    #expect(later[10].shown - later[10].start > 0.012)
    #expect(later[99].shown - later[99].start < 0.005)
  }

  @Test(arguments: [true, false]) func aHurriedFrameHasAWholePeriod(hasVblank: Bool) throws {
    var simulation = Simulation(hasVblank: hasVblank)
    let last = try #require(try simulation.frames(10, cost: 0.002).last)
    #expect(!simulation.scheduler.isShortOfTime(at: last.predicted + 0.001))
    #expect(simulation.scheduler.isShortOfTime(at: last.predicted + 0.01))
    #expect(!simulation.scheduler.isShortOfTime(at: last.predicted + 1))
    simulation.scheduler.hurry()
    let frame = try simulation.frame(cost: 0.019)
    #expect(!frame.missed && near(frame.predicted, last.predicted + 0.02))
  }

  @Test func timeSpentOnTheGPUIsLearnedFromMisses() throws {
    var simulation = Simulation(hasVblank: true)
    let frames = try simulation.frames(1000, cost: 0.001, gpu: 0.01)
    #expect((1...3).contains(frames.count { $0.missed }))
  }

  @Test func aFastGPUStillLetsFramesStartLate() throws {
    var simulation = Simulation(hasVblank: true, hasFences: true)
    let frames = try simulation.frames(100, cost: 0.001, gpu: 0.0005).dropFirst()
    #expect(frames.allSatisfy { !$0.missed && $0.shown - $0.start < 0.0051 })
  }

  @Test func framesOnASlowGPUArePredictedForTheVblankThatTheyReach() throws {
    var simulation = Simulation(hasVblank: true, hasFences: true)
    let frames = try simulation.frames(20, cost: 0.001, gpu: 0.03).dropFirst(3)
    #expect(frames.allSatisfy { $0.missed && near($0.predicted, $0.shown) })
  }

  @Test(arguments: [0.026, 0.07])
  func slowFramesRunBackToBackAndAllCountAsMissed(cost: Double) throws {
    var simulation = Simulation(hasVblank: false)
    let frames = try simulation.frames(50, cost: cost).dropFirst(3)
    #expect(zip(frames, frames.dropFirst()).allSatisfy { near($1.start - $0.shown, 0.0001) })
    #expect(frames.allSatisfy { $0.missed && near($0.predicted, $0.shown) })
  }

  @Test func slowFramesArePredictedForTheVblankThatTheyReach() throws {
    var simulation = Simulation(hasVblank: true)
    let frames = try simulation.frames(20, cost: 0.03).dropFirst(3)
    #expect(frames.allSatisfy { $0.missed && near($0.predicted, $0.shown) })
  }

  @Test(arguments: [true, false])
  func afterARestTheFirstFrameStartsAtOnceAndIsNoMiss(hasVblank: Bool) throws {
    var simulation = Simulation(hasVblank: hasVblank)
    _ = try simulation.frames(5, cost: 0.003)
    simulation.scheduler.cancelRequest()
    simulation.now += 86400.019
    let wanted = simulation.now
    let frame = try simulation.frame(cost: 0.003)
    #expect(near(frame.start, wanted + 0.0001) && !frame.missed)
    #expect(near(frame.predicted, frame.shown))
  }

  @Test func wakingUpLateIsAMissAndIsNotCaughtUpOn() throws {
    var simulation = Simulation(hasVblank: false)
    _ = try simulation.frames(5, cost: 0.003)
    simulation.now += 0.5
    let frames = try simulation.frames(3, cost: 0.003)
    #expect(frames.map(\.missed) == [true, false, false])
    #expect(near(frames[2].predicted - frames[0].predicted, 0.04))
  }

  @Test func abandonedFramesDoNotSpin() throws {
    var scheduler = FrameScheduler(refresh: 50)
    var now = 10.0
    for _ in 0...100 {
      scheduler.requestFrame(at: now)
      now = max(now, try #require(scheduler.startTime))
      _ = scheduler.beginFrame(at: now)
      scheduler.abandonFrame()
    }
    #expect(abs(now - 12) < 0.01)
  }
}
