/// The `type` of an animation, and the fields that go with it.
enum AnimationType: String, CaseIterable {
  case basic, keyframe, spring, group, transition

  static let timingFields: [String] = [
    "type", "duration", "delay", "beginTime", "speed", "timeOffset", "repeatCount", "repeatDuration", "autoreverses",
    "fillMode", "removedOnCompletion", "timingFunction", "beginDate",
  ]
  static let physicalFields: [String] = ["mass", "stiffness", "damping", "initialVelocity", "allowsOverdamping"]
  private static let propertyFields = ["keyPath", "additive", "cumulative", "updatesModel"]
  private static let basicFields = timingFields + propertyFields + ["from", "to", "by"]

  /// The fields of an explicit animation.
  var fields: [String] {
    switch self {
    case .basic: Self.basicFields
    case .spring: Self.basicFields + Self.physicalFields + ["bounce"]
    case .keyframe:
      Self.timingFields + Self.propertyFields + ["values", "path", "keyTimes", "timingFunctions", "calculationMode"]
        + ["rotationMode", "tensionValues", "continuityValues", "biasValues"]
    case .group: Self.timingFields + ["animations"]
    case .transition: Self.timingFields + ["style", "from", "image"]
    }
  }

  /// The fields of one that carries a change, if this type can.
  var actionFields: [String]? {
    switch self {
    case .basic: Self.timingFields + ["additive"]
    case .spring: Self.timingFields + Self.physicalFields + ["bounce", "additive"]
    case .transition: fields
    case .keyframe, .group: nil
    }
  }
}

enum FillMode: String, CaseIterable { case removed, forwards, backwards, both }
