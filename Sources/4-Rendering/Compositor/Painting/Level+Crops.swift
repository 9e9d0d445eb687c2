import Geometry
import Rasters

extension Level {
  /// An edge of a crop that is this near to a boundary between pixels was meant to lie on it.
  private static let cropTolerance = 0.125
  private static let rounding = 1e-6

  /// Where an image can be sampled without reading anything outside `crop`, in its units. A side on which the image
  /// ends is open, since its last pixels repeat there.
  func safeArea(of crop: Rect) -> Rect {
    func axis(_ low: Double, _ high: Double, density: Double, length: Int, isReduced: Bool) -> (Double, Double) {
      func edge(_ pixel: Double, inward: FloatingPointRoundingRule) -> Double {
        if abs(pixel - pixel.rounded()) < (isReduced ? Self.rounding : Self.cropTolerance) { return pixel.rounded() }
        // A pixel of a reduced level that straddles the edge holds some of the neighbour.
        return isReduced ? pixel.rounded(inward) : pixel
      }
      let first = edge(low * density, inward: .up) + 0.5
      let last = edge(high * density, inward: .down) - 0.5
      guard first <= last else { return ((low + high) / 2, (low + high) / 2) }
      return (
        first <= 0.5 ? Rect.everything.minX : first / density,
        last >= Double(length) - 0.5 ? Rect.everything.maxX : last / density
      )
    }
    let (minX, maxX) = axis(crop.minX, crop.maxX, density: density.x, length: pixels.width, isReduced: scale.x < 1)
    let (minY, maxY) = axis(crop.minY, crop.maxY, density: density.y, length: pixels.height, isReduced: scale.y < 1)
    return Rect(minX: minX, minY: minY, maxX: maxX, maxY: maxY)
  }

  /// Nil if whole pixels of the crop land on whole pixels of the target, so that nothing is filtered.
  func safeArea(of crop: Rect, under toTarget: Projection) -> Rect? {
    let edges = crop.scaled(x: density.x, y: density.y).snapped
    return PixelRect(covering: edges).rect == edges && isPixelAligned(under: toTarget) ? nil : safeArea(of: crop)
  }
}
