import Layers
import Platform
import Typography

/// The image slots that something still refers to.
struct ImageTable {
  private struct Entry {
    weak var slot: ImageSlot?
  }

  private var entries: [ImageSlot.Key: Entry] = [:]
  private let unusedNames: Lock<[String]> = Lock([])

  /// A name has one slot for each kind as which it is used.
  subscript(name: String) -> [ImageSlot] {
    ImageSlot.Kind.allCases.compactMap { entries[ImageSlot.Key(name: name, kind: $0)]?.slot }
  }

  mutating func slot(named name: String, kind: ImageSlot.Kind) -> ImageSlot {
    let key = ImageSlot.Key(name: name, kind: kind)
    if let known = entries[key]?.slot { return known }
    let slot = ImageSlot(name: name, kind: kind, use: NameUse(of: name, reportingTo: unusedNames))
    entries[key] = Entry(slot: slot)
    return slot
  }

  mutating func takeUnusedNames() -> [String] {
    guard !entries.isEmpty else { return [] }
    let names = unusedNames.withLock { exchange(&$0, with: []) }.filter { self[$0].isEmpty }
    for name in names {
      for kind in ImageSlot.Kind.allCases { entries[ImageSlot.Key(name: name, kind: kind)] = nil }
    }
    return names
  }
}

/// The font families that laid-out texts ask for.
struct FontTable {
  private struct Entry {
    weak var use: NameUse?
  }

  /// By the name in lower case.
  private var entries: [String: Entry] = [:]
  private let unusedNames: Lock<[String]> = Lock([])

  func contains(_ name: String) -> Bool { Self.families(in: name).contains { entries[$0]?.use != nil } }

  mutating func uses(by spec: TextSpec) -> [NameUse] {
    let lists = Set(spec.runs.compactMap(\.font)).union([spec.font])
    return lists.flatMap(Self.families).map { family in
      if let known = entries[family]?.use { return known }
      let use = NameUse(of: family, reportingTo: unusedNames)
      entries[family] = Entry(use: use)
      return use
    }
  }

  /// Returns whether there were any.
  mutating func forgetUnusedNames() -> Bool {
    guard !entries.isEmpty else { return false }
    let names = unusedNames.withLock { exchange(&$0, with: []) }.filter { entries[$0]?.use == nil }
    for name in names { entries[name] = nil }
    return !names.isEmpty
  }

  /// Spaces and quotes are left out, as fontconfig does not tell families apart by them.
  private static func families(in list: String) -> [String] {
    list.lowercased().split(separator: ",").map { $0.filter { !" \"'".contains($0) } }
  }
}
