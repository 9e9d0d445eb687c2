import Geometry
import Layers
import Layout

/// How layout treats a layer.
enum LayoutRole {
  /// Layout leaves it alone.
  case none
  /// Its parent has no layout. It keeps its top left, and layout gives it the sides that its frame leaves at 0.
  case free
  /// Its parent places it among its siblings.
  case flow
  /// Its `inset` places it.
  case pinned
  /// It would be in the flow if it were not hidden.
  case hidden
  /// It would be in the flow or pinned, but a finger or the simulation moves it.
  case loose

  /// Whether its parent's layout or its `inset` has the say over its place, and not its frame or `autoresizingMask`.
  var isPlacedByLayout: Bool { self != .none && self != .free }
}

/// What layout keeps for one layer. It is part of the layer's state, so an edit takes it back with the rest.
struct LayoutState {
  /// What layout has made of the specified frame.
  struct Placement: Equatable {
    /// Nil leaves the layer where it is specified to be.
    var origin: Point?
    var size: Size
    /// Only for a scroll layer with a layout.
    var contentSize: Size?
  }

  var role: LayoutRole = .none
  /// Its own direction or the inherited one. Nil if neither it nor an ancestor has one.
  var isRightToLeft: Bool?
  /// Whether a finger has taken it out of its place.
  var isDragged: Bool = false
  /// Whether it has left the flow, and keeps the size that it had there.
  var keepsSize: Bool = false
  var box: Box?
  var placement: Placement?
  var naturalText: NaturalText?
  /// As in `Style`.
  var absentRoomBefore: Double = 0
  var absentRoomAtEnd: Double = 0
  /// The transaction that made the layer, and where in its changes the layer is inserted.
  var insertion: (transaction: Int, index: Int) = (0, 0)

  /// Gives `values` the geometry that follows from `specified` and the placement.
  func place(_ values: inout LayerValues, specified: LayerValues, isRoot: Bool) {
    guard let placement else { return }
    if let content = placement.contentSize {
      let given = specified.vectors[Property.contentSize.slot]
      values.vectors[Property.contentSize.slot] = given.replacing(with: SIMD4(content), where: given .== 0)
    }
    guard !isRoot else { return }
    let given = specified.plainFrame
    var size = SIMD4(placement.size).lowHalf
    if role == .free { size.replace(with: given.highHalf, where: given.highHalf .> 0) }
    let origin =
      placement.origin.map { SIMD4($0).lowHalf } ?? (role == .free && size != given.highHalf ? given.lowHalf : nil)
    let anchor = specified.vectors[Property.anchorPoint.slot].lowHalf
    values.vectors[Property.bounds.slot].highHalf = size
    values.vectors[Property.position.slot].lowHalf =
      origin.map { $0 + size * anchor } ?? specified.vectors[Property.position.slot].lowHalf
  }
}

extension ModelLayer {
  var hasLayout: Bool { state.specified.flow != .none }

  /// The role that the layer has in its place with these values.
  func layoutRole(with values: LayerValues) -> LayoutRole {
    guard let parent else { return values.flow == .none ? .none : .free }
    let isPinned = values.hasObjects && values[object: .inset] != .none
    guard isPinned || (parent.hasLayout && parent.mask !== self) else {
      return values.flow == .none && values.length(.width).isAuto && values.length(.height).isAuto ? .none : .free
    }
    if state.layout.isDragged || id.flatMap({ parent.state.itemCounts[$0] }) != nil { return .loose }
    return isPinned ? .pinned : values.flag(.hidden) || state.isOffSchedule ? .hidden : .flow
  }

  /// The direction that the layer has in its place with these values.
  func isRightToLeft(with values: LayerValues) -> Bool? { values.isRightToLeft ?? parent?.state.layout.isRightToLeft }
}

extension PropertyPath {
  /// Whether a change can alter what layout makes of a layer in that role.
  func affectsLayout(in role: LayoutRole) -> Bool {
    guard cell.isEmpty else { return false }
    if property.row.effect == .layout { return true }
    guard role != .none else { return false }
    return switch property {
    case .position: role != .free
    case .hidden, .schedule, .draggable, .source, .contents, .contentsRect, .contentsCenter, .contentsScale,
      .verticalAlignment:
      true
    default: setsGeometry || property.row.effect == .typesetting
    }
  }
}

extension SIMD4<Double> {
  init(_ size: Size) { self.init(size.width, size.height, 0, 0) }
}
