import Geometry
import Layers
import Memory
import Wire

extension JSON {
  public func asPoint() throws -> Point {
    let numbers = try asNumbers(count: 2, "a point [x, y]")
    return Point(numbers[0], numbers[1])
  }

  public func asSize() throws -> Size {
    let numbers = try asNumbers(count: 2, "a size [width, height]")
    return Size(try nonNegative(numbers, 0), try nonNegative(numbers, 1))
  }

  public func asRect() throws -> Rect {
    let numbers = try asOriginAndSize()
    return Rect(x: numbers.x, y: numbers.y, width: numbers.z, height: numbers.w)
  }

  /// A rect as it was written. A `Rect` keeps edges, and would round the size.
  func asOriginAndSize() throws -> SIMD4<Double> {
    let numbers = try asNumbers(count: 4, "a rect [x, y, width, height]")
    return SIMD4(numbers[0], numbers[1], try nonNegative(numbers, 2), try nonNegative(numbers, 3))
  }

  /// Radians, or text such as `"45deg"`.
  public func asAngle() throws -> Double {
    try asQuantity("an angle in radians, or as \"45deg\" or \"1turn\"", parseAngle)
  }

  /// Seconds, or text such as `"250ms"`.
  public func asTime() throws -> Double {
    try asQuantity("a time in seconds, or as \"250ms\"", parseTime)
  }

  /// A time that is not negative.
  public func asDuration() throws -> Double { try asTime().checked(in: 0...Self.largestMagnitude) }

  public func asPath() throws -> Path {
    guard let string else { throw mismatch("SVG path data, as \"M0 0 L10 10\"") }
    // Each segment takes a command or a separator, and the list doubles as it grows.
    let mostSegments = string.utf8.count { !(UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
    let memory = try MemoryBudget.shared.reserve(
      3 * mostSegments * Self.segmentBytes, .request, for: "reading the path")
    return try withExtendedLifetime(memory) { try translatingSyntaxErrors { try Path(svg: string) } }
  }

  func asSharedPath() throws -> SharedPath {
    let path = try asPath()
    // The renderer may hold a morphed or trimmed copy.
    let bytes = (path.segments.capacity + path.segments.count) * Self.segmentBytes + footprint
    return SharedPath(path, source: string, memory: try MemoryBudget.shared.reserve(bytes, .lasting, for: "the path"))
  }

  private static let segmentBytes: Int = MemoryLayout<Path.Segment>.stride

  public init(_ point: Point) { self.init(numbers: [point.x, point.y]) }
  public init(_ size: Size) { self.init(numbers: [size.width, size.height]) }

  private func asQuantity(_ expected: String, _ parse: (String) throws -> Double) throws -> Double {
    if number != nil { return try asNumber() }
    guard let string else { throw mismatch(expected) }
    return try JSON.number(translatingSyntaxErrors { try parse(string) }).asNumber()
  }

  private func nonNegative(_ numbers: [Double], _ index: Int) throws -> Double {
    try at(.index(index)) { try numbers[index].checked(in: 0...Self.largestMagnitude) }
  }
}

func translatingSyntaxErrors<Result>(_ body: () throws -> Result) throws -> Result {
  do {
    return try body()
  } catch let error as SyntaxError {
    throw RequestError(.invalidValue, error.message)
  }
}
