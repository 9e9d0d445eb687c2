import Geometry
import Layers
import Live
import Stage

extension Node {
  /// The frontmost part of a live frame, if showing it in front of the whole screen would look the same as drawing it.
  /// The extents must be up to date.
  func overlay(on screen: Node, viewport: Viewport) -> Overlay? {
    guard let part = live?.frame.parts.last, part.buffer.isDMABuf, !part.buffer.format.hasAlpha,
      let placement = live?.placement(in: shown)
    else { return nil }
    var fromBuffer = part.toFrame * placement
    var area = fromBuffer.bounds(of: part.crop)
    var node = self
    var firstInFront = 0
    while fromBuffer.isUpright {
      guard let visible = node.uncoveredPart(of: area, behind: firstInFront) else { return nil }
      area = visible
      guard let parent = node.parent else { break }
      guard node.drawn.toParent.isUpright, let index = parent.drawOrder.firstIndex(where: { $0 === node }) else {
        return nil
      }
      fromBuffer = fromBuffer * node.drawn.toParent
      area = node.drawn.toParent.bounds(of: area)
      firstInFront = index + 1
      node = parent
    }
    let toPanel = fromBuffer * viewport.projection
    guard node === screen, toPanel.isUpright, let fromPanel = toPanel.inverse else { return nil }
    let onPanel = viewport.projection.bounds(of: area).snapped.intersection(viewport.pixels.rect)
    let source = fromPanel.bounds(of: onPanel).snapped.intersection(part.crop)
    // Rounded outward, so that it also hides the antialiased edge of the last frame that was drawn.
    return source.isEmpty
      ? nil : Overlay(id: serial, buffer: part.buffer, source: source, destination: PixelRect(covering: onPanel))
  }

  /// What the node's clip leaves of `area`, which lies behind its sublayers from the index `firstInFront` on. Nil if the
  /// node changes those pixels or draws over them.
  private func uncoveredPart(of area: Rect, behind firstInFront: Int) -> Rect? {
    let traits = drawn.traits
    guard shown.alpha == 1, shown.choice(.blendMode) == BlendMode.normal, !shown.hasFilter(.filter),
      traits.isDisjoint(with: [.mask, .blur, .depth, .copies, .transition])
    else { return nil }
    let visible = traits.contains(.clips) ? area.intersection(shown.bounds) : area
    let border = traits.contains(.border) ? shown[.borderWidth] : 0
    if border > 0 || (traits.contains(.clips) && outline.radius > 0) {
      guard outline.inset(by: border).surrounds(visible, margin: .zero) else { return nil }
    }
    return drawn.sublayerExtents.dropFirst(firstInFront).contains(where: visible.intersects) ? nil : visible
  }
}

extension Projection {
  /// Whether it only shifts, and scales without mirroring.
  fileprivate var isUpright: Bool { isAffine && row1.y == 0 && row2.x == 0 && row1.x > 0 && row2.y > 0 }
}
