import Dates
import Geometry
import Layers
import Memory
import Motion
import Wire

/// Turns JSON into animations for layers of one type.
struct AnimationReader {
  let values: ValueReader
  let type: LayerType

  /// In one animation, groups included.
  private static let mostParts = 1024
  private static let deepestGroup = 16
  private static let shortestDuration = 1e-6
  private static let speeds: ClosedRange<Double> = -1e6...1e6
  /// Of a spring. Its defaults are Core Animation's.
  private static let bounces: ClosedRange<Double> = -0.999...1
  private static let smallestConstant = 1e-6
  private static let largestConstant = 1e9
  private static let defaultSpring = (duration: 0.5, mass: 1.0, stiffness: 100.0, damping: 10.0)
  /// A stop of `linear()` is two bytes of text at the least, and a point in memory.
  private static let bytesPerCurveByte = 8

  func animation(_ json: JSON) throws -> Animation {
    var parts = 0
    return try animation(json, groupDuration: nil, depth: 0, parts: &parts)
  }

  func described(_ json: JSON) throws -> Described<Animation> {
    let memory = try MemoryBudget.shared.reserve(json.footprint + Footprint.object, .lasting, for: "the animation")
    return Described(try animation(json), source: json, memory: memory)
  }

  /// `false`, `true` for the default, or an animation without a key path and values.
  func action(_ json: JSON) throws -> Action {
    if let isOn = json.bool { return isOn ? .animate(.standard) : .none }
    guard let object = json.object else { throw json.mismatch("an animation, or false for none") }
    let kind = try Self.kind(of: json)
    guard let known = kind.actionFields else {
      let message = "a change animates by a basic, spring or transition animation; use the op animate for a \(kind)"
      throw RequestError(.invalidValue, message, path: [.key("type")])
    }
    if let (key, _) = object.members.first(where: { kind.fields.contains($0.key) && !known.contains($0.key) }) {
      let message = "\(key.quoted) has no place here: the change itself gives the key path and the values"
      throw RequestError(.unknownField, message, path: [.key(key)])
    }
    let fields = try Fields(json, known: known)
    return .animate(
      try assemble(kind, fields, groupDuration: nil, curve: kind == .spring ? .linear : .default) { _ in
        kind == .transition ? try transition(fields) : .implicit
      })
  }

  private func animation(_ json: JSON, groupDuration: Double?, depth: Int, parts: inout Int) throws -> Animation {
    parts += 1
    guard parts <= Self.mostParts, depth <= Self.deepestGroup else {
      throw RequestError(
        .invalidValue, "a group may hold \(Self.mostParts) animations in all, nested \(Self.deepestGroup) deep")
    }
    let kind = try Self.kind(of: json)
    let fields = try Fields(json, known: kind.fields)
    return try assemble(kind, fields, groupDuration: groupDuration, curve: .linear) { duration in
      switch kind {
      case .transition: try transition(fields)
      case .basic, .spring, .keyframe: .property(try property(fields, isKeyframed: kind == .keyframe))
      case .group:
        .group(
          try fields.required("animations") { list in
            try list.asList { try animation($0, groupDuration: duration, depth: depth + 1, parts: &parts) }
          })
      }
    }
  }

  private func assemble(
    _ kind: AnimationType, _ fields: Fields, groupDuration: Double?, curve: TimingFunction,
    effect: (_ duration: Double) throws -> Animation.Effect
  ) throws -> Animation {
    let given = try fields.optional("duration") { try $0.asDuration() }
      .flatMap { $0 > 0 ? max($0, Self.shortestDuration) : nil }
    let spring = kind == .spring ? try Self.spring(fields, duration: given) : nil
    var timing = try Self.timing(
      fields, duration: spring?.settlingTime ?? given ?? groupDuration ?? Animation.defaultDuration)
    let isRemoved = try fields.optional("removedOnCompletion") { try $0.asBool() } ?? true
    let beginTime = try fields.optional("beginTime") { try $0.asTime() }
    try fields.atMostOne(of: "beginTime", "beginDate")
    let beginDate = try fields.optional("beginDate") { json in
      guard groupDuration == nil else {
        throw RequestError(.invalidValue, "only the outermost group can be anchored to the wall clock")
      }
      return try json.asDate()
    }
    // Within a group nothing is removed before the group is.
    if groupDuration != nil { timing.beginTime += beginTime ?? 0 } else if isRemoved { timing.fillsForwards = false }
    let effect = try effect(timing.duration)
    let curve = try fields.optional("timingFunction", values.curve) ?? curve
    var isAdditiveChange = false
    if case .implicit = effect { isAdditiveChange = try fields.flag("additive") ?? false }
    return Animation(
      effect, timing: timing, beginTime: beginTime, beginDate: beginDate, curve: curve, spring: spring,
      removedOnCompletion: isRemoved,
      isAdditiveChange: isAdditiveChange, memory: try Self.reserveMemory(for: effect, fields))
  }

  /// For what goes beyond a plain playback: keyframes, paths, lists and long curves.
  private static func reserveMemory(for effect: Animation.Effect, _ fields: Fields) throws -> Reservation? {
    var bytes = 0
    for key in ["timingFunction", "timingFunctions"] {
      if let curves = fields.object[key], curves.footprint > Footprint.playback {
        bytes += bytesPerCurveByte * curves.footprint
      }
    }
    switch effect {
    case .group(let children): bytes += children.count * Footprint.playback
    case .property(let property):
      switch property.source {
      case .basic: break
      case .path(let motion): bytes += motion.measure.segmentCount * Footprint.motionPathSegment
      case .keyframes(let values, _):
        bytes += values.reduce(0) { $0 + Footprint.keyframe(of: property.path) + $1.footprint }
      }
    case .implicit, .transition: break
    }
    return bytes == 0 ? nil : try MemoryBudget.shared.reserve(bytes, .lasting, for: "the animation")
  }

