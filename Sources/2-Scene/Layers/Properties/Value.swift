import Geometry
import Memory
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
  /// What a Lottie or a video layer plays. It is never empty.
  case sources([ImageSlot])
  case runs([TextRun])
  case features([FontFeature])
  case layout(TypesetText)
  case outline(SharedPath)
  /// Colours, or numbers in lane 0.
  case list([SIMD4<Double>])
  /// It is never empty.
  case filter([FilterFunction])
  case cells([LayerValues])
  case gestures([GestureRule])
  /// The value of `pressed` or of `focused`.
  case pressed([Assignment])
  /// The parts of `fillGradient` or `strokeGradient`.
  case gradient([Assignment])
  indirect case key(KeyInput)
  indirect case draggable(Draggable, source: JSON)
  case variables(Variables)
  /// The value of one variable.
  case data(JSON)
  case template(Template)
  case items(ItemList)
  case bindings(Bindings)
  case schedule(Schedule)
  /// It occurs only in the assignments of ops. The model fills the variables in before it stores a value.
  case deferred(DeferredValue)
  /// What an interrupted cross-fade showed. It occurs only as the `from` of the blend that took over.
  indirect case blend(Blend)

  @inlinable public var vector: SIMD4<Double> { if case .vector(let vector) = self { vector } else { .zero } }
  @inlinable public var name: String? { if case .name(let name) = self { name } else { nil } }
  @inlinable public var image: ImageSlot? { if case .image(let slot) = self { slot } else { nil } }
  public var sources: [ImageSlot] { if case .sources(let slots) = self { slots } else { [] } }
  @inlinable public var layout: TypesetText? { if case .layout(let text) = self { text } else { nil } }
  @inlinable public var outline: SharedPath? { if case .outline(let outline) = self { outline } else { nil } }
  @inlinable public var list: [SIMD4<Double>] { if case .list(let list) = self { list } else { [] } }
  @inlinable public var filter: [FilterFunction] { if case .filter(let functions) = self { functions } else { [] } }
  public var data: JSON? { if case .data(let json) = self { json } else { nil } }
  public var isDeferred: Bool { if case .deferred = self { true } else { false } }
  @inlinable public var transform: TransformValue {
    if case .transform(let transform) = self { transform } else { TransformValue() }
  }
}

public struct Assignment: Equatable, Sendable {
  public let path: PropertyPath
  public let value: Value

  public init(path: PropertyPath, value: Value) {
    self.path = path
    self.value = value
  }
}

/// A path, shared so that a frame can tell by identity that it has not changed.
public final class SharedPath: Equatable, Sendable {
  public let path: Path
  public let bounds: Rect
  /// As the client wrote it.
  private let source: String?
  private let memory: Reservation?

  public init(_ path: Path, source: String? = nil, memory: Reservation? = nil) {
    self.memory = memory
    self.path = path
    self.source = source
    bounds = path.bounds
  }

  public var svg: String { source ?? path.svg }

  public static func == (a: SharedPath, b: SharedPath) -> Bool { a === b || a.path == b.path }
}

extension Color {
  @inlinable public init(_ vector: SIMD4<Double>) { self.init(vector.x, vector.y, vector.z, vector.w) }
}

extension SIMD4 where Scalar == Double {
  @inlinable public init(_ color: Color) { self.init(color.red, color.green, color.blue, color.alpha) }
  @inlinable public init(_ rect: Rect) { self.init(rect.minX, rect.minY, rect.width, rect.height) }
  @inlinable public init(_ point: Point) { self.init(point.x, point.y, 0, 0) }
}
