import Glibc
import Platform

/// File descriptors that are held back, so that fonts can be opened even when clients have taken all the others.
final class SpareDescriptors: Sendable {
  /// The font libraries close a file once they have mapped it, but fontconfig keeps nested folders open.
  private static let count: Int = 6

  private let held: Lock<[FileDescriptor]> = Lock(openAsManyAsPossible())

  /// Whether too few descriptors are free for the font libraries to be sure of opening a file.
  static var areShort: Bool { openAsManyAsPossible().count < count }

  /// Runs `body`, with the spare descriptors closed if there are too few others.
  func freeIfNeeded<Result>(during body: () -> Result) -> Result {
    guard Self.areShort else {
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
