import Testing

@testable import Layers

@Suite struct SlotTests {
  private func isTransform(_ property: Property) -> Bool {
    if case .transform = property.row.kind { true } else { false }
  }

  @Test func noTwoPropertiesOfTheTableShareASlot() {
    let slots = Property.allCases.filter { $0 != .contentOffset }.flatMap { property in
      property.slot..<property.slot + (isTransform(property) ? TransformValue.slotCount : 1)
    }
    #expect(Set(slots).count == slots.count)
    #expect(slots.allSatisfy((0..<Property.slotCount).contains) && Property.slotCount <= Vectors.capacity)
    #expect(Property.contentOffset.slot == Property.bounds.slot)
  }

  /// The slots of all other rows count up from `firstPlainSlot`, so no number of them can reach a transform.
  @Test func theTransformsLieBelowAllRowsInOneWord() {
    let transforms = Property.allCases.filter(isTransform)
    #expect(
      transforms.map(\.slot).sorted()
        == Array(stride(from: 0, to: Property.firstPlainSlot, by: TransformValue.slotCount)))
    #expect(Property.firstPlainSlot <= UInt64.bitWidth)
    for property in Property.allCases where !isTransform(property) && property != .contentOffset {
      #expect(property.slot == Property.firstPlainSlot + Int(property.rawValue))
    }
  }

  @Test(arguments: UInt64(1)...3) func everySlotUpToTheCapacityKeepsItsOwnValue(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    var wanted = [SIMD4<Double>](repeating: .zero, count: Vectors.capacity)
    var vectors = Vectors(defaults: wanted)
    var unwritten = Array(wanted.indices)
    while !unwritten.isEmpty {
      let slot = unwritten.remove(at: improviser.pick(Array(unwritten.indices)))
      wanted[slot] = SIMD4(repeating: Double(slot + 1))
      vectors[slot] = wanted[slot]
      try #require(wanted.indices.map { vectors[$0] } == wanted)
    }
  }
}
