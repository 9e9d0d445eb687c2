import Geometry

extension Rect {
  /// With the edges that lie on those of `shape` moved far out, so that the shape's soft edge shows.
  func opened(where shape: Rect) -> Rect {
    guard !isEmpty else { return self }
    let all = Rect.everything
    let relativeRounding = 1e-7
    let slack = relativeRounding * (shape.width + shape.height)
    return Rect(
      minX: minX <= shape.minX + slack ? all.minX : minX, minY: minY <= shape.minY + slack ? all.minY : minY,
      maxX: maxX >= shape.maxX - slack ? all.maxX : maxX, maxY: maxY >= shape.maxY - slack ? all.maxY : maxY)
  }
}
