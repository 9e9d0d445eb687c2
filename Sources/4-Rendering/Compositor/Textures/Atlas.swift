import Geometry

/// Hands out places in one square texture, on shelves of similar height.
struct Atlas {
  static let whiteBlock: PixelRect = PixelRect(width: Texture.whiteCornerSide, height: Texture.whiteCornerSide)
  /// The heights of shelves are multiples of this.
  private static let shelfStep = 8

  private struct Shelf {
    let top: Int
    var height: Int
    /// Sorted, and never adjacent.
    var gaps: [Range<Int>]
  }

  let side: Int
  private var shelves: [Shelf] = []
  /// By height in shelf steps, the least width that has found no place since one was last freed. It spares a full page
  /// the search.
  private var refusedWidths: [Int: Int] = [:]
  /// The places handed out, beside the white block.
  private(set) var count: Int = -1

  init(side: Int) {
    self.side = side
    _ = allocate(width: Self.whiteBlock.width, height: Self.whiteBlock.height)
  }

  private func isEmpty(_ index: Int) -> Bool { shelves[index].gaps.first?.count == side }

  mutating func allocate(width: Int, height: Int) -> PixelRect? {
    let steps = (height + Self.shelfStep - 1) / Self.shelfStep
    guard width < refusedWidths[steps] ?? .max else { return nil }
    let place = search(width: width, height: height, rounded: steps * Self.shelfStep)
    if place == nil { refusedWidths[steps] = width }
    return place
  }

  private mutating func search(width: Int, height: Int, rounded: Int) -> PixelRect? {
    func hasRoom(_ shelf: Shelf) -> Bool { shelf.gaps.contains { $0.count >= width } }
    // A place may waste up to half as much height again as it needs.
    let fittingHeights = rounded...rounded + rounded / 2
    var index = shelves.firstIndex { fittingHeights.contains($0.height) && hasRoom($0) }
    let bottom = shelves.last.map { $0.top + $0.height } ?? 0
    if index == nil, let empty = shelves.indices.first(where: { isEmpty($0) && shelves[$0].height > rounded }) {
      shelves.insert(
        Shelf(top: shelves[empty].top + rounded, height: shelves[empty].height - rounded, gaps: [0..<side]),
        at: empty + 1)
      shelves[empty].height = rounded
      index = empty
    }
    if index == nil, bottom + rounded <= side {
      index = shelves.count
      shelves.append(Shelf(top: bottom, height: rounded, gaps: [0..<side]))
    }
    guard let index, let place = shelves[index].gaps.firstIndex(where: { $0.count >= width }) else { return nil }
    let gap = shelves[index].gaps[place]
    if gap.count == width {
      shelves[index].gaps.remove(at: place)
    } else {
      shelves[index].gaps[place] = gap.dropFirst(width)
    }
    count += 1
    return PixelRect(x: gap.lowerBound, y: shelves[index].top, width: width, height: height)
  }

  mutating func free(_ rect: PixelRect) {
    guard var index = shelves.firstIndex(where: { $0.top == rect.minY }) else { return }
    count -= 1
    refusedWidths.removeAll(keepingCapacity: true)
    var freed = rect.minX..<rect.maxX
    shelves[index].gaps.removeAll { gap in
      guard gap.upperBound == freed.lowerBound || gap.lowerBound == freed.upperBound else { return false }
      freed = min(gap.lowerBound, freed.lowerBound)..<max(gap.upperBound, freed.upperBound)
      return true
    }
    let place = shelves[index].gaps.firstIndex { $0.lowerBound > freed.lowerBound } ?? shelves[index].gaps.count
    shelves[index].gaps.insert(freed, at: place)

    guard isEmpty(index) else { return }
    if index > 0, isEmpty(index - 1) { index -= 1 }
    while index + 1 < shelves.count, isEmpty(index + 1) {
      shelves[index].height += shelves.remove(at: index + 1).height
    }
    if index == shelves.count - 1 { shelves.removeLast() }
  }
}
