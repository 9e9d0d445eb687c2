import Geometry
import Typography
import Wire

/// The value of a property or of a key path.
public enum Value: Equatable, Sendable {
  case none
  /// Up to four numbers, each in the lane where its property keeps it: `position.y` is in lane 1.
  case vector(SIMD4<Double>)
  indirect case transform(TransformValue)
  case name(String)
  case image(ImageSlot)
  case runs([TextRun])
  case features([FontFeature])
  case layout(TypesetText)
  case outline(SharedPath)
  /// Colours, or numbers in lane 0.
  case list([SIMD4<Double>])
  case cells([LayerValues])
  case gestures([Gesture])
  case pressed([Assignment])
  indirect case draggable(Draggable, source: JSON)
  /// What an interrupted cross-fade showed. It occurs only as the `from` of the blend that took over.
  indirect case blend(Blend)

  public var vector: SIMD4<Double> { if case .vector(let vector) = self { vector } else { .zero } }
  public var name: String? { if case .name(let name) = self { name } else { nil } }
  public var image: ImageSlot? { if case .image(let slot) = self { slot } else { nil } }
  public var layout: TypesetText? { if case .layout(let text) = self { text } else { nil } }
  public var outline: SharedPath? { if case .outline(let outline) = self { outline } else { nil } }
  public var list: [SIMD4<Double>] { if case .list(let list) = self { list } else { [] } }
  var transform: TransformValue { if case .transform(let transform) = self { transform } else { TransformValue() } }
}

public struct Assignment: Equatable, Sendable {
  public let path: PropertyPath
  public let value: Value
}

/// A path, shared so that a frame can tell by identity that it has not changed.
public final class SharedPath: Equatable, Sendable {
  public let path: Path
  public let bounds: Rect
  /// As the client wrote it.
  private let source: String?

  public init(_ path: Path, source: String? = nil) {
    self.path = path
    self.source = source
    bounds = path.bounds
  }

  var svg: String { source ?? path.svg }

  public static func == (a: SharedPath, b: SharedPath) -> Bool { a === b || a.path == b.path }
}

/// A value that is no vector, caught between two. It is resolved only when needed, so sampling allocates nothing.
public struct Blend: Equatable, Sendable {
  public var from: Value
  public var to: Value
  public var fraction: Double

  /// The value itself; of two that cross-fade, the one that shows more.
  public var resolved: Value {
    if fraction == 0 || from == to { return from }
    if fraction == 1 { return to }
    switch (from, to) {
    case (.outline(let start), .outline(let end)):
      return .outline(SharedPath(PathMorph(from: start.path, to: end.path).path(at: fraction.clamped(-100, 100))))
    case (.list(let start), .list(let end)) where !start.isEmpty && !end.isEmpty:
      let count = max(start.count, end.count)
      return .list((0..<count).map { entry($0, of: count) })
    default: return fraction < 0.5 ? from : to
    }
  }

  /// An entry of two mixed lists, each stretched to `count` entries. An empty list counts as the other one.
  public func entry(_ index: Int, of count: Int) -> SIMD4<Double> {
    func stretched(_ list: [SIMD4<Double>]) -> SIMD4<Double> {
      guard list.count != count else { return list[index] }
      let place = Double(index * (list.count - 1)) / Double(max(count - 1, 1))
      let lower = Int(floorOf: place)
      return list[lower] + (list[min(lower + 1, list.count - 1)] - list[lower]) * (place - Double(lower))
    }
    let (start, end) = (from.list, to.list)
    guard !start.isEmpty, !end.isEmpty else { return stretched(start.isEmpty ? end : start) }
    let (a, b) = (stretched(start), stretched(end))
    // Plain numbers have no alpha at either end, and must not be taken for transparent colours.
    return a.w == 0 && b.w == 0 ? a + (b - a) * fraction : SIMD4(Color(a).mixed(with: Color(b), by: fraction))
  }
}

extension Color {
  @inlinable public init(_ vector: SIMD4<Double>) { self.init(vector.x, vector.y, vector.z, vector.w) }
}

extension SIMD4 where Scalar == Double {
  @inlinable public init(_ color: Color) { self.init(color.red, color.green, color.blue, color.alpha) }
  @inlinable public init(_ rect: Rect) { self.init(rect.minX, rect.minY, rect.width, rect.height) }
  @inlinable public init(_ point: Point) { self.init(point.x, point.y, 0, 0) }
}
