import Display
import Foundation
import Testing

@testable import Engine

@Suite struct GPUTests {
  /// What the GPU takes over time.
  enum Load: CaseIterable {
    case light, heavy, erratic, rareSpikes

    func seconds(at time: Double) -> Double {
      switch self {
      case .light: 0.003
      case .heavy: 0.012
      case .erratic: 0.0075 + 0.0045 * sin(time * time)
      case .rareSpikes: time.truncatingRemainder(dividingBy: 37) < 0.1 ? 0.012 : 0.003
      }
    }
  }

  @Test(arguments: Load.allCases) func tenMinutesOfAnimationDropNoFrame(load: Load) throws {
    let rig = try Rig()
    rig.display.outputs[0].refresh = 60
    rig.display.send(.outputsChanged)
    rig.display.gpuCost = load.seconds
    try rig.animate(seconds: 700)
    for _ in 0..<60 {
      rig.turns = 0
      rig.run(for: 10)
    }
    let frames = rig.frames
    #expect(frames.count >= 600 * 60 - 2 && frames.count(where: \.missed) == 0)
    #expect(frames.dropFirst().map(\.time).differences.count { abs($0 - 1.0 / 60) > 1e-6 } == 0)
    #expect(frames.count { !(2.999...12.001).contains($0.gpuMs ?? 0) } == 0)
  }

  @Test func withoutFencesAFrameHasNoGPUTime() throws {
    let rig = try Rig()
    rig.send(.activate(try rig.moving(to: 1)))
    rig.run(for: 1)
    #expect(rig.frames.map(\.gpuMs) == [nil] && rig.display.drawingLimits.last == [FakePainter.repainted])
  }

  @Test func aFrameThatRanOutOfMemoryIsFollowedByAnother() throws {
    let rig = try Rig()
    rig.painter.failsNextFrame = true
    rig.send(.activate(try rig.moving(to: 1)))
    rig.run(for: 1)
    #expect(rig.frames.count == 2 && rig.loop.prepareToSleep() == nil)
  }

  @Test func texturesAreReleasedWhenTheDisplayLacksMemory() throws {
    let rig = try Rig()
    rig.display.send(.memoryIsShort)
    rig.run(for: 0)
    #expect(!rig.painter.hasTextures)
  }
}
