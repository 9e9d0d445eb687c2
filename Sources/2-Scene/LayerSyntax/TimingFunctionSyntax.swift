import Geometry
import Motion
import Wire

extension TimingFunction {
  static let named: KeyValuePairs<String, TimingFunction> = [
    "linear": .linear, "easeIn": .easeIn, "easeOut": .easeOut, "easeInEaseOut": .easeInEaseOut, "default": .default,
    "ease": .default, "ease-in": .easeIn, "ease-out": .easeOut, "ease-in-out": .easeInEaseOut,
    "step-start": .steps(count: 1, jumpsAtStart: true, jumpsAtEnd: false),
    "step-end": .steps(count: 1, jumpsAtStart: false, jumpsAtEnd: true),
  ]

  private static let names: [String] = named.map(\.key)
  private static let overshoot: ClosedRange<Double> = -1e6...1e6
  private static let mostSteps: Int = 1_000_000
  private static let mostStops: Int = 4096

  init(json: JSON) throws {
    guard let text = json.string else {
      self = try Self.bezier(json.asNumbers(count: 4, "a timing function: a name, [x1, y1, x2, y2] or a CSS easing"))
      return
    }
    guard text.utf8.contains(UInt8(ascii: "(")) else {
      self = Self.named[try json.asChoice("timing function", among: Self.names)].value
      return
    }
    self = try translatingSyntaxErrors {
      let functions = try CSSFunction.list(in: text)
      guard functions.count == 1 else { throw SyntaxError("a timing function is one CSS function") }
      return try Self.easing(functions[0])
    }
  }

  private static func easing(_ function: CSSFunction) throws -> TimingFunction {
    switch function.name {
    case "cubic-bezier":
      try function.requireArguments(4...4)
      return try bezier(function.arguments.map(number))
    case "steps": return try steps(function)
    case "linear": return try polyline(function)
    default:
      throw RequestError.unknown(
        "easing", function.name, among: ["cubic-bezier", "steps", "linear"], reason: .invalidValue)
    }
  }

  private static func bezier(_ numbers: [Double]) throws -> TimingFunction {
    guard (0...1).contains(numbers[0]), (0...1).contains(numbers[2]) else {
      throw RequestError(.invalidValue, "x1 and x2 of a Bézier curve must be in 0…1; only y1 and y2 may overshoot")
    }
    return .bezier(
      Bezier(numbers[0], try numbers[1].checked(in: overshoot), numbers[2], try numbers[3].checked(in: overshoot)))
  }

  private static func steps(_ function: CSSFunction) throws -> TimingFunction {
    try function.requireArguments(1...2)
    let positions = ["jump-start", "start", "jump-both", "jump-end", "end", "jump-none"]
    let given = JSON.string(function.arguments.count == 2 ? function.arguments[1] : "end")
    let position = positions[try given.asChoice("step position", among: positions)]
    let leastSteps = position == "jump-none" ? 2 : 1
    let count = try JSON.number(number(function.arguments[0])).asInteger(in: leastSteps...mostSteps)
    let jumpsTwice = position == "jump-both"
    return .steps(
      count: count, jumpsAtStart: jumpsTwice || position.hasSuffix("start"),
      jumpsAtEnd: jumpsTwice || position.hasSuffix("end"))
  }

  /// Stops without an input are spread evenly between those that have one.
  private static func polyline(_ function: CSSFunction) throws -> TimingFunction {
    try function.requireArguments(2...mostStops)
    var stops: [(input: Double?, output: Double)] = []
    var reached = -Double.infinity
    for (index, argument) in function.arguments.enumerated() {
      let words = CSSFunction.words(in: argument)
      let outputs = try words.filter { !$0.hasSuffix("%") }.map(number)
      var inputs = try words.filter { $0.hasSuffix("%") }.map { try number(String($0.dropLast())) / 100 }
      guard outputs.count == 1, inputs.count <= 2 else {
        throw SyntaxError("a stop of linear() is a number and up to two percentages, not \(argument.quoted)")
      }
      if inputs.isEmpty, index == 0 { inputs = [0] }
      if inputs.isEmpty, index == function.arguments.count - 1 { inputs = [1] }
      if inputs.isEmpty { stops.append((nil, outputs[0])) }
      for input in inputs {
        reached = max(reached, input)
        stops.append((reached, outputs[0]))
      }
    }
    var points: [Point] = []
    for (index, stop) in stops.enumerated() {
      guard let input = stop.input else { continue }
      let start = points.last?.x ?? input
      let first = points.count
      for gap in first...index {
        let fraction = Double(gap - first + 1) / Double(index - first + 1)
        points.append(Point(start.mixed(with: input, by: fraction), stops[gap].output))
      }
    }
    return .polyline(points)
  }

  private static func number(_ text: String) throws -> Double {
    try parseNumber(text).checked(in: overshoot)
  }
}
