import Geometry
import Layers

/// What is done to a paint's premultiplied colours before they are blended.
public enum ColorFilter {
  /// The matrices of a CSS filter, as a range of the display list's. The result of each is clamped.
  case matrices(Range<Int>)
  /// The result is white with this opacity, clamped: the weighted sum of red, green and blue, plus the last number.
  case opacity(SIMD4<Float>)

  /// As CSS weighs the channels for a mask.
  private static let luminanceWeights = SIMD3<Float>(0.2125, 0.7154, 0.0721)

  /// The opacity is `offset` plus `gain` times the luminance.
  static func luminance(gain: Float = 1, offset: Float = 0) -> ColorFilter {
    .opacity(SIMD4(luminanceWeights * gain, offset))
  }
}

extension DisplayList {
  /// Adds a layer's `filter` or `backdropFilter` as it is shown. Returns its index, or -1 if it changes nothing.
  func addFilter(_ property: Property, of values: LayerValues) -> Int32 {
    let first = matrices.count
    var folder = FilterFolder()
    values[blend: property].forEachFilterFunction { if let ended = folder.add($0) { matrices.append(ended) } }
    if let last = folder.last { matrices.append(last) }
    return matrices.count == first ? -1 : add(ColorFilter.matrices(first..<matrices.count))
  }

  /// Visits the three rows of each of a filter's matrices, or the one that gives its opacity.
  public func forEachRow(ofFilter index: Int32, _ visit: (SIMD4<Float>) -> Void) {
    switch filters[Int(index)] {
    case .opacity(let weights): visit(weights)
    case .matrices(let range):
      for matrix in matrices[range] {
        visit(matrix.red)
        visit(matrix.green)
        visit(matrix.blue)
      }
    }
  }

  /// Filters one premultiplied colour.
  func color(_ color: SIMD4<Float>, filteredBy index: Int32) -> SIMD4<Float> {
    switch filters[Int(index)] {
    case .matrices(let range): matrices[range].reduce(color) { $1.apply(toPremultiplied: $0) }
    case .opacity(let weights):
      SIMD4(repeating: min(max((SIMD4(color.x, color.y, color.z, 1) * weights).sum(), 0), 1))
    }
  }
}
