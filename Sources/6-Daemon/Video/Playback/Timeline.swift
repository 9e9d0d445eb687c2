/// Where a decoder begins.
struct Place {
  /// In the playlist.
  let index: Int
  /// The play time of the clip's first frame, and its position in the playlist.
  let origin: Double
  var position: Double = 0
  /// A time in the clip.
  var start: Double = 0
}

/// Lays the clips of a playlist out in play time. How long a clip really plays is known once its last frame is.
struct Timeline {
  /// In seconds. Sound is coded in blocks, and often outlasts the last frame by less than this. That is cut off.
  private static let longestOverhang: Double = 0.1
  /// In seconds. It keeps a loop from taking no time.
  private static let shortestClip: Double = 0.01

  let playlist: Playlist
  private var lengths: [Double?]

  init(_ playlist: Playlist) {
    self.playlist = playlist
    lengths = playlist.clips.map { _ in nil }
  }

  /// Nil at the end of the list.
  func index(after index: Int) -> Int? { index + 1 < lengths.count ? index + 1 : nil }

  func place(ofClip index: Int, origin: Double) -> Place {
    Place(index: index, origin: origin, position: playlist.position(ofClip: index))
  }

  /// For a seek, after which the play time is the position.
  func place(at position: Double) -> Place {
    let (index, time) = playlist.locate(position)
    return Place(index: index, origin: position - time, position: position - time, start: time)
  }

  /// Returns how long the clip plays.
  mutating func measure(clip index: Int, lastFrameEnd: Double) -> Double {
    let declared = playlist.clips[index].duration ?? 0
    let length = max(declared - lastFrameEnd > Self.longestOverhang ? declared : lastFrameEnd, Self.shortestClip)
    lengths[index] = length
    return length
  }

  /// Goes as near to the play time `target` as the known lengths allow.
  func skip(from place: Place, to target: Double, loops: Bool, onListEnd: (_ time: Double, _ count: Int) -> Void)
    -> Place
  {
    var index = place.index
    var origin = place.origin
    while let length = lengths[index], origin + length <= target, loops || self.index(after: index) != nil {
      origin += length
      index = self.index(after: index) ?? 0
      guard index == 0 else { continue }
      onListEnd(origin, 1)
      let cycle = lengths.reduce(0) { $0 + ($1 ?? .infinity) }
      guard case let cycles = ((target - origin) / cycle).rounded(.down), cycles >= 1 else { continue }
      origin += cycles * cycle
      onListEnd(origin, Int(cycles))
    }
    var reached = self.place(ofClip: index, origin: origin)
    reached.start = max(target - origin, 0)
    return reached
  }
}
