/// What one drawn frame cost. The render thread fills it in without allocating.
public struct FrameRecord: Sendable {
  /// What a missed frame is blamed on.
  public enum Cause: String, CaseIterable, Sendable {
    case simulate, render, present, gpu
    /// The work would have fitted, but the thread or the display was late.
    case schedule
  }

  /// A missed frame whose work took no more than this share of a period is blamed on the schedule.
  private static let lightWorkShare: Double = 0.5

  public var output: String
  public var frame: Int = 0
  public var time: Double = 0
  /// The output's refresh period, in seconds.
  public var period: Double = 0
  public var simulateMs: Double = 0
  public var renderMs: Double = 0
  public var presentMs: Double = 0
  /// From the start of presenting until the GPU had finished. Nil if that is not known.
  public var gpuMs: Double?
  public var missed: Bool = false
  public var layers: Int = 0
  public var drawCalls: Int = 0
  public var damagePixels: Int = 0
  /// The layers that are on hardware planes.
  public var planes: Int = 0
  /// The images, texts and shapes that were left out, with nothing to stand in for them.
  public var missingContent: Int = 0
  /// Whether memory ran out, so that the output needs another frame even if nothing changes.
  public var needsRedraw: Bool = false
  /// From the oldest input that this frame answers to its flip.
  public var inputMs: Double?

  public var totalMs: Double { simulateMs + renderMs + presentMs }

  public var cause: Cause? {
    guard missed else { return nil }
    // The GPU works while the frame is being presented.
    let workMs = simulateMs + renderMs + max(presentMs, gpuMs ?? 0)
    guard workMs > period.milliseconds * Self.lightWorkShare else { return .schedule }
    if let gpuMs, gpuMs > max(simulateMs, renderMs, presentMs) { return .gpu }
    return simulateMs >= max(renderMs, presentMs) ? .simulate : renderMs >= presentMs ? .render : .present
  }

  public init(output: String) { self.output = output }
}
