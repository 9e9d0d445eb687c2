import Testing
import Wire

@testable import Control

private func frame(time: Double = 0, render: Double, gpu: Double? = nil, cause: String? = nil) throws -> Frame {
  var fields: JSONObject = [
    "output": "A", "time": .number(time), "simulateMs": 1, "renderMs": .number(render), "presentMs": 0.5,
    "missed": .bool(cause != nil),
  ]
  fields["gpuMs"] = gpu.map(JSON.number)
  fields["cause"] = cause.map(JSON.string)
  return try #require(Frame(.object(fields)))
}

@Suite struct TimingTests {
  @Test func percentilesGoByNearestRank() {
    let values = Distribution((1...200).reversed().map(Double.init))
    #expect(values.json == ["p50": 100, "p90": 180, "p99": 198, "max": 200])
    #expect(Distribution([7])[50] == 7 && Distribution([])[99] == 0)
  }

  @Test func missesAreCountedByCause() throws {
    let frames = try ["schedule", "render", nil, "render"].map { try frame(render: 1, cause: $0) }
    #expect(frames.missedText == "3 missed (2 in render, 1 in schedule)")
  }

  @Test func framesWithMissingContentAreCountedOnlyIfThereAreAny() throws {
    var log = FrameLog()
    for missing in ["0", "3", "1"] {
      let entry: JSON = [
        "LAMINA_EVENT": "frame", "LAMINA_OUTPUT": "A", "LAMINA_TIME": "1", "LAMINA_SIMULATE_MS": "1",
        "LAMINA_RENDER_MS": "2", "LAMINA_PRESENT_MS": "3", "LAMINA_MISSING_CONTENT": .string(missing),
      ]
      log.add(line: Array(entry.text.utf8))
    }
    let report = try #require(Report.all(in: log, worst: 0).first)
    #expect(report.text.hasPrefix("A: 3 frames, 0 missed, 2 with missing content\n"))
    #expect(report.json["incomplete"] == 2)

    var top = Top(interval: 1)
    top.add(log.frames[0])
    #expect(top.line(of: "A").hasSuffix("; 0 missed") && top.json(of: "A")["incomplete"] == 0)
    top.add(log.frames[1])
    #expect(top.line(of: "A").hasSuffix("; 0 missed, 1 with missing content"))

    let events = Trace(frames: log.frames).json["traceEvents"]?.array ?? []
    #expect(events.filter { $0["ph"] == "C" }.compactMap { $0["args"]?["missingContent"] } == [0, 3, 1])
  }

