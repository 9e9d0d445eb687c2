import Geometry
import Layers
import Motion
import Typography
import Wire

/// Turns JSON into the values of properties.
struct ValueReader {
  /// Finds the slot of an image by its name.
  var image: (String, ImageSlot.Kind) throws -> ImageSlot
  var curve: (JSON) throws -> TimingFunction = TimingFunction.init(json:)
  /// For templates: the limits, and the depth of the layer whose values are read, as far as it is known.
  var limits: SceneLimits = SceneLimits()
  var depth: Int = 0

  private static let longestName = 1024
  private static let mostCellLevels = 4
  /// The render thread goes through them for a touch.
  private static let mostHitSegments = 4096
  /// A number that misses its range by no more than this is taken as the bound.
  private static let roundingTolerance = 1e-9
  private static let decelerationRates: ClosedRange<Double> = 0.5...0.9999
  /// For `normal` and `fast`.
  private static let namedDecelerationRates: [Double] = [0.998, 0.99]

  /// For values that cannot hold an image.
  static var plain: ValueReader {
    ValueReader(image: { _, _ in throw RequestError(.notAvailable, "an image cannot be given here") })
  }

  /// An animation's values are not bounded by the property's range, since they may be offsets or overshoot it.
  func value(_ json: JSON, for path: PropertyPath, on type: LayerType, isBounded: Bool = true) throws -> Value {
    if json.isNull { return path.defaultValue(on: type) }
    if json["var"] != nil, path.property != .variables {
      throw RequestError(.wrongType, "a variable can stand only for a value of a layer, in a description or in \"set\"")
    }
    if path.property == .hitPath { return try Self.hitPath(json) }
    if path.form == .gradient { return try gradient(json, for: path) }
    guard !path.lanes.isEmpty else { return try object(json, path.kind, on: type, cellLevel: path.cell.count) }
    let packed = try Self.vector(json, path.kind, isBounded: isBounded)
    var vector = SIMD4<Double>.zero
    for lane in path.lanes { vector[lane] = packed[lane - path.lanes.lowerBound] }
    return .vector(vector)
  }

  /// Reads members that are key paths, in the order in which they apply.
  func assignments(_ members: some Collection<JSONObject.Member>, on type: LayerType, allowsVariables: Bool = false)
    throws
    -> [Assignment]
  {
    let assignments = try members.map { key, json in
      try at(.key(key)) {
        let path = try PropertyPath.parse(key, on: type)
        let deferred = allowsVariables ? try deferredValue(json, for: path, on: type) : nil
        return Assignment(path: path, value: try deferred ?? value(json, for: path, on: type))
      }
    }.sorted { PropertyPath.appliesBefore($0.path, $1.path) }
    return try deferringParts(of: assignments, readFrom: members, on: type)
  }

  private static func vector(_ json: JSON, _ kind: ValueKind, isBounded: Bool) throws -> SIMD4<Double> {
    func scalar(_ number: Double) -> SIMD4<Double> { SIMD4(number, 0, 0, 0) }
    if !isBounded, kind.width > 1, json.array?.count == kind.width, kind.width != 3 {
      return try json.asList { try $0.asNumber() }.enumerated().reduce(into: .zero) { $0[$1.offset] = $1.element }
    }
    switch kind {
    case .number(let range):
      let number = try json.asNumber()
      let nearest = number.clamped(range.lowerBound, range.upperBound)
      return scalar(
        !isBounded ? number : abs(nearest - number) < roundingTolerance ? nearest : try number.checked(in: range))
    case .integer(let range): return scalar(try isBounded ? Double(json.asInteger(in: range)) : json.asNumber())
    case .angle: return scalar(try json.asAngle())
    case .time: return scalar(try json.asTime())
    case .duration: return scalar(try isBounded ? json.asDuration() : json.asTime())
    case .bool: return scalar(try json.asBool() ? 1 : 0)
    case .fontWeight: return scalar(try json.asFontWeight())
    case .deceleration:
      guard json.string != nil else { return scalar(try json.asNumber(in: decelerationRates)) }
      return scalar(namedDecelerationRates[try json.asChoice("deceleration rate", among: ["normal", "fast"])])
    case .point, .offset: return SIMD4(try json.asPoint())
    case .size: return SIMD4(lowHalf: SIMD4(Rect(size: try json.asSize())).highHalf, highHalf: .zero)
    case .uniformScale: return SIMD4(repeating: try json.asNumber())
    case .rect: return try json.asOriginAndSize()
    case .color: return SIMD4(try json.asColor())
    case .insets(let range): return try LayoutSyntax.insets(json, in: range)
    case .gap: return try LayoutSyntax.gap(json)
    case .ratio: return scalar(try LayoutSyntax.ratio(json))
    case .dimension: return json == "none" ? .zero : try LayoutSyntax.length(json).vector
    case .choice(let names): return scalar(Double(try json.asChoice("value", among: names)))
    case .flags(let names): return scalar(Double(try flags(json, names)))
    default: return .zero
    }
  }

  private static func flags(_ json: JSON, _ names: [[String]]) throws -> Int {
    if json.number != nil { return try json.asInteger(in: 0...1 << names.count - 1) }
    return try json.asList { item in
      let name = try item.asString()
      return try names.firstIndex { $0.contains(name) } ?? item.asChoice("flag", among: names.map { $0[0] })
    }.reduce(0) { $0 | 1 << $1 }
  }

