/// Keeps the values used most recently, within a count and a total cost. The newest stays whatever it costs.
///
/// The entries form a doubly linked list in order of use, so every operation takes constant time.
public struct RecentCache<Key: Hashable, Value> {
  private struct Entry {
    let value: Value
    let cost: Int
    var older: Key?
    var newer: Key?
  }

  private let mostEntries: Int
  private let budget: Int
  private var entries: [Key: Entry] = [:]
  private var oldest: Key?
  private var newest: Key?
  public private(set) var cost: Int = 0

  public init(mostEntries: Int, budget: Int) {
    self.mostEntries = mostEntries
    self.budget = budget
  }

  public mutating func value(for key: Key) -> Value? {
    guard let entry = unlink(key) else { return nil }
    append(entry.value, for: key, cost: entry.cost)
    return entry.value
  }

  public mutating func insert(_ value: Value, for key: Key, cost: Int) {
    remove(key)
    while entries.count >= mostEntries || self.cost + cost > budget, let oldest { remove(oldest) }
    append(value, for: key, cost: cost)
  }

  public mutating func remove(_ key: Key) { _ = unlink(key) }

  public mutating func removeAll() { self = RecentCache(mostEntries: mostEntries, budget: budget) }

  private mutating func append(_ value: Value, for key: Key, cost: Int) {
    entries[key] = Entry(value: value, cost: cost, older: newest)
    if let newest { entries[newest]?.newer = key } else { oldest = key }
    newest = key
    self.cost += cost
  }

  private mutating func unlink(_ key: Key) -> Entry? {
    guard let entry = entries.removeValue(forKey: key) else { return nil }
    if let older = entry.older { entries[older]?.newer = entry.newer } else { oldest = entry.newer }
    if let newer = entry.newer { entries[newer]?.older = entry.older } else { newest = entry.older }
    cost -= entry.cost
    return entry
  }
}