  @Test func timeOnTheGPUIsShownWhereItWasMeasured() throws {
    let frames = try [frame(render: 1, gpu: 4), frame(render: 1, gpu: 20.5, cause: "gpu")]
    var top = Top(interval: 1)
    for frame in frames { top.add(frame) }
    #expect(top.line(of: "A").hasSuffix("; GPU p50 4.00, max 20.50 ms; 1 missed (1 in gpu)"))
    #expect(top.json(of: "A")["gpuMs"]?["max"] == 20.5)
    let screen = top.screen(["outputs": [["name": "A"]]], [:], (100, 40)).map { $0.split(separator: " ") }
    #expect(screen.contains(["gpu", "4.00", "20.50", "20.50", "20.50"]))
    #expect(screen.contains { $0.contains(["0.50", "20.50"]) && $0.last == "gpu" })
    #expect(screen.contains { $0.starts(with: ["22.5", "ms"]) })

    var log = FrameLog()
    for frame in frames { log.add(line: Array(frame.fields.text.replacing("{", with: #"{"event":"frame","#).utf8)) }
    let plot = try #require(Report.all(in: log, worst: 1).first).plot
    #expect(plot.series.last == "gpu" && plot.bars.map(\.total) == [6, 22.5])
    func counted(in frames: [Frame]) -> [JSON] {
      Trace(frames: frames).json["traceEvents"]?.array?.filter { $0["ph"] == "C" }.compactMap { $0["args"]?["gpuMs"] }
        ?? []
    }
    #expect(try counted(in: frames + [frame(render: 1)]) == [4, 20.5])
  }

  @Test func topShowsMemoryBesideItsLimit() {
    let stats: JSON = ["memoryBytes": JSON(3 << 19), "textureBytes": JSON(2 << 20)]
    let info: JSON = ["limits": ["memoryBytes": JSON(256 << 20)]]
    #expect(Top(interval: 1).screen(info, stats, (80, 24)).contains("memory 1.5 MiB of 256.0 MiB, textures 2.0 MiB"))
    #expect(JSON.object([:]).memoryUse(limitedBy: [:]) == "-")
  }

  @Test func framesAreReadFromEveryFormOfLog() {
    let line = #"{"event":"frame","output":"A","time":1,"simulateMs":1,"renderMs":2,"presentMs":3,"missed":true}"#
    let journal: JSON = [
      "MESSAGE": "A: frame 1", "LAMINA_EVENT": "frame", "LAMINA_OUTPUT": "A", "LAMINA_TIME": "1",
      "LAMINA_SIMULATE_MS": "1", "LAMINA_RENDER_MS": "2", "LAMINA_PRESENT_MS": "3", "LAMINA_MISSED": "true",
    ]
    let captured: JSON = ["MESSAGE": .string(line)]
    var log = FrameLog()
    for text in [line, "kiosk laminad[7]: " + line, journal.text, captured.text, "{cut off", #"{"event":"frame"}"#] {
      log.add(line: Array(text.utf8))
    }
    #expect(log.frames.count == 4)
    #expect(log.frames.allSatisfy { $0 == log.frames[0] && $0.stages == [1, 2, 3] && $0.isMissed })
  }

  @Test func summariesAloneMakeAReport() {
    var log = FrameLog()
    for (max, missed) in [(9, 0), (40, 3)] {
      let line =
        #"{"event":"summary","output":"A","frames":600,"p50Ms":2,"p99Ms":5,"maxMs":\#(max),"missed":\#(missed)}"#
      log.add(line: Array(line.utf8))
    }
    let json = Report.all(in: log, worst: 1).first?.json
    #expect(json?["frames"] == 1200 && json?["missed"] == 3)
    #expect(json?["worst"]?.array?.map { $0["maxMs"] } == [40])
  }

  @Test func aLongPlotKeepsItsSpikesAndMisses() {
    var bars = Array(repeating: Plot.Bar(parts: [1], isMissed: false), count: 1000)
    bars[999].parts = [50]
    bars[0].isMissed = true
    let thinned = Plot.thinned(bars, to: 3)
    #expect(thinned.map(\.total) == [1, 1, 50] && thinned.map(\.isMissed) == [true, false, false])
    #expect([4.0, 17, 51].map(Plot.gridStep) == [1, 5, 20])
  }

  @Test func tracedFramesNeverOverlap() throws {
    // The first frame overruns the second's time, and the third comes from a restarted daemon.
    let frames = try [frame(time: 1, render: 28.5), frame(time: 1.02, render: 0.5), frame(time: 0, render: 0.5)]
    let slices = Trace(frames: frames).json["traceEvents"]?.array?.filter { $0["name"] == "frame" } ?? []
    #expect(slices.map { $0["ts"] } == [1_000_000, 1_030_000, 1_032_000])
    #expect(slices.map { $0["dur"] } == [30000, 2000, 2000])
  }

  @Test func theChartIsScaledToTheRefreshPeriod() throws {
    let chart = Top.chart(of: try [frame(render: 2.5), frame(render: 14.5, cause: "render")], budget: 16, height: 2)
    #expect(chart == ["  16.0 ms │\u{1B}[36m \u{1B}[31m█\u{1B}[m", "        0 │\u{1B}[36m▄\u{1B}[31m█\u{1B}[m"])
  }

  @Test func numbersAreWrittenWithFixedDecimals() {
    let cases: [(Double, Int, String)] = [
      (0.05, 3, "0.050"), (9.996, 2, "10.00"), (-1.26, 1, "-1.3"), (-0.01, 1, "0.0"),
    ]
    for (number, places, text) in cases { #expect(number.fixed(places) == text) }
    #expect([0.123456, 3, 1e300].map(\Double.brief) == ["0.1235", "3", "1e+300"])
  }
}