  private func object(_ json: JSON, _ kind: ValueKind, on type: LayerType, cellLevel: Int) throws -> Value {
    switch kind {
    case .transform: return .transform(try json.asTransform())
    case .path: return .outline(try json.asSharedPath())
    case .image: return .image(try image(Self.name(json), .image))
    case .source: return try sources(json, on: type)
    case .segment: return try Self.segment(json)
    case .filter: return try json.asFilter()
    case .colors: return try Self.list(json) { SIMD4(try $0.asColor()) }
    case .numbers(let range): return try Self.list(json) { SIMD4(try $0.asNumber(in: range), 0, 0, 0) }
    case .margin: return try LayoutSyntax.margin(json)
    case .inset: return try LayoutSyntax.inset(json)
    case .columns: return json == ["auto"] ? .none : try Self.list(json) { try LayoutSyntax.column($0).vector }
    case .name: return .name(try Self.name(json))
    case .font: return json.string == TextSpec.defaultFont ? .none : .name(try json.asFontName())
    case .text: return json.string == "" ? .none : .runs(try json.asTextRuns())
    case .fontFeatures: return json.array?.isEmpty == true ? .none : .features(try json.asFontFeatures())
    case .cells: return .cells(try cells(json, level: cellLevel + 1))
    case .gestures: return .gestures(try GestureRule.list(json))
    case .key: return .key(try KeyInput(Fields(json, known: ["name", "text"])))
    case .pressed: return .pressed(try pressed(json, on: type))
    case .draggable: return json.bool == false ? .none : .draggable(try Draggable(json: json), source: json)
    case .bindings: return try BindingReader.bindings(json, on: type, values: self)
    case .schedule: return .schedule(try Schedule(json: json))
    case .variables: return try Self.variables(json)
    case .variable: return try Self.variable(json)
    case .template: return try template(json)
    case .items:
      return try json.array?.isEmpty == true ? .none : .items(ItemList.empty.replacing(0..<0, with: Self.items(json)))
    default: return .none
    }
  }

  /// An id, a key or another name.
  static func name(_ json: JSON) throws -> String {
    let name = try json.asString()
    guard (1...longestName).contains(name.utf8.count) else {
      throw RequestError(.invalidValue, "a name must have from 1 to \(longestName) bytes")
    }
    return name
  }

  private static func list(_ json: JSON, _ read: (JSON) throws -> SIMD4<Double>) throws -> Value {
    guard json.array?.count ?? 0 <= ValueKind.longestList else {
      throw RequestError(.invalidValue, "this list may have at most \(ValueKind.longestList) entries")
    }
    let list = try json.asList(read)
    return list.isEmpty ? .none : .list(list)
  }

  private func gradient(_ json: JSON, for path: PropertyPath) throws -> Value {
    let fields = try Fields(json, known: GradientProperties.memberNames)
    return .gradient(
      try zip(GradientProperties.memberNames, path.gradientParts).compactMap { name, part in
        try fields.optional(name) { Assignment(path: part, value: try value($0, for: part, on: .shape)) }
      })
  }

  private static func hitPath(_ json: JSON) throws -> Value {
    let outline = try json.asSharedPath()
    guard outline.path.segments.count <= mostHitSegments else {
      throw RequestError(.invalidValue, "a path that takes touches may have at most \(mostHitSegments) segments")
    }
    return .outline(outline)
  }

  private func pressed(_ json: JSON, on type: LayerType) throws -> [Assignment] {
    let members = try json.asObject().members
    for (key, _) in members {
      try at(.key(key)) { try PropertyPath.parse(key, on: type).asNumber.requireAnimatable() }
    }
    return try assignments(members, on: type).map { assignment in
      guard assignment.path.variable != nil else { return assignment }
      let number = try at(.key(assignment.path.name)) { try (assignment.value.data ?? .null).asNumber() }
      return Assignment(path: assignment.path.asNumber, value: .vector(SIMD4(number, 0, 0, 0)))
    }
  }

  private func cells(_ json: JSON, level: Int) throws -> [LayerValues] {
    let count = json.array?.count ?? 0
    guard count <= ValueKind.longestList, level <= Self.mostCellLevels || count == 0 else {
      throw RequestError(
        .invalidValue, "a list may have \(ValueKind.longestList) cells, and cells may nest \(Self.mostCellLevels) deep")
    }
    var names: Set<String> = []
    return try json.asList { item in
      var cell = LayerValues(.cell)
      var object = try item.asObject()
      if let nested = object["emitterCells"], !nested.isNull {
        cell.cells = try at(.key("emitterCells")) { try cells(nested, level: level + 1) }
        object["emitterCells"] = nil
      }
      if let (key, _) = object.members.first(where: { $0.key.hasPrefix("emitterCells.") }) {
        throw RequestError(.unknownField, "give this value in the nested cell itself", path: [.key(key)])
      }
      for assignment in try assignments(object.members, on: .cell) { cell[assignment.path] = assignment.value }
      if let name = cell[object: .name].name {
        try at(.key("name")) { try LayerValues.checkCellName(name, isTaken: !names.insert(name).inserted) }
      }
      return cell
    }
  }
}

extension PropertyPath {
  func requireAnimatable() throws {
    guard interpolation == .none else { return }
    let advice =
      switch property.row.effect {
      case .typesetting where property != .bind: "; set it with an animation, which cross-fades the text"
      case .layout: "; set it with an animation, which moves the frames"
      case _ where form == .gradient: "; animate a part of it, such as \("\(name).colors".quoted)"
      default: ""
      }
    throw RequestError(.invalidValue, "\(name.quoted) cannot be animated\(advice)")
  }
}
