import Geometry
import Layers

/// What the model keeps for a layer that has a template.
struct ListState {
  /// What the rows were last made from.
  var template: Template?
  var items: ItemList = .empty
  /// The items that have rows, in order.
  var built: [Range<Int>] = []
  /// What `RowWindow.nearView` was when the rows were last chosen.
  var window: [Range<Int>] = []
  /// Nil if every item has a row.
  var geometry: RowGeometry?
  var view: ListView = ListView()
}

/// What part of a list is shown. In a fling the model's own offset is too old to tell, so the stage reports it.
struct ListView {
  /// The offset that was last shown, and its change per second.
  var offset: Point = .zero
  var velocity: Point = .zero
  var zoom: Double = 1
  /// Where a client has told the list to go, until it is there.
  var target: Point?
  /// The transactions that last set the offset, and that last set it without an animation.
  var lastSet: Int = 0
  var lastJump: Int = 0
  /// The sum of all shifts of the content. Reports leave it out, so that a shift does not outdate those on their way.
  var shift: Point = .zero

  mutating func show(_ offset: Point, zoom: Double) {
    self.offset = offset
    self.zoom = zoom
    velocity = .zero
    target = nil
  }

  mutating func move(by distance: Point) {
    offset = offset + distance
    target = target.map { $0 + distance }
    shift = shift + distance
  }
}

/// Lets a layer that is no list do without the size of `ListState`.
final class ListBox {
  var state: ListState = ListState()
}

/// What an edit has yet to do for lists and scroll layers, once layout has placed everything.
struct ListWork {
  /// An item in view that stays where it is on the screen, however the items before it change.
  struct Anchor {
    var index: Int
    /// Its index before the edit.
    let firstIndex: Int
    let position: Double
    /// The place in the transaction that is kept for the shift.
    let changeIndex: Int
  }

  /// A scroll layer's values before the edit, and the `animation` of the op that first changed them.
  typealias ScrollChange = (old: LayerValues, action: Action?)

  /// The lists that may need other rows.
  var stale: [LayerHandle: ModelLayer] = [:]
  /// A nil value says that the list's view is not to be kept.
  var anchors: [LayerHandle: Anchor?] = [:]
  var changedScrollLayers: [LayerHandle: ScrollChange] = [:]
  /// New scroll layers whose descriptions give no offset.
  var startsUnscrolled: Set<LayerHandle> = []
  var reveals: [(layer: ModelLayer, action: Action?)] = []
  /// The items that need rows wherever the view is, because they are to be revealed.
  var pinned: [LayerHandle: [String]] = [:]
  private var placeholder: ImageSlot?

  var hasWork: Bool { !stale.isEmpty || !changedScrollLayers.isEmpty || !reveals.isEmpty }

  func isAnchored(_ list: ModelLayer) -> Bool { anchors[list.handle]??.index != nil }

  /// Call this before the values of a scroll layer change.
  mutating func noteChange(of layer: ModelLayer, action: Action?) {
    stale[layer.handle] = layer
    if changedScrollLayers[layer.handle] == nil { changedScrollLayers[layer.handle] = (layer.state.resolved, action) }
  }

  mutating func noteNew(_ layer: ModelLayer, hasOffset: Bool) {
    stale[layer.handle] = layer
    if !hasOffset { startsUnscrolled.insert(layer.handle) }
  }

  mutating func placeholderImage(in model: SceneModel) -> ImageSlot {
    let slot = placeholder ?? model.imageSlot(named: "")
    placeholder = slot
    return slot
  }
}

extension Edit {
  func changeList(of layer: ModelLayer, _ body: (inout ListState) -> Void) {
    let box = layer.list ?? ListBox()
    undo.onRollBack { [old = layer.list, state = box.state] in
      box.state = state
      layer.list = old
    }
    layer.list = box
    body(&box.state)
  }
}

extension ModelLayer {
  var isRightToLeft: Bool { state.layout.isRightToLeft == true }
  var isRow: Bool { state.item != nil }

  /// They follow the layer's own sublayers.
  var rows: [ModelLayer] { list == nil ? [] : sublayers.filter(\.isRow) }
  var ownSublayers: [ModelLayer] { list == nil ? Array(sublayers) : Array(sublayers.prefix { !$0.isRow }) }
  var firstRow: ModelLayer? { list == nil ? nil : sublayers.first(where: \.isRow) }
}
