/// A part of a path, in fractions of its length. It may wrap around the end of the path to its start.
public struct StrokeRange: Hashable, Sendable {
  public let start: Double
  /// Above 1 if it wraps.
  public let end: Double

  /// `start` and `end` are clamped to the path, and then shifted by `offset`.
  public init(start: Double = 0, end: Double = 1, offset: Double = 0) {
    let first = start.clamped(0, 1)
    let last = end.clamped(first, 1)
    let turned = last - first == 1 ? 0 : (offset - offset.rounded(.down)).clamped(0, 1)
    let shift = first + turned >= 1 ? turned - 1 : turned
    self.start = first + shift
    self.end = last + shift
  }

  public var isEmpty: Bool { end <= start }
  public var isWhole: Bool { start == 0 && end == 1 }
  public var wraps: Bool { end > 1 }
}

extension Path {
  /// Writes the part `range` into the storage of `result`. Around a single closed subpath it stays in one piece.
  public func trim(to range: StrokeRange, into result: inout Path) {
    trim(from: range.start, to: range.end, into: &result)
    guard range.wraps else { return }
    var subpathCount = 0
    forEachSubpath { _ in subpathCount += 1 }
    let isJoined = subpathCount == 1 && segments.last == .close && !result.segments.isEmpty
    let seam = result.segments.count
    appendPart(from: 0, to: range.end - 1, to: &result)
    if isJoined, seam < result.segments.count { result.segments.remove(at: seam) }
  }
}
