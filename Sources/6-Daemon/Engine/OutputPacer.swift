import Display

/// One output's progress through its frames.
struct OutputPacer {
  /// A frame that the display has yet to show.
  struct PendingFrame {
    var record: FrameRecord
    /// The last one in it.
    let transaction: Int
    /// The time of the oldest input that it answers.
    let input: Double?
    let presentStart: Double
  }

  /// The share of a refresh period that transactions may take.
  private static let commitShare: Double = 1.0 / 3

  var scheduler: FrameScheduler
  var frameCount: Int = 0
  var inFlight: PendingFrame?
  /// The time of the oldest input since the last frame began.
  var unansweredInput: Double?
  /// The screen is up to date with this transaction.
  var shownTransaction: Int = 0
  /// What drawing the last frame took.
  var drawingSeconds: Double = 0

  /// Where frames are slow anyway, transactions get as much time as drawing does.
  var commitBudget: Double { max(scheduler.period * Self.commitShare, drawingSeconds) }

  mutating func dropFrame() {
    inFlight = nil
    scheduler.abandonFrame()
  }
}
