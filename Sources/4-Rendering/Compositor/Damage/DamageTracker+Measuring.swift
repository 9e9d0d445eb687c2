import Geometry
import Layers
import Rasters
import Stage

// What one node draws and where, given that its sublayers are up to date.
extension DamageTracker {
  /// Up to so many sublayers are checked pair by pair for overlap.
  private static let mostCompared = 12
  /// In points. Contents that are fitted to the bounds can miss them by this much.
  private static let rounding = 1e-9

  /// `delay` is how late the node runs as part of a replicator's copy.
  func measure(_ node: Node, delay: Double) {
    var traits = Node.Traits()
    var body = Rect.null
    var parts = 0
    func include(_ trait: Node.Traits, _ extent: Rect, parts count: Int = 1) {
      guard !extent.isEmpty else { return }
      traits.formUnion(trait)
      body = body.union(extent)
      parts += count
    }
    let type = node.shown.type
    let bounds = node.shown.bounds
    if !node.drawn.traits.isDisjoint(with: [.image, .figure]) { standIns.noteChange(of: node) }
    if let transition = node.transition {
      traits.insert(.transition)
      if let old = transition.snapshot { updateDetached(old) }
      if transition.snapshot?.drawn.traits.contains(.holdsBackdrop) == true { traits.insert(.holdsBackdrop) }
    }
    if type == .replicator { traits.insert(.copies) }
    if !node.sublayers.isEmpty {
      traits.insert(.sublayers)
      traits.formUnion(node.drawn.traits.intersection(.holdsBackdrop))
    }
    guard !node.shown.keepsDepth else {
      node.drawn.traits = traits.union([.depth, .overlaps])
      return place(node, delay: delay)
    }

    if node.shown.hasObjects || type != .layer {
      updateShapes(of: node)
      include(.image, node.shown[blend: .contents].extent { ImagePlan($0.shownImage, node.shown)?.frame })
      let figure = figure(of: node)
      include(.figure, figure.extent, parts: figure.parts)
    } else {
      node.drawn.shapes = nil
    }
    if traits.contains(.sublayers) {
      let overlap = type == .replicator || Self.anyOverlap(node.drawn.sublayerExtents)
      include(.sublayers, sublayerExtent(of: node, delay: delay), parts: overlap ? 2 : 1)
    }
    if node.shown.mayDiffer(.masksToBounds) || type == .scroll, node.shown.flag(.masksToBounds) {
      traits.insert(.clips)
      body = body.intersection(bounds)
    }
    if node.shown.isVisible(.backgroundColor) { include(.background, bounds) }
    if node.shown[.borderWidth] > 0, node.shown.isVisible(.borderColor) { include(.border, bounds) }
    node.drawn.bodyExtent = body
    if node.shown[.shadowOpacity] > 0, node.shown.isVisible(.shadowColor) {
      traits.formUnion(shadowTraits(of: node, traits, parts: parts))
      parts += 1
    }
    if node.shown[.blurRadius] > 0 { traits.insert(.blur) }
    if node.shown[.backdropBlurRadius] > 0, !bounds.isEmpty { traits.formUnion([.backdrop, .holdsBackdrop]) }
    if node.shown.hasFilter(.backdropFilter), !bounds.isEmpty { traits.insert(.backdrop) }
    if node.mask != nil { traits.insert(.mask) }
    if node.shown.flag(.shouldRasterize) { traits.insert(.rasterized) }
    if node.shown.mayDiffer(.allowsEdgeAntialiasing), !node.shown.flag(.allowsEdgeAntialiasing) {
      traits.insert(.hardEdges)
    }
    if parts > 1 { traits.insert(.overlaps) }
    node.drawn.traits = traits
    place(node, delay: delay)
  }

  func place(_ node: Node, delay: Double = 0) {
    guard node.isPlacedInPlane, node.drawn.traits.isDisjoint(with: [.depth, .transition]),
      !node.shown.mayDiffer(.doubleSided)
    else { return placeInSpace(node, delay: delay) }
    let toParent = node.shown.planarPlacement.projection
    node.drawn.toParent = toParent
    node.drawn.extent = node.shown.alpha > 0 ? toParent.bounds(of: node.ownExtent) : .null
  }

  @inline(never) private func placeInSpace(_ node: Node, delay: Double) {
    let matrix = node.matrixToParent
    node.drawn.toParent = matrix.flattened
    node.drawn.extent = extent(of: node, placedBy: matrix, delay: delay)
  }

  /// All that the node draws, in the plane that `matrix` leads to.
  func extent(of node: Node, placedBy matrix: Matrix, delay: Double) -> Rect {
    guard node.drawn.traits.contains(.transition), let slides = TransitionSlides(node, matrix) else {
      return extentWithoutTransition(of: node, placedBy: matrix, delay: delay)
    }
    let extent = slides.extent(measuredBy: self, delay: delay)
    guard slides.transition.style == .curl, let area = slides.area(around: extent) else { return extent }
    return extent.union(matrix.flattened.bounds(of: slides.curl(of: area).liftedExtent(of: area)))
  }

