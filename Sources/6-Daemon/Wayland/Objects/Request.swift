import CWayland
import Geometry
import Platform

/// One request, with its arguments by their places in the protocol's XML. libwayland has checked their types.
struct Request {
  /// Coordinates are kept within this, so that their sums and products cannot overflow.
  private static let farthest: Int = 1 << 20

  let name: String
  let arguments: UnsafeMutablePointer<wl_argument>?
  let target: Resource

  func int(_ index: Int) -> Int { Int(self[index].i) }
  func uint(_ index: Int) -> UInt32 { self[index].u }
  func fixed(_ index: Int) -> Double { wl_fixed_to_double(self[index].f) }
  func string(_ index: Int) -> String { self[index].s.map { String(cString: $0) } ?? "" }
  func newID(_ index: Int) -> NewID { NewID(client: target.client, number: self[index].n, version: target.version) }

  /// Take it before anything can throw, or it is never closed.
  func descriptor(_ index: Int) -> FileDescriptor { FileDescriptor(owning: self[index].h) }

  func optional<Object: Resource>(_ index: Int) -> Object? { Resource.of(self[index].o) as? Object }

  func object<Object: Resource>(_ index: Int) throws -> Object {
    guard let object: Object = optional(index) else {
      throw ProtocolError(WL_DISPLAY_ERROR_INVALID_OBJECT, "argument \(index) of \(name) is no usable object")
    }
    return object
  }

  /// From two arguments.
  func point(_ index: Int) -> Point { Point(Self.bounded(int(index)), Self.bounded(int(index + 1))) }
  func size(_ index: Int) -> Size { Size(Self.bounded(int(index)), Self.bounded(int(index + 1))) }

  /// From four arguments.
  func rect(_ index: Int) -> Rect {
    let (x, y) = (int(index), int(index + 1))
    return Rect(
      minX: Self.bounded(x), minY: Self.bounded(y), maxX: Self.bounded(x + int(index + 2)),
      maxY: Self.bounded(y + int(index + 3)))
  }

  private subscript(index: Int) -> wl_argument { arguments?[index] ?? wl_argument() }

  private static func bounded(_ value: Int) -> Double { Double(min(max(value, -farthest), farthest)) }
}

// Numbers for events.
extension Double {
  private static let largestFixed: Double = 0x1p22

  var fixed: wl_fixed_t { wl_fixed_from_double(clamped(-Self.largestFixed, Self.largestFixed)) }
  var int32: Int32 { Int32(clamping: Int(nearest: self)) }
}

/// The timestamp of input events and frame callbacks, which wraps around.
func eventTime() -> UInt32 {
  let millisecondsPerSecond: Double = 1000
  return UInt32(truncatingIfNeeded: Int(monotonicTime() * millisecondsPerSecond))
}
