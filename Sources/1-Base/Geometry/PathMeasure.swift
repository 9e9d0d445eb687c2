/// Finds places along a path without allocating. A jump between subpaths takes no length and no time.
public struct PathMeasure: Sendable {
  /// The tangent has length 1.
  public typealias Place = (point: Point, tangent: Point)

  private let pieces: [PathPiece]
  /// The length up to the end of each piece.
  private let ends: [Double]
  /// Where a path that draws nothing stays.
  private let origin: Point

  public init(_ path: Path) {
    let origin: Point = if case .move(let point) = path.segments.first { point } else { .zero }
    self.init(pieces: path.subpaths.flatMap(\.drawn), origin: origin)
  }

  init(pieces: [PathPiece], origin: Point = .zero) {
    var travelled = 0.0
    ends = pieces.map {
      travelled += $0.length()
      return travelled
    }
    self.pieces = pieces
    self.origin = origin
  }

  public var length: Double { ends.last ?? 0 }
  /// Lines and curves, and each `close` that has a gap to span.
  public var segmentCount: Int { pieces.count }

  /// Travels at constant speed. The fraction is clamped to 0…1.
  public func place(atLengthFraction fraction: Double) -> Place {
    pieces.isEmpty ? (origin, Point(1, 0)) : place(at: locate(fraction))
  }

  /// Gives each segment equal time. The fraction is clamped to 0…1.
  public func place(atSegmentFraction fraction: Double) -> Place {
    guard !pieces.isEmpty else { return (origin, Point(1, 0)) }
    let position = fraction.clamped(0, 1) * Double(pieces.count)
    let index = min(Int(position), pieces.count - 1)
    return place(at: (index, position - Double(index)))
  }

  /// The fractions of the length at which pieces end.
  var joints: [Double] { length > 0 ? ends.map { $0 / length } : [1] }

  /// What lies between two fractions of the length. The path must have a piece.
  func pieces(from start: Double, to end: Double) -> [PathPiece] {
    let (first, last) = (locate(start), locate(end))
    guard first.index <= last.index else { return [] }
    return (first.index...last.index).compactMap { index in
      let (low, high) = (index == first.index ? first.t : 0, index == last.index ? last.t : 1)
      return low < high ? pieces[index].part(from: low, to: high) : nil
    }
  }

  /// As `pieces(from:to:)`, for two fractions that have no joint between them.
  func piece(from start: Double, to end: Double) -> PathPiece {
    let index = locate((start + end) / 2).index
    return pieces[index].part(from: parameter(at: start, in: index), to: parameter(at: end, in: index))
  }

  private func place(at location: (index: Int, t: Double)) -> Place {
    (pieces[location.index].point(at: location.t), pieces[location.index].tangent(at: location.t))
  }

  private func locate(_ fraction: Double) -> (index: Int, t: Double) {
    let distance = fraction.clamped(0, 1) * length
    var (low, high) = (0, pieces.count - 1)
    while low < high {
      let middle = (low + high) / 2
      if ends[middle] < distance || ends[middle] == 0 { low = middle + 1 } else { high = middle }
    }
    return (low, parameter(at: fraction, in: low))
  }

  private func parameter(at fraction: Double, in index: Int) -> Double {
    let before = index > 0 ? ends[index - 1] : 0
    return pieces[index].parameter(atShare: ((fraction * length - before) / (ends[index] - before)).clamped(0, 1))
  }
}
