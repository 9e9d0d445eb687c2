import Glibc

extension RelativeTransform {
  /// Reads a CSS transform list, or `none`. Lengths need no `px`.
  public init(css: String) throws {
    self.init()
    if css.trimmed.lowercased() == "none" { return }
    // The shifts that come under a perspective, each with what is applied before it.
    var buried: [(shift: RelativeShift, before: Matrix)] = []
    for function in try CSSFunction.list(in: css) {
      let (fixed, shift) = try function.withoutPercentages()
      let step = try fixed.matrix()
      for index in buried.indices { buried[index].before = step * buried[index].before }
      if matrix.isAffine {
        outer = outer.adding(shift.transformed(by: matrix))
      } else if !shift.isZero {
        buried.append((shift, .identity))
      }
      guard buried.count <= Self.mostBuriedShifts else {
        throw SyntaxError("at most \(Self.mostBuriedShifts) percentages may follow a perspective")
      }
      matrix = step * matrix
    }
    for (shift, before) in buried {
      guard before.isAffine, let undo = before.inverse else {
        throw SyntaxError("a percentage that follows a perspective cannot be followed by another, or by a scale of 0")
      }
      inner = inner.adding(shift.transformed(by: undo))
    }
    let shifts = [inner.perWidth, inner.perHeight, outer.perWidth, outer.perHeight].flatMap { [$0.x, $0.y, $0.z] }
    guard (matrix.numbers + shifts).allSatisfy({ abs($0) <= largestCSSNumber }) else {
      throw SyntaxError("the transform \(css.excerpt) is too large")
    }
  }

  /// Bounds the work of reading.
  private static let mostBuriedShifts: Int = 16
}

extension Matrix {
  /// Whether it has no perspective.
  fileprivate var isAffine: Bool { row1.w == 0 && row2.w == 0 && row3.w == 0 && row4.w == 1 }
}

extension CSSFunction {
  /// The function with 0 in place of each percentage of a translation, and the shift that those stand for.
  fileprivate func withoutPercentages() throws -> (CSSFunction, RelativeShift) {
    guard ["translate", "translate3d", "translatex", "translatey"].contains(name) else {
      return (self, RelativeShift())
    }
    var fixed = arguments
    var shift = RelativeShift()
    for index in fixed.indices.prefix(2) where fixed[index].hasSuffix("%") {
      let share = try parseNumber(exchange(&fixed[index], with: "0"), units: ["%": 0.01], expected: "a percentage")
      if index == 0, name != "translatey" { shift.perWidth.x = share } else { shift.perHeight.y = share }
    }
    return (CSSFunction(name: name, arguments: fixed), shift)
  }

  fileprivate func matrix() throws -> Matrix {
    switch name {
    case "matrix":
      let m = try values(6...6, number)
      return Matrix(SIMD4(m[0], m[1], 0, 0), SIMD4(m[2], m[3], 0, 0), SIMD4(0, 0, 1, 0), SIMD4(m[4], m[5], 0, 1))
    case "matrix3d": return Matrix(try values(16...16, number))
    case "translate", "translate3d":
      let offsets = try values(name == "translate" ? 1...2 : 3...3, length) + [0, 0]
      return .translation(offsets[0], offsets[1], offsets[2])
    case "translatex": return .translation(try value(length), 0, 0)
    case "translatey": return .translation(0, try value(length), 0)
    case "translatez": return .translation(0, 0, try value(length))
    case "scale":
      let factors = try values(1...2, factor)
      return .scale(factors[0], factors[factors.count - 1], 1)
    case "scale3d":
      let factors = try values(3...3, factor)
      return .scale(factors[0], factors[1], factors[2])
    case "scalex": return .scale(try value(factor), 1, 1)
    case "scaley": return .scale(1, try value(factor), 1)
    case "scalez": return .scale(1, 1, try value(factor))
    case "rotatex": return .rotation(try value(parseAngle), axis: SIMD3(1, 0, 0))
    case "rotatey": return .rotation(try value(parseAngle), axis: SIMD3(0, 1, 0))
    case "rotate", "rotatez": return .rotation(try value(parseAngle), axis: SIMD3(0, 0, 1))
    case "rotate3d":
      try requireArguments(4...4)
      return .rotation(try parseAngle(arguments[3]), axis: SIMD3(try arguments.prefix(3).map(number)))
    case "skew":
      let angles = try values(1...2, parseAngle) + [0]
      return skew(x: angles[0], y: angles[1])
    case "skewx": return skew(x: try value(parseAngle), y: 0)
    case "skewy": return skew(x: 0, y: try value(parseAngle))
    case "perspective":
      if arguments == ["none"] { return .identity }
      let distance = try value(length)
      guard distance >= 0 else { throw SyntaxError("perspective() takes a distance that is not negative") }
      return .perspective(distance: max(distance, 1))
    default:
      throw SyntaxError(
        "unknown transform function \(name.excerpt); expected translate, scale, rotate, skew or matrix, "
          + "one of their X, Y, Z and 3d forms, or perspective")
    }
  }

  private func values(_ counts: ClosedRange<Int>, _ read: (String) throws -> Double) throws -> [Double] {
    try requireArguments(counts)
    return try arguments.map(read)
  }

  private func value(_ read: (String) throws -> Double) throws -> Double { try values(1...1, read)[0] }
}

private func number(_ text: String) throws -> Double { try parseNumber(text) }

private func length(_ text: String) throws -> Double {
  try parseNumber(text, units: ["": 1, "px": 1], expected: "a length such as 10 or 10px")
}

private func factor(_ text: String) throws -> Double {
  try parseNumber(text, units: ["": 1, "%": 0.01], expected: "a factor such as 1.5 or 150%")
}

private func skew(x: Double, y: Double) -> Matrix {
  var matrix = Matrix.identity
  (matrix.row2.x, matrix.row1.y) = (tan(x), tan(y))
  return matrix
}
