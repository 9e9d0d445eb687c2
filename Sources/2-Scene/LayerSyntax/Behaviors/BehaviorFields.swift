import Geometry
import Layers
import Wire

extension Behavior {
  static let signed: ClosedRange<Double> = -reach...reach
  static let unsigned: ClosedRange<Double> = 0...reach
}

extension Fields {
  /// `items`, with repeats dropped.
  func itemIDs() throws -> [String] {
    var seen: Set<String> = []
    return try required("items") { try $0.asList { try $0.asString() } }.filter { seen.insert($0).inserted }
  }

  func vector(_ key: String) throws -> Point? { try optional(key) { try $0.asVector() } }
  func flag(_ key: String) throws -> Bool? { try optional(key) { try $0.asBool() } }

  func number(_ key: String, in range: ClosedRange<Double>) throws -> Double? {
    try optional(key) { try $0.asNumber(in: range) }
  }
}

extension JSON {
  /// A point within the solver's reach.
  func asVector() throws -> Point {
    let point = try asPoint()
    _ = try asList { try $0.asNumber(in: Behavior.signed) }
    return point
  }

  /// `[minimum, maximum]`, each read by `read`.
  func asRange(_ read: (JSON) throws -> Double) throws -> ClosedRange<Double> {
    guard array?.count == 2 else { throw mismatch("[minimum, maximum]") }
    let ends = try asList(read)
    guard ends[0] <= ends[1] else {
      let message = "the minimum \(ends[0].shortText) is above the maximum \(ends[1].shortText); swap them"
      throw RequestError(.invalidValue, message)
    }
    return ends[0]...ends[1]
  }

  /// A path as runs of straight lines within the solver's reach. A closed run ends on its first point.
  func asOutlines() throws -> [[Point]] {
    let path = try asPath()
    try Outline.checkSize(path.segments.count)
    let outlines = path.flattened(tolerance: Outline.flatteningTolerance).map {
      $0.isClosed ? $0.points + $0.points.prefix(1) : $0.points
    }
    for point in outlines.joined() {
      _ = try (point.x.checked(in: Behavior.signed), point.y.checked(in: Behavior.signed))
    }
    try Outline.checkSize(outlines.joined().count)
    return outlines
  }
}
