import Wire

/// An explicit animation if it names a property. Otherwise it says how a change animates.
public struct Animation: Equatable, Sendable {
  public let json: JSON

  public init(json: JSON) { self.json = json }

  private init(_ fields: KeyValuePairs<String, JSON?>) { json = .object(JSONObject(given: fields)) }

  /// Changes show at once.
  public static let disabled: Animation = Animation(json: false)

  public static func curve(_ curve: TimingFunction = .default, duration: Double) -> Animation {
    Animation(["duration": duration.json, "timingFunction": curve.json])
  }

  /// A spring in perceptual terms. `bounce` runs from -1 (overdamped) through 0 (no overshoot) to 1.
  public static func spring(duration: Double = 0.5, bounce: Double = 0) -> Animation {
    Animation(["type": "spring", "duration": duration.json, "bounce": bounce.json])
  }

  public static func spring(mass: Double = 1, stiffness: Double, damping: Double, initialVelocity: Double? = nil)
    -> Animation
  {
    Animation([
      "type": "spring", "mass": mass.json, "stiffness": stiffness.json, "damping": damping.json,
      "initialVelocity": initialVelocity?.json,
    ])
  }

  /// `using` is a `curve` or a `spring`; by default the animation is linear and lasts 0.25 s.
  public static func basic<V>(
    _ property: PropertyPath<V>, from: V? = nil, to: V? = nil, by: V? = nil, using manner: Animation? = nil
  ) -> Animation {
    (manner ?? Animation(json: [:])).with("keyPath", Properties.name(of: property).json)
      .with("from", from?.json).with("to", to?.json).with("by", by?.json)
  }

  /// The same for a variable, which bindings can follow.
  public static func basic(
    _ variable: Variable<Double>, from: Double? = nil, to: Double? = nil, using manner: Animation? = nil
  ) -> Animation {
    basic(\.[variable], from: from, to: to, using: manner)
  }

  /// There is one key time for each value. With `.discrete` there may be one more, for the end.
  public static func keyframes<V>(
    _ property: PropertyPath<V>, values: [V], keyTimes: [Double]? = nil, curves: [TimingFunction]? = nil,
    mode: CalculationMode? = nil
  ) -> Animation {
    Animation([
      "type": "keyframe", "keyPath": Properties.name(of: property).json, "values": values.json,
      "keyTimes": keyTimes?.json, "timingFunctions": curves?.json, "calculationMode": mode?.json,
    ])
  }

  /// Moves the layer along SVG path data.
  public static func along(_ path: String, mode: CalculationMode? = nil, rotation: RotationMode? = nil) -> Animation {
    Animation([
      "type": "keyframe", "keyPath": "position", "path": path.json, "calculationMode": mode?.json,
      "rotationMode": rotation?.json,
    ])
  }

  public static func group(_ animations: [Animation]) -> Animation {
    Animation(["type": "group", "animations": .array(animations.map(\.json))])
  }

  /// Animates from the layer's appearance before the commit to its appearance after it.
  public static func transition(_ style: TransitionStyle, from edge: Edge? = nil) -> Animation {
    Animation(["type": "transition", "style": style.json, "from": edge?.json])
  }

  /// The dark parts of the image go first.
  public static func dissolve(image: String) -> Animation { transition(.dissolve).with("image", image.json) }

  public func duration(_ seconds: Double) -> Animation { with("duration", seconds.json) }
  public func delay(_ seconds: Double) -> Animation { with("delay", seconds.json) }
  public func beginTime(_ time: Double) -> Animation { with("beginTime", time.json) }
  public func beginDate(_ date: WallDate) -> Animation { with("beginDate", date.json) }
  public func speed(_ factor: Double) -> Animation { with("speed", factor.json) }
  public func timeOffset(_ seconds: Double) -> Animation { with("timeOffset", seconds.json) }
  /// May be `.infinity`.
  public func repeatCount(_ count: Double) -> Animation {
    with("repeatCount", count == .infinity ? "infinite" : count.json)
  }
  public func repeatDuration(_ seconds: Double) -> Animation { with("repeatDuration", seconds.json) }
  public func autoreverses(_ isOn: Bool = true) -> Animation { with("autoreverses", isOn.json) }
  public func fillMode(_ mode: FillMode) -> Animation { with("fillMode", mode.json) }
  public func removedOnCompletion(_ isOn: Bool) -> Animation { with("removedOnCompletion", isOn.json) }
  public func timingFunction(_ curve: TimingFunction) -> Animation { with("timingFunction", curve.json) }
  /// An explicit animation is added to the value beneath it. A change is added to the changes that are still running,
  /// so that an eased value keeps up however often it is set.
  public func additive(_ isOn: Bool = true) -> Animation { with("additive", isOn.json) }
  public func cumulative(_ isOn: Bool = true) -> Animation { with("cumulative", isOn.json) }
  public func updatesModel(_ isOn: Bool = true) -> Animation { with("updatesModel", isOn.json) }

  /// Sets any field by its name in the protocol; nil removes it. `disabled` stays as it is.
  public func with(_ field: String, _ value: JSON?) -> Animation {
    guard var fields = json.object else { return self }
    fields[field] = value
    return Animation(json: .object(fields))
  }
}
