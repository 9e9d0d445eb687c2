import Geometry
import Layers
import Live
import Stage

// The frames of `video` and `surface` layers. They bypass the tile cache, and have no levels.
extension Painter {
  /// A buffer that is too large for a texture is cut into windows that overlap by so many pixels to each side. That is
  /// two texels of chroma.
  private static let liveApron = 4

  func paintLiveFrame(of node: Node, in outer: Context) {
    guard let content = node.live, let placement = content.placement(in: node.shown) else { return }
    for part in content.frame.parts {
      var context = outer
      context.toTarget = part.toFrame * placement * outer.toTarget
      guard let visible = visibleArea(in: context)?.intersection(part.crop), !visible.isEmpty else { continue }
      forEachWindow(of: part.buffer, touching: visible) { column, row, core, window in
        let key = LiveTextures.Key(node: node.serial, part: part.id, column: column, row: row)
        guard let texture = live.load(window, of: part, in: content, as: key) else {
          missingContent += 1
          return
        }
        paint(core, of: part, from: texture, holding: window, of: node, in: context)
      }
    }
  }

  /// Visits the column and row of each window, the pixels that it shows, and those that it holds.
  private func forEachWindow(
    of buffer: LiveBuffer, touching area: Rect, _ visit: (Int, Int, PixelRect, PixelRect) -> Void
  ) {
    guard max(buffer.width, buffer.height) > passes.largestSurface else {
      return visit(0, 0, buffer.pixels, buffer.pixels)
    }
    let side = (passes.largestSurface - 2 * Self.liveApron) & ~1
    PixelRect(covering: area.scaled(x: 1 / Double(side), y: 1 / Double(side))).forEachCell { column, row in
      let core = PixelRect(x: column * side, y: row * side, width: side, height: side).intersection(buffer.pixels)
      if !core.isEmpty { visit(column, row, core, core.outset(by: Self.liveApron).intersection(buffer.pixels)) }
    }
  }

  private func paint(
    _ core: PixelRect, of part: LiveFrame.Part, from texture: any LiveTexture, holding window: PixelRect, of node: Node,
    in context: Context
  ) {
    let format = part.buffer.format
    let isAligned = context.toTarget.keepsPixels
    let isBlocky = node.shown.choice(.magnificationFilter) == MagnificationFilter.nearest
    // Chroma is interpolated even where luma lies on the pixels.
    let filter: Paint.Filter = !format.isYUV && (isAligned || isBlocky) ? .nearest : .linear
    var paint = Paint(color: .one, kind: .live(format, filter, texture: list.add(texture)))
    let toUnit = Projection(from: window.rect, to: .unit)
    paint.u = toUnit.pullBack(SIMD3(1, 0, 0))
    paint.v = toUnit.pullBack(SIMD3(0, 1, 0))
    paint.isSolid = part.isOpaque
    let shape = RoundedRect(context.hardened(part.crop, of: node))
    let region = core.rect.intersection(part.crop).opened(where: part.crop)
    guard part.crop != part.buffer.pixels.rect, filter == .linear else {
      return fill(shape, region: region, with: paint, in: context)
    }
    fill(shape, region: region, with: paint, clampedTo: part.safeArea, in: context)
  }
}

extension LiveFrame.Part {
  /// Where filtering reads no pixel outside the crop. It is open where the buffer ends, since its last pixels repeat.
  fileprivate var safeArea: Rect {
    let inner = crop.outset(
      x: -min(0.5, Painter.almostHalf * crop.width), y: -min(0.5, Painter.almostHalf * crop.height))
    let all = Rect.everything
    return Rect(
      minX: crop.minX > 0 ? inner.minX : all.minX, minY: crop.minY > 0 ? inner.minY : all.minY,
      maxX: crop.maxX < Double(buffer.width) ? inner.maxX : all.maxX,
      maxY: crop.maxY < Double(buffer.height) ? inner.maxY : all.maxY)
  }
}
