/// Keeps the values used most recently, within a count and a total cost. The newest stays whatever it costs.
public struct RecentCache<Key: Hashable, Value> {
  private struct Entry {
    let value: Value
    let cost: Int
    var lastUse: Int
  }

  private let mostEntries: Int
  private let budget: Int
  private var entries: [Key: Entry] = [:]
  private var clock: Int = 0
  private(set) var cost: Int = 0

  public init(mostEntries: Int, budget: Int) {
    self.mostEntries = mostEntries
    self.budget = budget
  }

  public mutating func value(for key: Key) -> Value? {
    clock += 1
    entries[key]?.lastUse = clock
    return entries[key]?.value
  }

  public mutating func insert(_ value: Value, for key: Key, cost: Int) {
    remove(key)
    while entries.count >= mostEntries || self.cost + cost > budget,
      let oldest = entries.min(by: { $0.value.lastUse < $1.value.lastUse })
    {
      remove(oldest.key)
    }
    clock += 1
    entries[key] = Entry(value: value, cost: cost, lastUse: clock)
    self.cost += cost
  }

  mutating func removeAll(where matches: (Key) -> Bool) {
    for key in entries.keys.filter(matches) { remove(key) }
  }

  private mutating func remove(_ key: Key) {
    cost -= entries.removeValue(forKey: key)?.cost ?? 0
  }
}
