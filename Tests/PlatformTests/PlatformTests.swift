import Foundation
import Platform
import Testing

@Suite struct PollerTests {
  @Test func waitLastsUntilTheDeadline() throws {
    let poller = try Poller()
    for _ in 0..<3 {
      let deadline = monotonicTime() + 0.0023
      poller.wait(until: deadline) { _, _ in Issue.record("nothing is watched") }
      #expect(monotonicTime() >= deadline)
    }
  }

  @Test func anExpiredTimerDoesNotEndALaterEndlessWait() throws {
    let poller = try Poller()
    let wakeup = try Wakeup()
    try poller.add(wakeup.descriptor)
    poller.wait(until: monotonicTime() + 0.001) { _, _ in }
    let thread = try NamedThread(name: "waker") {
      usleep(20_000)
      wakeup.signal()
    }
    var ready: [Int32] = []
    poller.wait(until: nil) { descriptor, _ in ready.append(descriptor) }
    thread.join()
    #expect(ready == [wakeup.descriptor])

    wakeup.clear()
    poller.wait(until: 0) { _, _ in Issue.record("the wake-up was cleared") }
  }
}

@Suite struct FileTests {
  @Test func writesReplaceAndReadsKeepToTheirLimit() throws {
    let folder = NSTemporaryDirectory() + "/lamina-\(UUID())"
    try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: false)
    defer { try? FileManager.default.removeItem(atPath: folder) }
    let path = folder + "/state"
    let bytes = (0..<200_000).map { UInt8(truncatingIfNeeded: $0 * 7) }
    try File.writeAtomically([1, 2, 3], to: path)
    try File.writeAtomically(bytes, to: path)

    #expect(try File.read(path, limit: bytes.count) == bytes)
    #expect(try File.names(in: folder) == ["state"])
    #expect(throws: SystemError("read \(path)", code: EFBIG)) { try File.read(path, limit: bytes.count - 1) }
  }

  @Test func errorsNameTheFileAndTheCause() {
    let error = #expect(throws: SystemError.self) { try File.read("/no/such/file") }
    #expect(error?.description == "cannot open /no/such/file: No such file or directory")
  }

  @Test func interruptedCallsRunAgain() throws {
    var attempts = 0
    let result = try systemCall("count") { () -> Int in
      attempts += 1
      errno = EINTR
      return attempts < 3 ? -1 : attempts
    }
    #expect(result == 3)
  }
}

@Test func aLockLosesNoUpdate() throws {
  let total = Lock(0)
  let threads = try (0..<4).map { _ in
    try NamedThread(name: "counter") {
      for _ in 0..<20_000 { total.withLock { $0 += 1 } }
    }
  }
  for thread in threads { thread.join() }
  #expect(total.withLock { $0 } == 80_000)
}
