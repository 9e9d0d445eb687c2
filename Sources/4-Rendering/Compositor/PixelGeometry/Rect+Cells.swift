import Geometry

extension Rect {
  /// One of the nine parts into which `center` cuts this rectangle.
  func cell(_ column: Int, _ row: Int, around center: Rect) -> Rect {
    let (x, y) = (SIMD4(minX, center.minX, center.maxX, maxX), SIMD4(minY, center.minY, center.maxY, maxY))
    return Rect(minX: x[column], minY: y[row], maxX: x[column + 1], maxY: y[row + 1])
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
