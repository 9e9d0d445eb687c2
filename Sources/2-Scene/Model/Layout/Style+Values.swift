import Geometry
import Layers
import Layout

extension Style {
  /// The style of a layer that shows `content`.
  init(of layer: ModelLayer, content: Content?) {
    self.init()
    let values = layer.state.specified
    flow = values.flow
    padding = values.insets(.padding)
    if flow != .none { readContainer(values, layer.state.layout) }
    readItem(values)
    absentRoomBefore = layer.state.layout.absentRoomBefore
    let given = layer.parent == nil ? layer.state.resolved.bounds.size : values.bounds.size
    let keepsFrame = layer.state.layout.role == .free
    if given.width > 0, width.isAuto || keepsFrame { width = .points(given.width) }
    if given.height > 0, height.isAuto || keepsFrame { height = .points(given.height) }
    if given.width > 0, keepsFrame { (minWidth, maxWidth) = (.auto, .auto) }
    if given.height > 0, keepsFrame { (minHeight, maxHeight) = (.auto, .auto) }
    guard case .image(let size) = content else { return }
    // An image fills its bounds. It keeps its shape, unless it is a nine-patch.
    padding = .zero
    let isNinePatch = values.rect(.contentsCenter) != .unit
    if aspectRatio == nil, !size.isEmpty, !isNinePatch { aspectRatio = size.width / size.height }
  }

  private mutating func readContainer(_ values: LayerValues, _ state: LayoutState) {
    gap = values.point(.gap)
    wraps = values.flag(.flexWrap)
    if values.mayDiffer(.justifyContent) { justification = values.choice(.justifyContent) }
    if values.mayDiffer(.alignItems) { alignItems = values.choice(.alignItems) }
    if flow == .grid { columns = values.columns }
    isRightToLeft = state.isRightToLeft == true
    scrolls = values.type == .scroll
    absentRoomAtEnd = state.absentRoomAtEnd
  }

  private mutating func readItem(_ values: LayerValues) {
    width = values.length(.width)
    height = values.length(.height)
    basis = values.length(.flexBasis)
    minWidth = values.length(.minWidth)
    maxWidth = values.length(.maxWidth)
    minHeight = values.length(.minHeight)
    maxHeight = values.length(.maxHeight)
    grow = values[.flexGrow]
    shrink = values[.flexShrink]
    margin = values.margin
    if values.mayDiffer(.alignSelf) { alignSelf = values.alignSelf }
    if values[.aspectRatio] > 0 { aspectRatio = values[.aspectRatio] }
    columnSpan = values.integer(.columnSpan)
  }
}

extension Content {
  /// The part of its image that a layer shows, in points. Nil if it has none, or is sized by its own layout.
  init?(imageOf values: LayerValues) {
    guard values.hasObjects, values.flow == .none else { return nil }
    let slot = values[object: .contents].image ?? values[object: .source].sources.first
    guard let pixels = slot?.latest?.size else { return nil }
    let part = values.rect(.contentsRect)
    let scale = values[.contentsScale]
    self = .image(Size(pixels.width * part.width / scale, pixels.height * part.height / scale))
  }
}
