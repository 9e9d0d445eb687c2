import Geometry

extension Rect {
  /// One of the nine parts into which `center` cuts this rectangle.
  @inline(__always) func cell(_ column: Int, _ row: Int, around center: Rect) -> Rect {
    let x = column == 0 ? (minX, center.minX) : column == 1 ? (center.minX, center.maxX) : (center.maxX, maxX)
    let y = row == 0 ? (minY, center.minY) : row == 1 ? (center.minY, center.maxY) : (center.maxY, maxY)
    return Rect(minX: x.0, minY: y.0, maxX: x.1, maxY: y.1)
  }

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
