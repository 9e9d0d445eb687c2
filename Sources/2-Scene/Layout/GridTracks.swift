import Geometry

/// The columns or the rows of a grid, sized by section 12 of CSS Grid Layout.
struct GridTracks {
  /// What an item needs of the tracks that it spans, with its margins.
  struct Contribution {
    let tracks: Range<Int>
    /// What it cannot shrink below.
    var minimum: Double
    /// Only asked of an item that spans several tracks.
    var minContent: Double
    var maxContent: Double
  }

  private struct Track {
    let isAuto: Bool
    /// 0 unless it is flexible.
    let fraction: Double
    let isFlexible: Bool
    var size: Double
    /// The growth limit. Nil until an item has given one.
    var limit: Double?
  }

  private var tracks: [Track]
  private let gap: Double

  /// `whole` is what percentages refer to.
  init(_ lengths: [Length], gap: Double, whole: Double?) {
    self.gap = gap
    tracks = lengths.map { length in
      if case .fraction(let share) = length {
        return Track(isAuto: false, fraction: share, isFlexible: true, size: 0, limit: 0)
      }
      let fixed = length.bounded(in: whole)
      return Track(isAuto: fixed == nil, fraction: 0, isFlexible: false, size: fixed ?? 0, limit: fixed)
    }
  }

  var count: Int { tracks.count }
  /// With the gaps.
  var length: Double { length(of: tracks.indices) }

  func size(of track: Int) -> Double { tracks[track].size }
  func isFlexible(_ span: Range<Int>) -> Bool { tracks[span].contains(where: \.isFlexible) }

  /// Whether an item in these tracks has a say in their sizes, when the room is known.
  func dependOnContent(_ span: Range<Int>) -> Bool { tracks[span].contains(where: \.isAuto) && !isFlexible(span) }

  /// Gives the automatic tracks their base sizes and growth limits, from the items that span the fewest to the most.
  mutating func fit(_ contributions: [Contribution]) {
    var spanning: [Int: [Contribution]] = [:]
    for item in contributions where dependOnContent(item.tracks) {
      guard item.tracks.count == 1 else {
        spanning[item.tracks.count, default: []].append(item)
        continue
      }
      let index = item.tracks.lowerBound
      tracks[index].size = max(tracks[index].size, item.minimum)
      tracks[index].limit = max(tracks[index].limit ?? 0, item.maxContent, tracks[index].size)
    }
    for (_, items) in spanning.sorted(by: { $0.key < $1.key }) { fitSpanning(items) }
  }

  /// Grows the automatic tracks equally toward their limits, and gives the flexible ones what is left.
  mutating func grow(toFill room: Double) {
    let headroom = tracks.map { ($0.limit ?? $0.size) - $0.size }
    for (index, share) in Self.share(room - length, within: headroom).enumerated() { tracks[index].size += share }
    setFractionSize(fractionSize(toFill: room, tracks.indices))
  }

  /// Grows all tracks until the items fit unwrapped.
  mutating func growToMaxContent(of contributions: [Contribution]) {
    for index in tracks.indices { tracks[index].size = tracks[index].limit ?? tracks[index].size }
    let flexible = contributions.filter { isFlexible($0.tracks) }
    setFractionSize(flexible.reduce(0) { max($0, fractionSize(toFill: $1.maxContent, $1.tracks)) })
  }

  /// Shares what is left of `room` among the automatic tracks.
  mutating func stretch(toFill room: Double) {
    let share = max(room - length, 0) / Double(max(tracks.count(where: \.isAuto), 1))
    for index in tracks.indices where tracks[index].isAuto { tracks[index].size += share }
  }

  private func length(of span: Range<Int>) -> Double {
    tracks[span].reduce(gap * Double(max(span.count - 1, 0))) { $0 + $1.size }
  }

  /// The flexible tracks still have a size of 0.
  private func fractionSize(toFill room: Double, _ span: Range<Int>) -> Double {
    max(room - length(of: span), 0) / max(tracks[span].reduce(0) { $0 + $1.fraction }, 1)
  }

  private mutating func setFractionSize(_ size: Double) {
    for index in tracks.indices where tracks[index].isFlexible {
      tracks[index].size = min(size * tracks[index].fraction, Item.longest)
    }
  }

  private mutating func fitSpanning(_ items: [Contribution]) {
    let headroom = tracks.map { ($0.limit ?? .infinity) - $0.size }
    for (index, increase) in increases(for: items, \.minimum, from: tracks.map(\.size), within: headroom) {
      tracks[index].size += increase
      tracks[index].limit = tracks[index].limit.map { max($0, tracks[index].size) }
    }
    // A track that gets its first limit here stays free to grow in both steps.
    let freedom = tracks.map { $0.limit == nil ? Double.infinity : 0 }
    for need in [\Contribution.minContent, \.maxContent] {
      let limits = tracks.map { $0.limit ?? $0.size }
      for (index, increase) in increases(for: items, need, from: limits, within: freedom) {
        tracks[index].limit = limits[index] + increase
      }
    }
  }

  /// By how much each automatic track that the items span must grow from `sizes`, so that all items get what they need.
  private func increases(
    for items: [Contribution], _ need: KeyPath<Contribution, Double>, from sizes: [Double], within headroom: [Double]
  ) -> [Int: Double] {
    var increases: [Int: Double] = [:]
    for item in items {
      let automatic = item.tracks.filter { tracks[$0].isAuto }
      let missing = max(item[keyPath: need] - sizes[item.tracks].reduce(gap * Double(item.tracks.count - 1), +), 0)
      let shares = Self.share(missing, within: automatic.map { headroom[$0] })
      let beyondLimits = (missing - shares.reduce(0, +)) / Double(automatic.count)
      for (index, share) in zip(automatic, shares) {
        increases[index] = max(increases[index] ?? 0, share + beyondLimits)
      }
    }
    return increases
  }

  /// Shares `amount` equally, but gives no part more than its headroom.
  private static func share(_ amount: Double, within headroom: [Double]) -> [Double] {
    var shares = [Double](repeating: 0, count: headroom.count)
    var left = max(amount, 0)
    for (rank, index) in headroom.indices.sorted(by: { headroom[$0] < headroom[$1] }).enumerated() {
      shares[index] = min(left / Double(headroom.count - rank), headroom[index])
      left -= shares[index]
    }
    return shares
  }
}
