import Geometry
import Memory
import Motion
import Wire

/// What a Lottie layer plays: a tree of layers with keyframes, all on one timeline.
public final class Composition: PreparedContent {
  /// The keyframes of one key path. Two at the same time make a jump.
  public struct Track: Sendable {
    public let path: PropertyPath
    public let values: [Value]
    /// In fractions of the composition's duration.
    public let times: [Double]
    /// One for each pair of neighbouring keyframes.
    public let curves: [TimingFunction]

    public init(path: PropertyPath, values: [Value], times: [Double], curves: [TimingFunction]) {
      self.path = path
      self.values = values
      self.times = times
      self.curves = curves
    }
  }

  public struct Layer: Sendable {
    public var name: String?
    public var values: LayerValues
    public var tracks: [Track] = []
    public var sublayers: [Layer] = []
    /// It has one entry or none.
    public var mask: [Layer] = []

    public init(_ values: LayerValues) { self.values = values }

    public func forEachInSubtree(_ visit: (Layer) -> Void) {
      visit(self)
      for child in sublayers + mask { child.forEachInSubtree(visit) }
    }
  }

  /// A stretch of frames. It plays backward if `to` is less than `from`.
  public struct Segment: Equatable, Sendable {
    public let from: Double
    public let to: Double

    public init(from: Double, to: Double) {
      self.from = from
      self.to = to
    }
  }

  public let size: Size
  public let frameRate: Double
  /// It has at least one frame.
  public let frames: Segment
  public let markers: [String: Segment]
  /// Its bounds are those of the composition.
  public let root: Layer
  public let warnings: [String]
  public let layerCount: Int
  /// What each layer that plays it takes. See `Footprint`.
  public let playingBytes: Int
  /// The frames in which anything changes, in order. A jump is a range of one moment.
  public let changes: [ClosedRange<Double>]
  private let memory: Reservation

  public init(
    size: Size, frameRate: Double, frames: Segment, markers: [String: Segment], root: Layer, warnings: [String],
    memory: Reservation
  ) {
    self.size = size
    self.frameRate = frameRate
    self.frames = frames
    self.markers = markers
    self.root = root
    self.warnings = warnings
    self.memory = memory
    var count = 0
    var bytes = 0
    var busy: Set<ClosedRange<Double>> = []
    root.forEachInSubtree { layer in
      count += 1
      bytes += Footprint.layer + layer.values.footprint + (layer.values.type == .layer ? 0 : Footprint.rasterSource)
      for track in layer.tracks {
        bytes += Footprint.playback + track.values.count * Footprint.keyframe(of: track.path)
        for index in track.curves.indices where track.values[index] != track.values[index + 1] {
          busy.insert(frames.frame(at: track.times[index])...frames.frame(at: track.times[index + 1]))
        }
      }
    }
    layerCount = count
    playingBytes = bytes
    changes = Self.merged(busy)
  }

  public var duration: Double { (frames.to - frames.from) / frameRate }

  /// The frames that a value of `segment` stands for, cut to those that there are. Nil for an unknown marker.
  public func segment(for value: Value) -> Segment? {
    let given = value.list.count == 2 ? Segment(from: value.list[0].x, to: value.list[1].x) : frames
    return (value.name.map { markers[$0] } ?? given).map {
      Segment(from: $0.from.clamped(frames.from, frames.to), to: $0.to.clamped(frames.from, frames.to))
    }
  }

  private static func merged(_ ranges: Set<ClosedRange<Double>>) -> [ClosedRange<Double>] {
    ranges.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, range in
      guard let last = merged.last, range.lowerBound <= last.upperBound else { return merged.append(range) }
      merged[merged.count - 1] = last.lowerBound...max(last.upperBound, range.upperBound)
    }
  }
}

extension Composition.Segment {
  public func frame(at fraction: Double) -> Double { from + (to - from) * fraction }
}

extension LayerValues {
  /// What a Lottie layer plays, as the model has it.
  public var composition: Composition? { self[object: .source].sources.first?.latest as? Composition }

  /// Throws if `segment` names a marker that the source does not have.
  public func checkSegment() throws {
    guard let name = self[object: .segment].name, let composition, composition.markers[name] == nil else { return }
    throw RequestError.unknown("marker", name, among: composition.markers.keys.sorted(), reason: .invalidValue)
      .within(.key(Property.segment.key))
  }
}
