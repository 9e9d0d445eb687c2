import Geometry
import Glibc
import Layers
import Wire

/// The transform of a layer or a group: about its anchor it is scaled, skewed and turned, and then moved.
struct Transform {
  private enum Paths {
    static let x: PropertyPath = .known("position.x")
    static let y: PropertyPath = .known("position.y")
    static let scaleX: PropertyPath = .known("transform.scale.x")
    static let scaleY: PropertyPath = .known("transform.scale.y")
  }

  /// In frames. The direction of travel is that between the positions this far to either side.
  private static let headingStep: Double = 0.01
  private static let steepestSkew: Double = 89.9

  var anchor: Signal<Point> = Signal(constant: .zero)
  var position: Signal<Point> = Signal(constant: .zero)
  var scale: Signal<Point> = Signal(constant: Point(1, 1))
  /// In radians, clockwise.
  var rotation: Signal<Double> = Signal(constant: 0)
  var opacity: Signal<Double> = Signal(constant: 1)
  /// If the two coordinates have keyframes of their own.
  private var splitPosition: (x: Signal<Double>, y: Signal<Double>)?
  /// All between the scale and the move, if that is more than a rotation.
  private var distortion: Signal<Projection>?

  init() {}

  init(_ json: JSON, autoOrients: Bool = false, in scope: Scope) {
    anchor = scope.point(json["a"])
    scale = scope.point(json["s"], or: Point(100, 100)).map { Point($0.x.share, $0.y.share) }
    opacity = scope.opacity(json["o"])
    rotation = scope.number(json["r"] ?? json["rz"]).map(\.radians)
    if let split = json["p"], split.flag("s") {
      let (x, y) = (scope.number(split["x"]), scope.number(split["y"]))
      splitPosition = (x, y)
      position = Signal(from: [x, y], scope.budget) { Point(x[$0], y[$0]) }
    } else {
      position = scope.point(json["p"])
    }
    if autoOrients { rotation = Self.heading(along: position, plus: rotation, scope.budget) }
    distortion = Self.distortion(json, rotation: rotation, in: scope)
  }

  /// For geometry that a paint outside the group draws. Nil if it changes nothing.
  func matrix(_ budget: ImportBudget) -> Signal<Projection>? {
    let turn = distortion ?? rotation.map(Projection.init(rotation:))
    let matrix = Signal(from: [anchor, scale, turn, position], budget) { [anchor, scale, position] frame in
      Projection(shift: -anchor[frame]) * Projection(scaleX: scale[frame].x, scaleY: scale[frame].y) * turn[frame]
        * Projection(shift: position[frame])
    }
    return matrix.constant == .identity ? nil : matrix
  }

  /// All but the opacity, which a parent does not pass on.
  func placement(in scope: Scope) throws -> [Setting] {
    var settings: [Setting] = []
    if let distortion {
      let linear = Signal(from: [scale, distortion], scope.budget) { [scale] frame in
        let map = Projection(scaleX: scale[frame].x, scaleY: scale[frame].y) * distortion[frame]
        return Matrix(SIMD4(map.row1, 0), SIMD4(map.row2, 0), SIMD4(0, 0, 1, 0), SIMD4(0, 0, 0, 1))
      }
      settings += try scope.fitter.settings(.whole(.transform), linear, tolerance: Tolerance.factor)
    } else {
      settings += try scope.settings(Paths.scaleX, scale.map(\.x), tolerance: Tolerance.factor)
      settings += try scope.settings(Paths.scaleY, scale.map(\.y), tolerance: Tolerance.factor)
      settings += try scope.settings(.rotationZ, rotation, tolerance: Tolerance.factor)
    }
    if settings.isEmpty, let pivot = anchor.constant, let place = position.constant {
      return Setting.constant(.position, .vector(SIMD4(place - pivot)))
    }
    settings += try scope.settings(.whole(.anchorPoint), anchor)
    guard let (x, y) = splitPosition else { return try settings + scope.settings(.whole(.position), position) }
    settings += try scope.settings(Paths.x, x, tolerance: Tolerance.length)
    return try settings + scope.settings(Paths.y, y, tolerance: Tolerance.length)
  }

  private static func heading(along position: Signal<Point>, plus rotation: Signal<Double>, _ budget: ImportBudget)
    -> Signal<Double>
  {
    let times = position.keyTimes.curves.keys
    guard let first = times.min(), let last = times.max() else { return rotation }
    return Signal(from: [position, rotation], budget) { frame in
      let middle = frame.clamped(first + headingStep, last - headingStep)
      let travel = position[middle + headingStep] - position[middle - headingStep]
      return rotation[frame] + atan2(travel.y, travel.x)
    }
  }

  /// A 3D layer is flattened without perspective.
  private static func distortion(_ json: JSON, rotation: Signal<Double>, in scope: Scope) -> Signal<Projection>? {
    let skew = scope.number(json["sk"])
    let axis = scope.number(json["sa"])
    let (aboutX, aboutY) = (scope.number(json["rx"]), scope.number(json["ry"]))
    let orientation = scope.numbers(json["or"])
    let isTilted = aboutX.constant != 0 || aboutY.constant != 0 || orientation.constant?.allSatisfy { $0 == 0 } != true
    guard skew.constant != 0 || isTilted else { return nil }
    return Signal(from: [skew, axis, rotation, aboutX, aboutY, orientation], scope.budget) { frame in
      let slant = tan(-skew[frame].clamped(-steepestSkew, steepestSkew).radians)
      let shear = Projection(SIMD3(1, 0, 0), SIMD3(slant, 1, 0), SIMD3(0, 0, 1))
      var map = Projection(rotation: axis[frame].radians) * shear * Projection(rotation: -axis[frame].radians)
      map = map * Projection(rotation: rotation[frame]) * tilt(x: aboutX[frame], y: aboutY[frame])
      let angles = orientation[frame]
      map = map * Projection(rotation: angles[padded: 2].radians) * tilt(x: angles[padded: 0], y: angles[padded: 1])
      return Projection(SIMD3(map.row1.x, map.row1.y, 0), SIMD3(map.row2.x, map.row2.y, 0), SIMD3(0, 0, 1))
    }
  }

  /// A rotation in space, about y and then about x, in degrees.
  private static func tilt(x: Double, y: Double) -> Projection {
    let (x, y) = (x.radians, y.radians)
    return Projection(SIMD3(cos(y), 0, sin(y)), SIMD3(0, 1, 0), SIMD3(-sin(y), 0, cos(y)))
      * Projection(SIMD3(1, 0, 0), SIMD3(0, cos(x), -sin(x)), SIMD3(0, sin(x), cos(x)))
  }
}

extension Projection {
  /// Clockwise, in radians.
  fileprivate init(rotation angle: Double) {
    self.init(SIMD3(cos(angle), sin(angle), 0), SIMD3(-sin(angle), cos(angle), 0), SIMD3(0, 0, 1))
  }
}
