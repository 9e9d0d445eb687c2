import Glibc
import LaminaClient
import Wire

extension Command {
  static let doctor: Command = Command(
    "doctor", "", "find out why a screen stays black; needs no running daemon",
    options: [.config, .test, .testLength, .timeout], example: "--test"
  ) { invocation in
    let duration = try invocation.number(.testLength, in: secondsRange) ?? defaultTestSeconds
    let timeout = try invocation.number(.timeout, in: secondsRange) ?? defaultTimeout
    let config = invocation[.config] ?? (access(systemConfig, F_OK) == 0 ? systemConfig : "/dev/null")
    let survey = try Survey(config: config, timeout: timeout)
    var findings = survey.findings
    // A driver may take the whole machine down in the test, so the rest is printed first.
    if !invocation.has(.json) { try Console.print(survey.text) }

    var test: ScreenTest?
    if invocation.has(.test) {
      let finished = ScreenTest(after: survey, config: config, duration: duration, timeout: timeout)
      findings += finished.findings
      test = finished
    }
    var result = survey.facts
    result["test"] = test?.json
    result["findings"] = .array(findings.map(\.json))
    try invocation.show(.object(result)) {
      [test?.text, findings.text].compactMap { $0.map { "\n" + $0 } }.joined(separator: "\n")
    }
    if findings.contains(where: { $0.level == .problem }) { throw AlreadyReported(status: .failure) }
  }
}

private let systemConfig: String = "/etc/lamina/lamina.conf"
private let secondsRange: ClosedRange<Double> = 0.1...86400
private let defaultTestSeconds: Double = 5
private let defaultTimeout: Double = 60

extension Option {
  fileprivate static let config: Option = Option("config", "FILE", "the daemon's settings (default: \(systemConfig))")
  fileprivate static let test: Option = Option("test", "also show a test pattern, and print its frame times")
  fileprivate static let testLength: Option = Option(
    "duration", "SECONDS", letter: "d", "how long to show the pattern, unless Ctrl-C comes first (default: 5)")
  fileprivate static let timeout: Option = Option(
    "timeout", "SECONDS", "how long a driver may take before it counts as hung (default: 60)")
}
