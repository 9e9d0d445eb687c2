import Glibc

extension Path {
  /// Bounds on parsed paths, which keep the work and the arithmetic on them in range.
  public static let largestCoordinate: Double = 1e9
  public static let mostSegments: Int = 100_000

  /// Reads SVG path data. Quadratic curves and arcs become cubic curves.
  public init(svg: String) throws {
    var reader = SVGReader(svg)
    self.init(segments: try reader.readAll())
  }

  /// SVG path data that reads back as exactly this path.
  public var svg: String {
    func text(_ points: Point...) -> String {
      points.flatMap { [$0.x, $0.y] }.map { Int32(exactly: $0)?.description ?? $0.description }.joined(separator: " ")
    }
    return segments.map { segment in
      switch segment {
      case .move(let point): "M" + text(point)
      case .line(let point): "L" + text(point)
      case .curve(let first, let second, let end): "C" + text(first, second, end)
      case .close: "Z"
      }
    }.joined(separator: " ")
  }
}

private struct SVGReader {
  private var scanner: TextScanner
  private var segments: [Path.Segment] = []
  private var current: Point = .zero
  private var subpathStart: Point = .zero
  /// The last control point of the previous command, which `S` and `T` reflect.
  private var cubicControl: Point?
  private var quadraticControl: Point?

  init(_ text: String) {
    scanner = TextScanner(text)
  }

  mutating func readAll() throws -> [Path.Segment] {
    scanner.skipSpaces()
    if let first = scanner.next, first != "M", first != "m" { throw scanner.expected("path data to begin with M") }
    while var command = scanner.next {
      guard "MLHVCSQTAZmlhvcsqtaz".unicodeScalars.contains(command), scanner.skip(command) else {
        throw scanner.expected("a path command (M, L, H, V, C, S, Q, T, A or Z)")
      }
      scanner.skipSpaces()
      repeat {
        try read(command)
        if command == "M" { command = "L" } else if command == "m" { command = "l" }
      } while command != "Z" && command != "z" && scanner.next?.isLetter == false
    }
    return segments
  }

  private mutating func read(_ command: Unicode.Scalar) throws {
    let origin = command.value >= 97 ? current : .zero
    let mirroredCubic = current * 2 - (cubicControl ?? current)
    let mirroredQuadratic = current * 2 - (quadraticControl ?? current)
    (cubicControl, quadraticControl) = (nil, nil)
    switch command {
    case "M", "m": try add(.move(point(from: origin)))
    case "L", "l": try add(.line(point(from: origin)))
    case "H", "h": try add(.line(Point(origin.x + number(), current.y)))
    case "V", "v": try add(.line(Point(current.x, origin.y + number())))
    case "C", "c": try readCubic(control: point(from: origin), origin: origin)
    case "S", "s": try readCubic(control: mirroredCubic, origin: origin)
    case "Q", "q": try readQuadratic(control: point(from: origin), origin: origin)
    case "T", "t": try readQuadratic(control: mirroredQuadratic, origin: origin)
    case "A", "a": try readArc(origin: origin)
    default: if segments.last != .close { try add(.close) }
    }
  }

  private mutating func readCubic(control: Point, origin: Point) throws {
    let second = try point(from: origin)
    try add(.curve(control, second, point(from: origin)))
    cubicControl = second
  }

  private mutating func readQuadratic(control: Point, origin: Point) throws {
    let end = try point(from: origin)
    try add(.curve((current + control * 2) / 3, (end + control * 2) / 3, end))
    quadraticControl = control
  }

  private mutating func readArc(origin: Point) throws {
    let arc = try Arc(radii: point(from: .zero), tilt: number() * .pi / 180, isLarge: flag(), isClockwise: flag())
    for segment in arc.segments(from: current, to: try point(from: origin)) { try add(segment) }
  }

  private mutating func add(_ segment: Path.Segment) throws {
    if case .move(let point) = segment {
      subpathStart = point
    } else if segments.last == .close {
      segments.append(.move(subpathStart))
    }
    switch segment {
    case .move(let end), .line(let end): current = try checked(end)
    case .curve(let first, let second, let end): (_, _, current) = try (checked(first), checked(second), checked(end))
    case .close: current = subpathStart
    }
    segments.append(segment)
    if segments.count > Path.mostSegments {
      throw SyntaxError("a path may have at most \(Path.mostSegments) segments, passed at offset \(scanner.offset)")
    }
  }

  private func checked(_ point: Point) throws -> Point {
    if abs(point.x) <= Path.largestCoordinate, abs(point.y) <= Path.largestCoordinate { return point }
    throw SyntaxError("the coordinates before offset \(scanner.offset) must be within ±\(Int(Path.largestCoordinate))")
  }

  private mutating func point(from origin: Point) throws -> Point { try origin + Point(number(), number()) }

  private mutating func number() throws -> Double {
    guard let value = scanner.readNumber() else { throw scanner.expected("a number") }
    skipSeparator()
    return value
  }

  /// A flag is one digit, and needs no separator after it.
  private mutating func flag() throws -> Bool {
    let isSet = scanner.skip("1")
    guard isSet || scanner.skip("0") else { throw scanner.expected("an arc flag (0 or 1)") }
    skipSeparator()
    return isSet
  }

  private mutating func skipSeparator() {
    scanner.skipSpaces()
    if scanner.skip(",") { scanner.skipSpaces() }
  }
}

/// An SVG arc command, less its ends.
private struct Arc {
  var radii: Point
  var tilt: Double
  var isLarge: Bool
  var isClockwise: Bool

  /// Curves of at most a quarter turn each. The work is done in the space where the ellipse is a unit circle.
  func segments(from start: Point, to end: Point) -> [Path.Segment] {
    guard start != end else { return [] }
    let (xAxis, yAxis) = (Point(cos(tilt), sin(tilt)), Point(-sin(tilt), cos(tilt)))
    let halfChord = (end - start) / 2
    let unitHalfChord = Point(halfChord.dot(xAxis) / abs(radii.x), halfChord.dot(yAxis) / abs(radii.y))
    let reach = unitHalfChord.length
    guard reach.isFinite, reach > 0 else { return [.line(end)] }

    // Radii too small to span the chord grow until they do.
    let growth = max(reach, 1)
    let shortSweep = 2 * asin(min(reach, 1))
    let sweep = (isLarge ? 2 * .pi - shortSweep : shortSweep) * (isClockwise ? 1 : -1)
    let firstHeading = atan2(unitHalfChord.y, unitHalfChord.x) - sweep / 2
    func offset(heading: Double, length: Double) -> Point {
      let (across, down) = (abs(radii.x) * cos(heading), abs(radii.y) * sin(heading))
      return (xAxis * across + yAxis * down) * (length * growth)
    }

    let count = max(1, Int(ceilingOf: abs(sweep) / (.pi / 2) - 1e-6))
    let step = sweep / Double(count)
    let handle = 4 * tan(abs(step) / 4) / 3
    var from = start
    return (0..<count).map { index in
      let heading = firstHeading + step * Double(index)
      let to = index == count - 1 ? end : from + offset(heading: heading + step / 2, length: 2 * sin(abs(step) / 2))
      defer { from = to }
      return .curve(
        from + offset(heading: heading, length: handle), to - offset(heading: heading + step, length: handle), to)
    }
  }
}
