import Geometry

/// A few disjoint rectangles that cover all that was added. Each costs a pass, so close ones are merged.
struct Region {
  private static let mostRects = 4
  /// Merging is worth this many pixels drawn for nothing.
  private static let passCost = 4096

  private(set) var rects: [PixelRect] = []

  init() { rects.reserveCapacity(Self.mostRects + 1) }

  var isEmpty: Bool { rects.isEmpty }
  var area: Int { rects.reduce(0) { $0 + $1.area } }

  func contains(_ rect: PixelRect) -> Bool { rects.contains { $0.contains(rect) } }
  func intersects(_ rect: PixelRect) -> Bool { rects.contains { $0.intersects(rect) } }

  mutating func removeAll() { rects.removeAll(keepingCapacity: true) }
  mutating func add(_ other: Region) { for rect in other.rects { add(rect) } }

  mutating func add(_ rect: PixelRect) {
    guard !rect.isEmpty, !contains(rect) else { return }
    rects.append(rect)
    while let (first, second) = pairToMerge() {
      rects[first] = rects[first].union(rects[second])
      rects.remove(at: second)
    }
  }

  private func pairToMerge() -> (Int, Int)? {
    var best: (pair: (Int, Int), waste: Int)?
    for second in rects.indices {
      for first in 0..<second {
        let (a, b) = (rects[first], rects[second])
        let waste = a.intersects(b) ? 0 : a.union(b).area - a.area - b.area
        if waste < best?.waste ?? .max { best = ((first, second), waste) }
      }
    }
    return best.flatMap { $0.waste <= Self.passCost || rects.count > Self.mostRects ? $0.pair : nil }
  }
}
