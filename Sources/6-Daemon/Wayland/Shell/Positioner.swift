import CWayland
import Geometry

/// An `xdg_positioner`.
final class Positioner: Resource {
  /// Where each value of the protocol's anchors and gravities lies on both axes: at the start, the middle or the end.
  private static let sides: [Point] = [
    Point(0.5, 0.5), Point(0.5, 0), Point(0.5, 1), Point(0, 0.5), Point(1, 0.5), Point(0, 0), Point(0, 1), Point(1, 0),
    Point(1, 1),
  ]

  private var rules: PlacementRules = PlacementRules()
  private var hasAnchorRect: Bool = false

  @discardableResult init(_ id: NewID) { super.init(lamina_xdg_positioner(), id) }

  override func handle(_ request: Request) throws {
    switch request.name {
    case "set_size":
      guard !request.size(0).isEmpty else {
        throw ProtocolError(XDG_POSITIONER_ERROR_INVALID_INPUT, "the size is empty")
      }
      rules.x.length = request.size(0).width
      rules.y.length = request.size(0).height
    case "set_anchor_rect":
      let rect = request.rect(0)
      guard rect.width >= 0, rect.height >= 0 else {
        throw ProtocolError(XDG_POSITIONER_ERROR_INVALID_INPUT, "the anchor has a negative size")
      }
      rules.x.anchorRange = rect.minX...rect.maxX
      rules.y.anchorRange = rect.minY...rect.maxY
      hasAnchorRect = true
    case "set_anchor": (rules.x.anchor, rules.y.anchor) = try Self.sides(of: request)
    case "set_gravity": (rules.x.gravity, rules.y.gravity) = try Self.sides(of: request)
    case "set_offset": (rules.x.offset, rules.y.offset) = (request.point(0).x, request.point(0).y)
    case "set_constraint_adjustment":
      func has(_ bit: xdg_positioner_constraint_adjustment) -> Bool { request.uint(0) & bit.rawValue != 0 }
      rules.x.flips = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_X)
      rules.y.flips = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_Y)
      rules.x.slides = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X)
      rules.y.slides = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y)
      rules.x.resizes = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_X)
      rules.y.resizes = has(XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_Y)
    case "set_reactive": rules.isReactive = true
    default: break
    }
  }

  func completeRules(reportingTo base: Resource) throws -> PlacementRules {
    guard hasAnchorRect, rules.x.length > 0 else {
      throw ProtocolError(XDG_WM_BASE_ERROR_INVALID_POSITIONER, "the positioner needs a size and an anchor", on: base)
    }
    return rules
  }

  private static func sides(of request: Request) throws -> (x: Double, y: Double) {
    let index = Int(request.uint(0))
    guard index < sides.count else { throw ProtocolError(XDG_POSITIONER_ERROR_INVALID_INPUT, "\(index) is no side") }
    return (sides[index].x, sides[index].y)
  }
}

/// Where a popup goes, in the geometry of its parent. The two axes are independent.
struct PlacementRules {
  struct Axis {
    var length: Double = 0
    var anchorRange: ClosedRange<Double> = 0...0
    /// The share of `anchorRange` at which the anchor lies.
    var anchor: Double = 0.5
    /// The share of the popup that lies after the anchor.
    var gravity: Double = 0.5
    var offset: Double = 0
    var flips: Bool = false
    var slides: Bool = false
    var resizes: Bool = false

    func place(from lowest: Double, to highest: Double) -> (start: Double, end: Double) {
      func fits(_ start: Double) -> Bool { start >= lowest && start + length <= highest }
      var start = start(anchor: anchor, gravity: gravity, offset: offset)
      let flipped = self.start(anchor: 1 - anchor, gravity: 1 - gravity, offset: -offset)
      if flips, !fits(start), fits(flipped) { start = flipped }
      if slides { start = max(min(start, highest - length), lowest) }
      let cut = (start: max(start, lowest), end: min(start + length, highest))
      return resizes && cut.start < cut.end ? cut : (start, start + length)
    }

    private func start(anchor: Double, gravity: Double, offset: Double) -> Double {
      let point = anchorRange.lowerBound.mixed(with: anchorRange.upperBound, by: anchor)
      return point.rounded(.down) - (length * (1 - gravity)).rounded(.down) + offset
    }
  }

  var x: Axis = Axis()
  var y: Axis = Axis()
  var isReactive: Bool = false

  func place(within room: Rect) -> Rect {
    let room = room.isEmpty ? .everything : room
    let across = x.place(from: room.minX, to: room.maxX)
    let down = y.place(from: room.minY, to: room.maxY)
    return Rect(minX: across.start, minY: down.start, maxX: across.end, maxY: down.end)
  }
}
