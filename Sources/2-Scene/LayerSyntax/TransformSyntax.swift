import Geometry
import Layers
import Wire

extension JSON {
  func asTransform() throws -> TransformValue {
    guard let string else {
      return TransformValue(Matrix(try asNumbers(count: 16, "16 numbers or a CSS transform list")))
    }
    let transform = try translatingSyntaxErrors { try RelativeTransform(css: string) }
    var value = TransformValue(transform.matrix)
    value.innerShift = transform.inner
    value.outerShift = transform.outer
    return value
  }

  /// Sixteen numbers, or a CSS list if it has percentages.
  init(_ transform: TransformValue) {
    let numbers = transform.matrix.numbers.map { $0.clamped(-Self.largestMagnitude, Self.largestMagnitude) }
    guard transform.isRelative else {
      self.init(numbers: numbers)
      return
    }
    let fixed = transform.matrix == .identity ? [] : [matrixText(numbers)]
    self = .string((transform.outerShift.functions + fixed + transform.innerShift.functions).joined(separator: " "))
  }
}

private func matrixText(_ numbers: [Double]) -> String {
  "matrix3d(\(numbers.map { JSON.number($0).text }.joined(separator: ", ")))"
}

extension RelativeShift {
  /// A percentage along x is always one of the width. To shift by it along another axis, the two axes are swapped
  /// before and after.
  fileprivate var functions: [String] {
    [(name: "translateX", axis: 0, shift: perWidth), (name: "translateY", axis: 1, shift: perHeight)].flatMap { side in
      side.shift.indices.filter { side.shift[$0] != 0 }.flatMap { axis in
        let percent = (100 * side.shift[axis]).clamped(-JSON.largestMagnitude, JSON.largestMagnitude)
        let translation = "\(side.name)(\(JSON.number(percent).text)%)"
        guard axis != side.axis else { return [translation] }
        var rows: [[Double]] = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
        rows.swapAt(axis, side.axis)
        let swap = matrixText(rows.flatMap(\.self))
        return [swap, translation, swap]
      }
    }
  }
}
