import Geometry

/// An item met or left another item or a boundary.
public struct Contact: Equatable, Sendable {
  public let began: Bool
  public let item: String
  /// A layer's id, or a boundary's name.
  public let other: String
  public let isBoundary: Bool
  /// Where the two met.
  public let point: Point
}

/// Turns Box2D's contacts between shapes into contacts between bodies, so that a ball that rolls along the many edges
/// of a curve touches it once.
struct ContactTracker {
  private struct Pair: Hashable {
    let item: Body
    let other: Body

    init(_ a: Body, _ b: Body) {
      let isInOrder = b.isBoundary || (!a.isBoundary && a.serial < b.serial)
      (item, other) = isInOrder ? (a, b) : (b, a)
    }

    static func == (a: Pair, b: Pair) -> Bool { a.item === b.item && a.other === b.other }
    func hash(into hasher: inout Hasher) { hasher.combine(item.serial &<< 32 ^ other.serial) }
  }

  /// Bodies that meet again within this many steps were never apart, for a rolling body hops over every corner.
  private static let grace: Int = 4

  /// What began or ended in the last step.
  private(set) var changes: [Contact] = []
  /// Entries are replaced whole, because changing one in place allocates.
  private var touching: [Pair: (shapes: Int, point: Point, lastParted: Int)] = [:]
  private var perhapsEnded: [(pair: Pair, step: Int)] = []
  private var step: Int = 0

  var hasEndsToReport: Bool { !perhapsEnded.isEmpty }

  mutating func begin(_ a: Body, _ b: Body, at point: Point) {
    let pair = Pair(a, b)
    let known = touching[pair]
    if known == nil { report(pair, began: true, at: point) }
    touching.updateValue(((known?.shapes ?? 0) + 1, known?.point ?? point, step), forKey: pair)
  }

  mutating func end(_ a: Body, _ b: Body) {
    let pair = Pair(a, b)
    guard let entry = touching[pair] else { return }
    touching.updateValue((entry.shapes - 1, entry.point, step), forKey: pair)
    if entry.shapes == 1 { perhapsEnded.append((pair, step)) }
  }

  mutating func forgetChanges() { changes.removeAll(keepingCapacity: true) }

  mutating func reportEnds() {
    let due = step - Self.grace
    step += 1
    for (pair, parted) in perhapsEnded where parted == due {
      guard let entry = touching[pair], entry.shapes == 0, entry.lastParted == parted else { continue }
      touching.removeValue(forKey: pair)
      report(pair, began: false, at: entry.point)
    }
    perhapsEnded.removeAll { $0.step == due }
  }

  private mutating func report(_ pair: Pair, began: Bool, at point: Point) {
    pair.item.contactCount += began ? 1 : -1
    pair.other.contactCount += began ? 1 : -1
    changes.append(
      Contact(
        began: began, item: pair.item.name, other: pair.other.name, isBoundary: pair.other.isBoundary, point: point))
  }
}
