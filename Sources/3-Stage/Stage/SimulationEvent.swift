import Geometry
import Wire

/// An event that can come in every frame. It becomes JSON only off the render thread, and only if a client listens.
public enum SimulationEvent: Sendable {
  public enum ScrollState: String, Sendable { case dragging, decelerating, idle }

  case contact(began: Bool, other: String, isBoundary: Bool, point: Point)
  /// `zoom` is nil for a layer that does not zoom.
  case scroll(offset: Point, zoom: Double?, state: ScrollState)

  public var name: String { if case .contact = self { "contact" } else { "scroll" } }

  /// Whether a later event makes this one needless.
  public var isPassing: Bool { if case .scroll(_, _, let state) = self { state != .idle } else { false } }

  public var fields: JSONObject {
    func json(_ point: Point) -> JSON { JSON(numbers: [point.x, point.y]) }
    return switch self {
    case .contact(let began, let other, let isBoundary, let point):
      ["began": .bool(began), isBoundary ? "boundary" : "other": .string(other), "point": json(point)]
    case .scroll(let offset, nil, let state): ["contentOffset": json(offset), "state": .string(state.rawValue)]
    case .scroll(let offset, let zoom?, let state):
      ["contentOffset": json(offset), "zoomScale": .number(zoom), "state": .string(state.rawValue)]
    }
  }
}
