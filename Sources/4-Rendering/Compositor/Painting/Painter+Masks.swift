import Geometry
import Layers
import Stage

// A mask is applied to the picture of its layer, within that picture's pass.
extension Painter {
  func applyMask(of node: Node, in context: Context) {
    guard let mask = node.mask else { return }
    let mode: MaskMode = node.shown.choice(.maskMode)
    var inner = context
    inner.delay *= mask.shown[.speed]
    guard mode != .invertedAlpha else {
      // Erasing with each part in turn is the same as erasing with them all, so this needs no pass.
      inner.blending = .erase
      return paint(mask, in: inner)
    }
    var area = list.clips[Int(context.clip)].visible
    if mode.isInverted {
      let reach = context.toTarget.bounds(of: mask.drawn.extent).outset(by: DamageTracker.fringe)
      area = area.intersection(PixelRect(covering: reach))
      guard !area.isEmpty else { return }
    }
    let surface: Surface? = passes.runOffscreen(area, whole: passes.current.whole) { clip in
      inner.clip = clip
      self.paint(mask, in: inner)
    }
    var applying = Context(toTarget: .identity, clip: context.clip, blending: mode.isInverted ? .erase : .mask)
    if mode != .alpha { applying.filter = list.add(ColorFilter.luminance()) }
    fill(nil, region: area.rect, with: surface.map { Paint($0, filter: .nearest) } ?? Paint(color: .zero), in: applying)
  }
}
