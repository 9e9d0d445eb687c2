import Glibc
import Platform
import Synchronization
import Wire

enum Console {
  private static let chunkBytes: Int = 64 << 10
  private static let defaultSize: (columns: Int, rows: Int) = (80, 24)

  /// Results go to standard output.
  static func print(_ text: String) throws { try StandardStream.output.write(Array((text + "\n").utf8)) }

  /// Progress, warnings and errors go to standard error.
  static func note(_ text: String) { StandardStream.error.write(line: text) }

  /// Saves a file; `-` is standard output.
  static func save(_ bytes: [UInt8], to path: String) throws {
    if path == "-" { return try StandardStream.output.write(bytes) }
    try FileDescriptor(opening: path, flags: O_WRONLY | O_CREAT | O_TRUNC).writeAll(bytes, name: path)
  }

  /// Fails as `save` would, but leaves an existing file as it is.
  static func checkWritable(_ path: String) throws {
    guard path != "-" else { return }
    let target = access(path, F_OK) == 0 ? path : path.folder + "."
    try systemCall("write \(path)") { access(target, W_OK) }
  }

  /// Reads a JSON file; `-` is standard input.
  static func readJSON(_ path: String) throws -> JSONFile {
    guard path == "-" else { return try JSONFile(path: path) }
    var bytes: [UInt8] = []
    try read(path) { bytes += $0 }
    return try JSONFile(SourceText(name: "standard input", bytes: bytes))
  }

  /// Reads a file of any length in pieces; `-` is standard input.
  static func read(_ path: String, into take: (UnsafeRawBufferPointer) -> Void) throws {
    let file = path == "-" ? nil : try FileDescriptor(opening: path)
    defer { withExtendedLifetime(file) {} }
    var chunk = [UInt8](repeating: 0, count: chunkBytes)
    while true {
      let count = try systemCall("read \(path)") { Glibc.read(file?.raw ?? STDIN_FILENO, &chunk, chunkBytes) }
      guard count > 0 else { return }
      chunk[..<count].withUnsafeBytes(take)
    }
  }

  static var size: (columns: Int, rows: Int) {
    var window = winsize()
    guard ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &window) == 0, window.ws_col > 0 else { return defaultSize }
    return (Int(window.ws_col), Int(window.ws_row))
  }
}

/// Ctrl-C and `kill`, for commands that have something to finish first.
enum Interruption {
  private static let flag: Atomic<Bool> = Atomic(false)

  /// A signal that arrives just before a wait does not end it, so waits are no longer than this.
  static let longestWait: Double = 0.25

  static var isRequested: Bool { flag.load(ordering: .relaxed) }

  /// A second signal ends the process as usual.
  static func catchSignals() {
    flag.store(false, ordering: .relaxed)
    for number in [SIGINT, SIGTERM] {
      signal(number) { number in
        Interruption.flag.store(true, ordering: .relaxed)
        signal(number, SIG_DFL)
      }
    }
  }
}
