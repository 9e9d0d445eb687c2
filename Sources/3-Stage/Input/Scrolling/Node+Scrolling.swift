import Geometry
import Layers
import Stage

extension Node {
  /// As shown, and counted from the start of the content, which `contentInset` moves.
  var scrollOffset: Point { shown.bounds.origin - ScrollRange(model).start }

  var scrollAxes: (x: ScrollAxis, y: ScrollAxis) { scrollAxes(mode: model.choice(.scrollMode), zoom: model.zoom) }

  /// The direction that it has or inherits.
  var isRightToLeft: Bool { model.isRightToLeft ?? parent?.isRightToLeft ?? false }

  func scrollAxes(mode: ScrollMode, zoom: Double) -> (x: ScrollAxis, y: ScrollAxis) {
    let view = model.bounds.size
    let range = ScrollRange(model, zoom: zoom)
    let limit = range.end - range.start
    func axis(_ length: Double, _ limit: Double, if own: ScrollMode) -> ScrollAxis {
      ScrollAxis(
        length: length, limit: mode == .both || mode == own ? limit : 0, bounces: model.flag(.bounces),
        isPaged: model.flag(.pagingEnabled), decelerationRate: model[.decelerationRate],
        snapInterval: model[.snapInterval] < ScrollRange.leastSnapInterval ? nil : model[.snapInterval])
    }
    return (axis(view.width, limit.x, if: .horizontally), axis(view.height, limit.y, if: .vertically))
  }
}