  func extentWithoutTransition(of node: Node, placedBy matrix: Matrix, delay: Double) -> Rect {
    guard node.shown.alpha > 0 else { return .null }
    guard node.drawn.traits.contains(.depth) else {
      return node.isBackFaceCulled(matrix) ? .null : matrix.flattened.bounds(of: node.ownExtent)
    }
    return extentOfCopies(in: node, space: matrix, delay: delay)
  }

  private func sublayerExtent(of node: Node, delay: Double) -> Rect {
    guard node.shown.type == .replicator else { return node.drawn.sublayerExtents.reduce(.null) { $0.union($1) } }
    return extentOfCopies(in: node, space: .identity, delay: delay)
  }

  private func extentOfCopies(in node: Node, space: Matrix, delay: Double) -> Rect {
    var extent = Rect.null
    copies.forEachCopy(in: node, space: space, delay: delay) { copy in
      extent = extent.union(self.extent(of: copy.node, placedBy: copy.matrix, delay: copy.delay))
    }
    return extent
  }

  private static func anyOverlap(_ extents: [Rect]) -> Bool {
    extents.count > mostCompared
      || extents.indices.contains { later in extents[..<later].contains { $0.outset(by: 1).intersects(extents[later]) }
      }
  }

  private func figure(of node: Node) -> (extent: Rect, parts: Int) {
    let bounds = node.shown.bounds
    switch node.shown.type {
    case .gradient: return (node.shown[blend: .colors].stopCount > 0 ? bounds : .null, 1)
    case .text:
      let extent = node.shown[blend: .textLayout].extent { TextPlan($0.layout, node.shown)?.extent }
      return (extent, node.shown.isField ? 2 : 1)
    case .video, .surface: return (node.live?.extent(in: node.shown) ?? .null, node.live?.frame.parts.count ?? 0)
    case .emitter: return (Sprites.extent(of: node), 2)
    case .shape:
      let (fill, stroke) = (node.drawn.shapes?.fill.extent ?? .null, node.drawn.shapes?.stroke.extent ?? .null)
      return (fill.union(stroke).offset(by: bounds.origin), fill.isEmpty || stroke.isEmpty ? 1 : 2)
    default: return (.null, 0)
    }
  }

  private func updateShapes(of node: Node) {
    guard node.shown.type == .shape || node.shown[blend: .shadowPath].to != .none else {
      node.drawn.shapes = nil
      return
    }
    if let shapes = node.drawn.shapes {
      return shapes.update(node.shown, isAnimated: node.isAnimated, rasters: rasters)
    }
    let shapes = LayerShapes(isDirect: node.isInComposition)
    shapes.update(node.shown, rasters: rasters)
    // Only the first form gets one here, or a shape that is animated out of view would keep a worker busy.
    shapes.sources.forEach(rasters.requestThumbnail)
    node.drawn.shapes = shapes
  }

  /// Most shadows fall from an opaque rounded rectangle, and those need no picture of the layer.
  private func shadowTraits(of node: Node, _ traits: Node.Traits, parts: Int) -> Node.Traits {
    if node.drawn.preparedShapes?.shadowExtent.isEmpty == false { return .shadow }
    guard !node.drawn.bodyExtent.isEmpty else { return [] }
    let values = node.shown
    let bounds = node.shown.bounds
    var isSolid = values.color(.backgroundColor).alpha == 1 || (traits.contains(.background) && parts == 1)
    if values.type == .gradient { isSolid = isSolid || GradientStops(values).isOpaque }
    let image = values[blend: .contents]
    if image.fraction == 1, let plan = ImagePlan(image.to.shownImage, values),
      traits.contains(.clips) || values[.cornerRadius] <= 0
    {
      isSolid = isSolid || (plan.source.isOpaque && plan.frame.contains(bounds))
    }
    if traits.contains(.clips) || values[.cornerRadius] <= 0, let area = node.live?.opaqueArea(in: values) {
      isSolid = isSolid || area.outset(by: Self.rounding).contains(bounds)
    }
    return isSolid && bounds.outset(by: Self.rounding).contains(node.drawn.bodyExtent)
      ? [.shadow, .boxShadow] : .shadow
  }
}

extension Node {
  @inline(__always) func isBackFaceCulled(_ matrix: Matrix) -> Bool {
    shown.mayDiffer(.doubleSided) && !shown.flag(.doubleSided) && matrix.facesAway
  }
}

extension Blend {
  /// The extent of all parts of a cross-fade.
  fileprivate func extent(of measure: (Value) -> Rect?) -> Rect {
    var extent = Rect.null
    forEachPart { part, _ in extent = extent.union(measure(part) ?? .null) }
    return extent
  }
}