  private static func kind(of json: JSON) throws -> AnimationType {
    guard let name = try json.asObject()["type"], !name.isNull else { return .basic }
    return try at(.key("type")) { try name.asChoice("animation type") }
  }

  private static func timing(_ fields: Fields, duration: Double) throws -> MediaTiming {
    var timing = MediaTiming(duration: duration)
    timing.beginTime = try fields.optional("delay") { try $0.asDuration() } ?? 0
    timing.speed = try fields.optional("speed") { try $0.asNumber(in: speeds) } ?? 1
    timing.timeOffset = try fields.optional("timeOffset") { try $0.asTime() } ?? 0
    timing.autoreverses = try fields.optional("autoreverses") { try $0.asBool() } ?? false
    let fill: FillMode = try fields.optional("fillMode") { try $0.asChoice("fill mode") } ?? .removed
    timing.fillsBackwards = fill == .backwards || fill == .both || timing.beginTime > 0
    timing.fillsForwards = fill == .forwards || fill == .both

    let count: Double? = try fields.optional("repeatCount") { json in
      if json.string == "infinite" { return .infinity }
      guard let number = json.number else { throw json.mismatch("a number or \"infinite\"") }
      // Apple's way to say "for ever" is the largest float.
      return number > JSON.largestMagnitude ? .infinity : try json.asNumber(in: 0...JSON.largestMagnitude)
    }
    let span = try fields.optional("repeatDuration") { $0.string == "infinite" ? .infinity : try $0.asDuration() } ?? 0
    let repeats = count.flatMap { $0 > 0 ? $0 : nil } ?? 1
    timing.activeDuration = span > 0 ? span : duration * (timing.autoreverses ? 2 : 1) * repeats
    return timing
  }

  private static func spring(_ fields: Fields, duration: Double?) throws -> Spring {
    for physical in AnimationType.physicalFields where fields.has(physical) {
      guard let other = ["bounce", "duration"].first(where: fields.has) else { break }
      let message =
        "a spring is either physical (mass, stiffness, damping) or perceptual (duration, bounce), "
        + "so \(physical.quoted) and \(other.quoted) exclude each other"
      throw RequestError(.conflictingFields, message, path: [.key(other)])
    }
    let bounce = try fields.optional("bounce") { try $0.asNumber(in: bounces) }
    if bounce != nil || duration != nil {
      return Spring(duration: duration ?? defaultSpring.duration, bounce: bounce ?? 0)
    }
    return Spring(
      mass: try fields.optional("mass") { try $0.asNumber(in: smallestConstant...largestConstant) }
        ?? defaultSpring.mass,
      stiffness: try fields.optional("stiffness") { try $0.asNumber(in: smallestConstant...largestConstant) }
        ?? defaultSpring.stiffness,
      damping: try fields.optional("damping") { try $0.asNumber(in: 0...largestConstant) } ?? defaultSpring.damping,
      initialVelocity: try fields.optional("initialVelocity") {
        try $0.asNumber(in: -largestConstant...largestConstant)
      } ?? 0,
      allowsOverdamping: try fields.optional("allowsOverdamping") { try $0.asBool() } ?? false)
  }

  private func transition(_ fields: Fields) throws -> Animation.Effect {
    let style: Transition.Style = try fields.optional("style") { try $0.asChoice("transition style") } ?? .fade
    let image = try fields.optional("image") { json in
      guard style == .dissolve else { throw RequestError(.invalidValue, "only the style \"dissolve\" takes an image") }
      return try values.image(ValueReader.name(json), .image)
    }
    return .transition(
      Transition(style: style, edge: try fields.optional("from") { try $0.asChoice("edge") } ?? .left, image: image))
  }

  private func property(_ fields: Fields, isKeyframed: Bool) throws -> PropertyAnimation {
    let path = try fields.required("keyPath") { json in
      let path = try PropertyPath.parse(json.asString(), on: type).asNumber
      try path.requireAnimatable()
      return path
    }
    func read(_ json: JSON) throws -> Value { try values.value(json, for: path, on: type, isBounded: false) }
    func isOn(_ key: String) throws -> Bool { try fields.optional(key) { try $0.asBool() } ?? false }

    var animation = PropertyAnimation(
      path: path, source: try isKeyframed ? KeyframeReader(fields, path).source(read) : Self.ends(fields, read))
    animation.isAdditive = try isOn("additive")
    animation.isCumulative = try isOn("cumulative")
    animation.updatesModel = try isOn("updatesModel")
    let sum = fields.has("by") ? "by" : animation.isAdditive ? "additive" : animation.isCumulative ? "cumulative" : nil
    if let sum, path.form == .object || path.interpolation != .continuous {
      let message = "values of \(path.name.quoted) cannot be added up, so \(sum.quoted) does not apply"
      throw RequestError(.invalidValue, message, path: [.key(sum)])
    }
    return animation
  }

  private static func ends(_ fields: Fields, _ read: (JSON) throws -> Value) throws -> PropertyAnimation.Source {
    if fields.has("from"), fields.has("to"), fields.has("by") {
      throw RequestError(.conflictingFields, "give at most two of \"from\", \"to\" and \"by\"", path: [.key("by")])
    }
    return .basic(
      from: try fields.optional("from", read), to: try fields.optional("to", read), by: try fields.optional("by", read))
  }
}
