import Geometry

/// The parts of a picture that have changed. When they become many, they are joined into one.
struct Damage {
  private static let mostRects: Int = 8

  static let everything: Damage = Damage(rects: [.everything])

  private(set) var rects: [Rect] = []

  mutating func add(_ rect: Rect) {
    guard !rect.isEmpty, !rects.contains(where: { $0.contains(rect) }) else { return }
    rects.removeAll(where: rect.contains)
    rects.append(rect)
    if rects.count > Self.mostRects { rects = [rects.reduce(.null) { $0.union($1) }] }
  }

  mutating func add(_ other: Damage) { for rect in other.rects { add(rect) } }

  func pixels(within bounds: PixelRect) -> [PixelRect] {
    rects.map { PixelRect(covering: $0).intersection(bounds) }.filter { !$0.isEmpty }
  }
}
