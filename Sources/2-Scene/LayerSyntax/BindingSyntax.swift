import Dates
import Geometry
import Layers
import Wire

/// Reads one entry of `bind`.
struct BindingReader {
  private static let forms: JSONObject = [
    "id": Schema.string, "keyPath": Schema.string, "clock": Schema.string, "zone": Schema.string,
    "secondsUntil": Schema.date, "input": ["type": "array"], "output": ["type": "array"], "clamp": Schema.boolean,
    "step": ["type": "number", "exclusiveMinimum": 0], "format": Schema.string,
  ]
  private static let sources: [String] = ["keyPath", "clock", "secondsUntil"]
  private static let steps: ClosedRange<Double> = 1e-9...JSON.largestMagnitude
  private static let defaultFormat: String = "%.0f"

  static let schema: JSON = ["type": "object", "additionalProperties": Schema.objectWithVariables(forms)]

  private let values: ValueReader
  private let type: LayerType
  private let target: PropertyPath
  private let fields: Fields

  static func bindings(_ json: JSON, on type: LayerType, values: ValueReader) throws -> Value {
    let members = try json.asObject().members.filter { !$0.value.isNull }
    guard members.count <= ValueKind.longestList else {
      throw RequestError(.limitExceeded, "a layer may have at most \(ValueKind.longestList) bindings")
    }
    let entries = try members.map { key, json in
      try at(.key(key)) { try BindingReader(json, target: key, on: type, values: values).binding() }
    }
    guard !entries.isEmpty else { return .none }
    return .bindings(Bindings(entries.sorted { PropertyPath.appliesBefore($0.target, $1.target) }, source: json))
  }

  private init(_ json: JSON, target name: String, on type: LayerType, values: ValueReader) throws {
    self.values = values
    self.type = type
    target = try PropertyPath.parse(name, on: type).asNumber
    guard target.interpolation != .none || target.property == .string || target.property == .timeOffset else {
      throw RequestError(.invalidValue, "\(name.quoted) cannot be bound, since it cannot be animated")
    }
    fields = try Fields(json, known: Self.forms.members.map(\.key))
  }

  private var isText: Bool { target.property == .string }

  private func binding() throws -> Binding {
    try fields.atMostOne(of: "keyPath", "clock", "secondsUntil")
    guard Self.sources.contains(where: fields.has) else {
      let message = "a binding needs a source: a \"keyPath\", a \"clock\" or \"secondsUntil\""
      throw RequestError(.missingField, message, path: [.key("keyPath")])
    }
    try refuse(["id"], unless: fields.has("keyPath"), "it goes with a \"keyPath\"")
    try refuse(["zone"], unless: fields.has("clock"), "it goes with a \"clock\"")
    try refuse(["clock", "format"], unless: isText, "it makes a text, so it is for the key path \"string\"")
    try refuse(
      ["input", "output", "clamp", "step", "format"], unless: !fields.has("clock"), "a clock is a text already")
    let source = try source()
    let outputs = try isText || target.isSingleNumber ? [] : fields.required("output", mixableValues)
    let format = try fields.optional("format") { try NumberFormat($0.asString()) }
    return Binding(
      target: target, source: source, map: try map(places: outputs.count), outputs: outputs,
      format: try format ?? (isText ? NumberFormat(Self.defaultFormat) : nil))
  }

  private func source() throws -> Binding.Source {
    if let date = try fields.optional("secondsUntil", { try $0.asDate() }) { return .secondsUntil(date) }
    if fields.has("clock") {
      let zone = try fields.zone()
      return .clock(try fields.required("clock") { try ClockFormat($0.asString(), zone: zone) })
    }
    let id = try fields.optional("id", ValueReader.name)
    let path = try fields.required("keyPath") { json in
      let name = try json.asString()
      // The other layer may not exist yet, so it can be of any type.
      let owner = LayerType.layers.first { id != nil && (try? PropertyPath.parse(name, on: $0)) != nil } ?? type
      let path = try PropertyPath.parse(name, on: owner).asNumber
      guard path.isSingleNumber || path.kind.isBool else {
        throw RequestError(.invalidValue, "a source is one number, such as \"position.x\", and \(name.quoted) is not")
      }
      return path
    }
    return .value(id: id, path)
  }

  /// `places` is the number of values to mix, or 0 if the target takes a number.
  private func map(places: Int) throws -> NumberMap {
    let clamps = try fields.flag("clamp") ?? true
    let step = try fields.number("step", in: Self.steps) ?? 0
    let anything = -JSON.largestMagnitude...JSON.largestMagnitude
    guard fields.has("input") || fields.has("output") else {
      return NumberMap(limits: clamps && fields.has("secondsUntil") ? 0...anything.upperBound : anything, step: step)
    }
    let inputs = try fields.required("input", Self.risingNumbers)
    let outputs = try fields.required("output") { json in
      guard json.array?.count ?? inputs.count == inputs.count else {
        throw RequestError(.invalidValue, "there must be as many outputs as inputs, which is \(inputs.count)")
      }
      return places > 0 ? (0..<places).map(Double.init) : try json.asList(number)
    }
    return NumberMap(
      points: zip(inputs, outputs).map(Point.init), limits: clamps ? inputs[0]...inputs[inputs.count - 1] : anything,
      step: step, roundsInput: places > 0)
  }

  private static func risingNumbers(_ json: JSON) throws -> [Double] {
    guard (2...ValueKind.longestList).contains(json.array?.count ?? 2) else {
      throw RequestError(.invalidValue, "there must be from 2 to \(ValueKind.longestList) inputs")
    }
    let numbers = try json.asList { try $0.asNumber() }
    if let index = numbers.indices.dropFirst().first(where: { numbers[$0] <= numbers[$0 - 1] }) {
      let message = "the inputs must rise; to turn a binding round, let the outputs fall"
      throw RequestError(.invalidValue, message, path: [.index(index)])
    }
    return numbers
  }

  private func number(_ json: JSON) throws -> Double {
    guard !isText, !json.isNull else { return try json.asNumber() }
    return try values.value(json, for: target, on: type, isBounded: false).vector[target.lanes.lowerBound]
  }

  private func mixableValues(_ json: JSON) throws -> [Value] {
    guard (2...ValueKind.longestList).contains(json.array?.count ?? 2) else {
      throw RequestError(.invalidValue, "there must be from 2 to \(ValueKind.longestList) outputs")
    }
    return try json.asList { try values.value($0, for: target, on: type, isBounded: false) }
  }

  private func refuse(_ keys: [String], unless isAllowed: Bool, _ reason: String) throws {
    guard !isAllowed, let key = keys.first(where: fields.has) else { return }
    throw RequestError(.conflictingFields, "\(key.quoted) has no place here: \(reason)", path: [.key(key)])
  }
}

extension ValueKind {
  fileprivate var isBool: Bool { if case .bool = self { true } else { false } }
}
