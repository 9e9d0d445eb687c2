import Geometry
import Layers

/// Where the opaque layers of one screen lie at one moment, to work out what they leave of other layers.
public final class ScreenSurvey {
  /// The part of a layer that its opaque image fills, in its own coordinates. Nil if it shows none.
  public typealias OpaqueImageArea = (LayerValues) -> Rect?

  /// An opaque layer, and its place in the order of drawing.
  private struct Cover {
    let node: Node
    let order: Int
    /// In the node's coordinates.
    let area: Rect
    /// Around that, on the screen.
    let box: Rect
  }

  /// What is left of a layer is kept in at most so many pieces. The smallest then count as covered.
  private static let mostPieces: Int = 256

  private let screen: Node
  private let opaqueImageArea: OpaqueImageArea
  private let isWanted: (Node) -> Bool
  private var covers: [Cover] = []
  /// For each wanted node that is drawn, by serial: the order of the last layer of its subtree.
  private var lastOrders: [Int: Int] = [:]
  private var order: Int = 0

  /// `isWanted` picks the nodes that will be asked about.
  public init(of screen: Node, opaqueImageArea: @escaping OpaqueImageArea, isWanted: @escaping (Node) -> Bool) {
    self.screen = screen
    self.opaqueImageArea = opaqueImageArea
    self.isWanted = isWanted
    visitSublayers(of: screen, space: .identity, toScreen: .identity, isOpaque: true)
  }

  /// Areas are measured in the layer's own plane, so perspective does not change a share.
  public func visibility(of node: Node) -> LayerVisibility {
    let toScreen = node.projection()
    let outline = node.outline
    guard let lastOrder = lastOrders[node.serial], outline.area > 0, let toLayer = toScreen.inverse else {
      return LayerVisibility(.hidden)
    }
    func share(of pieces: [ConvexPolygon]) -> Double {
      pieces.reduce(0) { $0 + $1.projected(by: toLayer).area } / outline.area
    }
    let unclipped = clipped(outline.projected(by: toScreen), in: node)
    let box = unclipped.bounds
    var pieces = [unclipped]
    for cover in covers.reversed().prefix(while: { $0.order > lastOrder }) where cover.box.intersects(box) {
      let own = cover.node.outline.intersection(ConvexPolygon(cover.area))
      let shape = clipped(own.projected(by: cover.node.projection()), in: cover.node)
      pieces = pieces.flatMap { $0.bounds.intersects(cover.box) ? $0.subtracting(shape) : [$0] }
      if pieces.count > Self.mostPieces { pieces = Array(pieces.sorted { $0.area > $1.area }.prefix(Self.mostPieces)) }
      if pieces.isEmpty { break }
    }
    return LayerVisibility(unclipped: share(of: [unclipped]), uncovered: share(of: pieces))
  }

  /// Cuts a shape on the screen to the screen's edge, and to what clips or masks `node`. A mask counts as its bounds,
  /// and an inverted one as nothing.
  private func clipped(_ shape: ConvexPolygon, in node: Node) -> ConvexPolygon {
    var shape = shape
    for layer in sequence(first: node, next: \.parent) {
      let clips = layer.isScreen || (layer !== node && layer.shown.flag(.masksToBounds) && !layer.shown.keepsDepth)
      for edge in [clips ? layer : nil, layer.limitingMask].compactMap(\.self) {
        shape = shape.intersection(edge.outline.projected(by: edge.projection()))
      }
    }
    return shape
  }

  /// `space` leads from the node to the plane that it is flattened into, and `toScreen` on from there.
  private func visitSublayers(of node: Node, space: Matrix, toScreen: Projection, isOpaque: Bool) {
    var sublayers = node.drawOrder
    if node.shown.keepsDepth {
      let depths = sublayers.map { sublayer in
        let center = sublayer.shown.bounds.center
        return (sublayer.matrixToParent * space).apply(to: SIMD4(center.x, center.y, 0, 1)).z.clamped(
          -.infinity, .infinity)
      }
      sublayers = sublayers.indices.sorted { depths[$0] < depths[$1] }.map { sublayers[$0] }
    }
    for sublayer in sublayers { visit(sublayer, placedBy: sublayer.matrixToParent * space, toScreen, isOpaque) }
  }

  private func visit(_ node: Node, placedBy matrix: Matrix, _ outer: Projection, _ isOpaqueSoFar: Bool) {
    let values = node.shown
    guard values.alpha > 0, node.limitingMask?.shown.alpha != 0,
      values.keepsDepth || values.flag(.doubleSided) || !matrix.facesAway
    else { return }
    let isOpaque =
      isOpaqueSoFar && values.alpha >= 1 && node.mask == nil && values.choice(.blendMode) == BlendMode.normal
    let toScreen = matrix.flattened * outer
    order += 1
    if isOpaque, let area = opaqueArea(of: values) ?? node.live?.opaqueArea(in: values) {
      covers.append(Cover(node: node, order: order, area: area, box: toScreen.bounds(of: area)))
    }
    if values.type != .replicator || values[.instanceCount] >= 1 {
      let keepsDepth = values.keepsDepth
      visitSublayers(
        of: node, space: keepsDepth ? matrix : .identity, toScreen: keepsDepth ? outer : toScreen, isOpaque: isOpaque)
    }
    if isWanted(node) { lastOrders[node.serial] = order }
  }

  private func opaqueArea(of values: LayerValues) -> Rect? {
    guard values.type != .transform, !values.bounds.isEmpty else { return nil }
    if values.vectors[Property.backgroundColor.slot].w >= 1 { return values.bounds }
    guard values.hasObjects else { return nil }
    let colors = values[blend: .colors].resolved.list
    return !colors.isEmpty && colors.allSatisfy { $0.w >= 1 } ? values.bounds : opaqueImageArea(values)
  }
}

extension Node {
  /// The screen that shows its scene. Nil if that output is absent.
  public var screen: Node? { sequence(first: self, next: \.parent).first(where: \.isScreen) }

  fileprivate var outline: ConvexPolygon {
    ConvexPolygon(shown.bounds, cornerRadius: shown[.cornerRadius], corners: shown.integer(.maskedCorners))
  }
}
