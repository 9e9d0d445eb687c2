import Geometry
import Scene

// What one node draws and where, given that its sublayers are up to date.
extension Layout {
  /// Up to so many sublayers are checked pair by pair for overlap.
  private static let mostCompared = 12

  /// `delay` is how late the node runs as part of a replicator's copy.
  func measure(_ node: Node, delay: Double) {
    var (traits, body, parts) = (Traits(), Rect.null, 0)
    func draws(_ trait: Traits, _ extent: Rect, parts count: Int = 1) {
      guard !extent.isEmpty else { return }
      (traits, body, parts) = (traits.union(trait), body.union(extent), parts + count)
    }
    let (type, bounds) = (node.shown.type, node.shown.bounds)
    if !node.traits.isDisjoint(with: [.image, .figure]) { standIns.noteChange(of: node) }
    if let transition = node.transition {
      traits.insert(.transition)
      if let old = transition.oldLook { updateDetached(old) }
      if transition.oldLook?.traits.contains(.holdsBackdrop) == true { traits.insert(.holdsBackdrop) }
    }
    if type == .replicator { traits.insert(.copies) }
    if !node.sublayers.isEmpty {
      traits.insert(.sublayers)
      traits.formUnion(node.traits.intersection(.holdsBackdrop))
    }
    guard !node.shown.keepsDepth else {
      node.traits = traits.union([.depth, .overlaps])
      return place(node, delay: delay)
    }

    if node.shown.hasObjects || type != .layer {
      updateShapes(of: node)
      draws(.image, node.shown[blend: .contents].extent { ImagePlan($0.shownImage, node.shown)?.frame })
      let figure = figure(of: node)
      draws(.figure, figure.extent, parts: figure.parts)
    } else {
      node.drawn.attachment = nil
    }
    if traits.contains(.sublayers) {
      let overlap = type == .replicator || Self.anyOverlap(node.drawn.sublayerExtents)
      draws(.sublayers, sublayerExtent(of: node, delay: delay), parts: overlap ? 2 : 1)
    }
    if node.shown.mayDiffer(.masksToBounds) || type == .scroll, node.shown.flag(.masksToBounds) {
      traits.insert(.clips)
      body = body.intersection(bounds)
    }
    if node.shown.isVisible(.backgroundColor) { draws(.background, bounds) }
    if node.shown[.borderWidth] > 0, node.shown.isVisible(.borderColor) { draws(.border, bounds) }
    node.drawn.bodyExtent = body
    if node.shown[.shadowOpacity] > 0, node.shown.isVisible(.shadowColor) {
      traits.formUnion(shadowTraits(of: node, traits, parts: parts))
      parts += 1
    }
    if node.shown[.blurRadius] > 0 { traits.insert(.blur) }
    if node.shown[.backdropBlurRadius] > 0, !bounds.isEmpty { traits.formUnion([.backdrop, .holdsBackdrop]) }
    if node.mask != nil { traits.insert(.mask) }
    if node.shown.flag(.shouldRasterize) { traits.insert(.rasterized) }
    if node.shown.mayDiffer(.allowsEdgeAntialiasing), !node.shown.flag(.allowsEdgeAntialiasing) {
      traits.insert(.hardEdges)
    }
    if parts > 1 { traits.insert(.overlaps) }
    node.traits = traits
    place(node, delay: delay)
  }

  func place(_ node: Node, delay: Double = 0) {
    let matrix = node.matrixToParent
    node.drawn.toParent = matrix.flattened
    node.drawn.extent = extent(of: node, placedBy: matrix, delay: delay)
  }

  /// All that the node draws, in the plane that `matrix` leads to.
  func extent(of node: Node, placedBy matrix: Matrix, delay: Double) -> Rect {
    guard node.traits.contains(.transition), let looks = TransitionLooks(node, matrix) else {
      return lookExtent(of: node, placedBy: matrix, delay: delay)
    }
    func extent(_ look: TransitionLooks.Look) -> Rect {
      // An old look may itself be caught in a transition.
      guard look.node === node else {
        return look.effect.bounds(of: self.extent(of: look.node, placedBy: look.matrix, delay: 0))
      }
      return look.effect.bounds(of: lookExtent(of: node, placedBy: look.matrix, delay: delay))
    }
    return (looks.back.map(extent) ?? .null).union(looks.front.map(extent) ?? .null)
  }

  private func lookExtent(of node: Node, placedBy matrix: Matrix, delay: Double) -> Rect {
    guard node.shown.alpha > 0 else { return .null }
    guard node.traits.contains(.depth) else {
      return node.isTurnedAway(matrix) ? .null : matrix.flattened.bounds(of: node.ownExtent)
    }
    return extentOfCopies(in: node, space: matrix, delay: delay)
  }

  private func sublayerExtent(of node: Node, delay: Double) -> Rect {
    guard node.shown.type == .replicator else { return node.drawn.sublayerExtents.reduce(.null) { $0.union($1) } }
    return extentOfCopies(in: node, space: .identity, delay: delay)
  }

  private func extentOfCopies(in node: Node, space: Matrix, delay: Double) -> Rect {
    var extent = Rect.null
    forEachCopy(in: node, space: space, delay: delay) { copy in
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
    case .text: return (node.shown[blend: .textLayout].extent { TextPlan($0.layout, node.shown)?.extent }, 1)
    case .emitter: return (Sprites.extent(of: node), 2)
    case .shape:
      let (fill, stroke) = (node.shapes?.fill.extent ?? .null, node.shapes?.stroke.extent ?? .null)
      return (fill.union(stroke).offset(by: bounds.origin), fill.isEmpty || stroke.isEmpty ? 1 : 2)
    default: return (.null, 0)
    }
  }

  private func updateShapes(of node: Node) {
    guard node.shown.type == .shape || node.shown[blend: .shadowPath].to != .none else {
      node.drawn.attachment = nil
      return
    }
    if node.shapes == nil { node.drawn.attachment = NodeShapes() }
    node.shapes?.update(node.shown, rasters: rasters)
  }

  /// Most shadows fall from an opaque rounded rectangle, and those need no picture of the layer.
  private func shadowTraits(of node: Node, _ traits: Traits, parts: Int) -> Traits {
    if node.shapes?.shadow.extent.isEmpty == false { return .shadow }
    guard !node.drawn.bodyExtent.isEmpty else { return [] }
    let (values, bounds) = (node.shown, node.shown.bounds)
    var isSolid = values.color(.backgroundColor).alpha == 1 || (traits.contains(.background) && parts == 1)
    if values.type == .gradient { isSolid = isSolid || GradientStops(values).isOpaque }
    let image = values[blend: .contents]
    if image.fraction == 1, let plan = ImagePlan(image.to.shownImage, values),
      traits.contains(.clips) || values[.cornerRadius] <= 0
    {
      isSolid = isSolid || (plan.source.isOpaque && plan.frame.contains(bounds))
    }
    return isSolid && bounds.contains(node.drawn.bodyExtent) ? [.shadow, .boxShadow] : .shadow
  }
}

extension Node {
  @inline(__always) func isTurnedAway(_ matrix: Matrix) -> Bool {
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
