import Engine
import Testing
import Wire

@testable import Server

@Suite struct LogRecords {
  private let record = LogRecord(
    level: .warning, event: "refused", message: "a\nerror: b\u{1B}[2J\u{2028}é",
    fields: ["method": "x\nPRIORITY=0", "p99Ms": 1.5])

  @Test func textFromClientsStaysOnItsLine() {
    #expect(record.textLine == #"warning: a\u000aerror: b\u001b[2J\u2028é"#)
  }

  @Test func journalFieldsCannotBeForged() {
    #expect(
      record.journalFields.dropFirst() == [
        "PRIORITY=4", "LAMINA_EVENT=refused", #"LAMINA_METHOD=x\u000aPRIORITY=0"#, "LAMINA_P99_MS=1.5",
      ])
  }

  @Test func jsonKeepsTheTextExactly() throws {
    #expect(!record.jsonLine.contains { $0.isNewline })
    #expect(try JSON(parsing: record.jsonLine)["message"]?.string == record.message)
  }
}

@Suite struct FrameSummaries {
  private func frame(at time: Double, render: Double = 1, missed: Bool = false) -> FrameRecord {
    var frame = FrameRecord(output: "A")
    frame.time = time
    frame.period = 0.02
    frame.renderMs = render
    frame.missed = missed
    return frame
  }

  @Test func percentilesGoByNearestRankOverRecentFrames() {
    var times = FrameTimes(capacity: 100)
    #expect(times.percentiles == (0, 0, 0))
    for value in [5000] + (1...100) { times.add(Double(value)) }
    #expect(times.percentiles == (50, 99, 100))
    #expect(times.count == 101)
  }

  @Test func timeOnTheGPUIsLoggedOnlyWhereItWasMeasured() throws {
    var statistics = FrameStatistics()
    var measured = frame(at: 0, missed: true)
    #expect(measured.fields["gpuMs"] == nil)
    for gpuMs in [3.0, 5, 25] {
      measured.gpuMs = gpuMs
      statistics.addToSummary(measured, now: 0)
    }
    #expect(measured.fields["gpuMs"] == 25 && measured.logRecord.message.contains("and 25 ms on the GPU"))
    let summary = try #require(statistics.takeSummaries().first)
    #expect(summary.message.hasSuffix("GPU p50 5 ms, p99 25 ms, max 25 ms; 3 missed (1 in gpu, 2 in schedule)"))
    #expect(summary.fields["gpuP50Ms"] == 5 && summary.fields["gpuMaxMs"] == 25)
  }

  @Test func aRestDoesNotLowerTheRateAndAMissIsBlamed() {
    var statistics = FrameStatistics()
    #expect(statistics.summariesDue == nil)
    let frames = [frame(at: 0), frame(at: 0.02, missed: true), frame(at: 5), frame(at: 5.04, render: 30, missed: true)]
    for frame in frames { statistics.addToSummary(frame, now: 100 + frame.time) }
    #expect(statistics.summariesDue == 110)
    #expect(
      statistics.takeSummaries().map(\.message) == [
        "A: 4 frames at 40 fps; p50 1 ms, p99 30 ms, max 30 ms; 2 missed (1 in render, 1 in schedule)"
      ])
    #expect(statistics.summariesDue == nil)
  }
}
