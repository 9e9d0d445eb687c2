// Where `Vectors` keeps each property: the transforms first, and then one slot for each row of the table.
// All of it is inlinable, so that the slot of a property that the code names is a constant.
extension Property {
  @inlinable public static var transformCount: Int { 3 }
  @inlinable public static var firstPlainSlot: Int { transformCount * TransformValue.slotCount }
  public static let slotCount: Int = firstPlainSlot + allCases.count

  /// The position among the properties whose kind is `transform`.
  @inlinable @inline(__always) public var transformIndex: Int? {
    switch self {
    case .transform: 0
    case .sublayerTransform: 1
    case .instanceTransform: 2
    default: nil
    }
  }

  /// A transform takes `TransformValue.slotCount` slots from here on. `contentOffset` is the origin of the bounds.
  @inlinable @inline(__always) public var slot: Int {
    if let transformIndex { return transformIndex * TransformValue.slotCount }
    if case .contentOffset = self { return Self.firstPlainSlot + Int(Property.bounds.rawValue) }
    return Self.firstPlainSlot + Int(rawValue)
  }

  /// The contents of all slots for a new layer. It stops the program if the slots do not match the table.
  static func defaultVectors(for type: LayerType) -> [SIMD4<Double>] {
    precondition(slotCount <= Vectors.capacity, "the table has more properties than Vectors has slots")
    var vectors = [SIMD4<Double>](repeating: .zero, count: slotCount)
    for property in allCases {
      let row = property.row
      if case .transform = row.kind {
        precondition(property.transformIndex ?? .max < transformCount, "\(property) needs a transformIndex")
        for index in 0..<TransformValue.slotCount { vectors[property.slot + index] = TransformValue()[index] }
      } else if row.kind.width > 0 {
        vectors[property.slot] = row.defaultVector(for: type)
      }
    }
    return vectors
  }
}
