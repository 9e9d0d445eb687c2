import Layers
import Testing

private final class Item: Sibling {
  /// How often the list has asked for or changed the position.
  var accesses: Int = 0
  private var position: Int = 0

  var siblingPosition: Int {
    get {
      accesses += 1
      return position
    }
    set {
      accesses += 1
      position = newValue
    }
  }
}

@Suite struct SiblingListTests {
  @Test(arguments: UInt64(1)...10) func itBehavesLikeAnArray(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    var array = (0..<40).map { _ in Item() }
    var list = SiblingList(array)
    for step in 0..<600 {
      let index = Int(improviser.number(0, Double(array.count + 1)))
      let item = index < array.count ? array[index] : nil
      // The list shrinks and grows in turns, so that gaps pile up and are filled again.
      if let item, improviser.chance(step / 50 % 2 == 0 ? 0.8 : 0.2) {
        array.remove(at: index)
        list.remove(item)
      } else if improviser.chance(0.05) {
        try #require(list.element(at: index) === item)
      } else {
        array.insert(Item(), at: index)
        list.insert(array[index], before: item)
      }
      try #require(list.elementsEqual(array, by: ===) && list.count == array.count && list.isEmpty == array.isEmpty)
      try #require(array.compactMap(list.element(after:)).elementsEqual(array.dropFirst(), by: ===))
    }
  }

  @Test func anElementIsFoundAfterManyInsertionsBeforeIt() {
    let first = Item()
    let last = Item()
    var list = SiblingList([first, last])
    for _ in 0..<100 { list.insert(Item(), before: first) }
    list.remove(last)
    #expect(list.count == 101 && list.element(at: 100) === first)
  }

  @Test func aStrangerIsLeftAlone() {
    let items = [Item(), Item()]
    var list = SiblingList(items)
    list.remove(Item())
    #expect(list.elementsEqual(items, by: ===) && list.element(after: Item()) == nil)
  }

  @Test func removingAllInRandomOrderTouchesEachAFewTimes() {
    var improviser = Improviser(seed: 1)
    let items = (0..<5000).map { _ in Item() }
    var list = SiblingList(items)
    let order = items.map { (rank: improviser.number(0, 1), item: $0) }.sorted { $0.rank < $1.rank }
    for (_, item) in order { list.remove(item) }
    #expect(list.isEmpty)
    #expect(items.reduce(0) { $0 + $1.accesses } < 6 * items.count)
  }
}
