import Geometry

/// All property values of one layer or emitter cell. Copies share their storage until one is written.
public struct LayerValues: Sendable {
  public let type: LayerType
  public var vectors: Vectors
  public var cells: [LayerValues] = []
  @usableFromInline var objects: [(property: Property, value: Value)] = []
  /// What animations lay over `objects`.
  @usableFromInline var blends: [(property: Property, blend: Blend)] = []

  private static let defaults: [LayerType: [SIMD4<Double>]] = Dictionary(
    uniqueKeysWithValues: LayerType.allCases.map { ($0, Property.defaultVectors(for: $0)) })

  /// Every property at its default.
  public init(_ type: LayerType) {
    self.type = type
    vectors = Vectors(defaults: Self.defaults[type] ?? [])
  }

  /// False means that the property is certainly at its default, which is cheaper to learn than its value.
  @inlinable @inline(__always) public func mayDiffer(_ property: Property) -> Bool { vectors.has(property.slot) }
  @inlinable @inline(__always) public subscript(property: Property) -> Double { vectors[property.slot].x }
  @inlinable @inline(__always) public func flag(_ property: Property) -> Bool { self[property] >= 0.5 }
  @inlinable @inline(__always) public func color(_ property: Property) -> Color {
    Color(vectors[property.slot]).clamped
  }
  @inlinable @inline(__always) public func integer(_ property: Property) -> Int { Int(nearest: self[property]) }

  @inlinable @inline(__always) public func point(_ property: Property) -> Point {
    let vector = vectors[property.slot]
    return Point(vector.x, vector.y)
  }

  @inlinable @inline(__always) public func size(_ property: Property) -> Size {
    let vector = vectors[property.slot]
    return Size(max(vector.x, 0), max(vector.y, 0))
  }

  @inlinable @inline(__always) public func rect(_ property: Property) -> Rect {
    let vector = vectors[property.slot]
    return Rect(x: vector.x, y: vector.y, width: max(vector.z, 0), height: max(vector.w, 0))
  }

  @inlinable @inline(__always) public func choice<Choice: CaseIterable>(_ property: Property) -> Choice
  where Choice.AllCases == [Choice] {
    let index = max(integer(property), 0)
    let choices = Choice.allCases
    return choices[min(index, choices.count - 1)]
  }

  @inlinable @inline(__always) public func hasTransform(_ property: Property) -> Bool {
    vectors.has(property.slot, count: TransformValue.slotCount)
  }

  @inlinable public subscript(transform property: Property) -> TransformValue {
    @inline(__always) get {
      var value = TransformValue()
      let slot = property.slot
      for index in 0..<TransformValue.slotCount where vectors.has(slot + index) { value[index] = vectors[slot + index] }
      return value
    }
    set {
      let slot = property.slot
      for index in 0..<TransformValue.slotCount where vectors[slot + index] != newValue[index] {
        vectors[slot + index] = newValue[index]
      }
    }
  }

  /// A value that is no vector, as set.
  @inlinable public subscript(object property: Property) -> Value {
    @inline(__always) get {
      for index in objects.indices where objects[index].property == property { return objects[index].value }
      return .none
    }
    set {
      objects.removeAll { $0.property == property }
      if newValue != .none { objects.append((property, newValue)) }
    }
  }

  /// The values of `pressed` or of `focused`.
  public func assignments(of state: Property) -> [Assignment] {
    if case .pressed(let assignments) = self[object: state] { assignments } else { [] }
  }

  @inlinable public var hasObjects: Bool { !objects.isEmpty || !blends.isEmpty }

  /// A value that is no vector, as shown.
  @inlinable public subscript(blend property: Property) -> Blend {
    @inline(__always) get {
      for index in blends.indices where blends[index].property == property { return blends[index].blend }
      let value = self[object: property]
      return Blend(from: value, to: value, fraction: 1)
    }
    set {
      if let index = blends.firstIndex(where: { $0.property == property }) {
        blends[index].blend = newValue
      } else {
        blends.append((property, newValue))
      }
    }
  }

  /// Undoes what animations wrote. Objects are not copied: whoever changes them in the model copies it whole.
  @inlinable public mutating func restore(from model: inout LayerValues) {
    vectors.restore(from: &model.vectors)
    if !blends.isEmpty { blends.removeAll(keepingCapacity: true) }
    for index in cells.indices { cells[index].restore(from: &model.cells[index]) }
  }

  /// See `Footprint`.
  public var footprint: Int {
    var bytes = vectors.stored.count * Footprint.vector
    for index in objects.indices { bytes += Footprint.object + objects[index].value.footprint }
    for index in cells.indices { bytes += Footprint.cell + cells[index].footprint }
    return bytes
  }

  /// Tells which properties are set, whatever their values.
  public var keyFingerprint: UInt64 {
    var sum = objects.reduce(UInt64(0)) { $0 &+ UInt64($1.property.rawValue).scrambled }
    for word in vectors.present.indices { sum = (sum ^ vectors.present[word]).scrambled }
    return sum
  }

  @inlinable public var fingerprint: UInt64 {
    var sum = vectors.fingerprint
    // No variable is drawn.
    for index in blends.indices where blends[index].property != .variables {
      sum = sum.scrambled ^ blends[index].blend.fraction.bitPattern
      sum = sum.scrambled ^ blends[index].blend.from.fingerprint ^ blends[index].blend.to.fingerprint.scrambled
    }
    for index in cells.indices { sum = sum.scrambled ^ cells[index].fingerprint }
    return sum
  }
}

extension LayerValues: Equatable {
  public static func == (a: LayerValues, b: LayerValues) -> Bool {
    a.type == b.type && a.cells == b.cells && (0..<Property.slotCount).allSatisfy { a.vectors[$0] == b.vectors[$0] }
      && a.objects.count == b.objects.count && a.objects.allSatisfy { b[object: $0.property] == $0.value }
  }
}

extension Value {
  /// Tells apart the values that an animation can hold.
  @usableFromInline var fingerprint: UInt64 {
    switch self {
    case .image(let slot): UInt64(UInt(bitPattern: ObjectIdentifier(slot)))
    case .layout(let text): UInt64(UInt(bitPattern: ObjectIdentifier(text)))
    case .outline(let outline): UInt64(UInt(bitPattern: ObjectIdentifier(outline)))
    case .list(let list): UInt64(truncatingIfNeeded: list.hashValue)
    case .filter(let functions): UInt64(truncatingIfNeeded: functions.hashValue)
    default: 0
    }
  }
}
