import Glibc
import Platform

/// File descriptors that are held back, so that fonts can be opened even when clients have taken all the others.
final class SpareDescriptors: Sendable {
  /// The font libraries close a file once they have mapped it, but fontconfig keeps nested folders open.
  private static let count: Int = 6

  /// In seconds. Counting takes a dozen system calls, which is too much for each label of a scene.
  private static let countInterval: Double = 0.002

  private let nextCount: Lock<Double> = Lock(0)
  private let held: Lock<[FileDescriptor]> = Lock(openAsManyAsPossible())

  /// Whether too few descriptors are free for the font libraries to be sure of opening a file.
  static var areShort: Bool { openAsManyAsPossible().count < count }

  /// Runs `body`, with the spare descriptors closed if there are too few others.
  func freeIfNeeded<Result>(during body: () -> Result) -> Result {
    let now = monotonicTime()
    guard nextCount.withLock({ $0 <= now }) else { return body() }
    guard Self.areShort else {
      nextCount.withLock { $0 = now + Self.countInterval }
      held.withLock { held in
        if held.count < Self.count { held = Self.openAsManyAsPossible() }
      }
      return body()
    }
    return held.withLock { held in
      held = []
      defer { held = Self.openAsManyAsPossible() }
      return body()
    }
  }

  private static func openAsManyAsPossible() -> [FileDescriptor] {
    (0..<count).compactMap { _ in try? FileDescriptor(opening: "/") }
  }
}
