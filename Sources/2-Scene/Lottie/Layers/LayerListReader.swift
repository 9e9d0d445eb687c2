import Layers
import Wire

/// Reads the layers of one use of a composition, with their parents and their mattes.
final class LayerListReader {
  /// A layer, and the positions in the list of its ancestors, outermost first.
  private struct Entry {
    let drafts: [Draft]
    let parents: [Int]
  }

  private static let longestParentChain: Int = 100
  /// By the value of `tt`, from 1.
  private static let matteModes: [MaskMode] = [.alpha, .invertedAlpha, .luminance, .invertedLuminance]

  /// From front to back.
  private let layers: [JSON]
  private let scope: Scope
  /// By the number `ind` that other layers refer to.
  private let positions: [Int: Int]
  private var parentPlacements: [Int: [Setting]] = [:]

  init(_ layers: [JSON], in scope: Scope) {
    self.layers = layers
    self.scope = scope
    positions = Dictionary(
      layers.indices.compactMap { position in layers[position].integer("ind").map { ($0, position) } }
    ) { first, _ in first }
  }

  /// From back to front.
  func drafts() throws -> [Draft] {
    let drawn = layers.indices.reversed().filter { !layers[$0].flag("td") }
    return try nest(drawn.map { try entry(at: $0, in: scope) }.filter { !$0.drafts.isEmpty }[...], depth: 0)
  }

  private func entry(at position: Int, in scope: Scope) throws -> Entry {
    let json = layers[position]
    let own = Entry(drafts: try LayerReader(json, in: scope).drafts(), parents: try parents(of: position))
    guard !own.drafts.isEmpty, let type = json.integer("tt"), Self.matteModes.indices.contains(type - 1),
      let source = json.integer("tp").map({ positions[$0] }) ?? (position > 0 ? position - 1 : nil)
    else { return own }
    let matte = try entry(at: source, in: scope.nested())
    let shared = zip(own.parents, matte.parents).prefix { $0 == $1 }.count
    let masked = try nest([own], depth: shared).masked(
      by: nest([matte], depth: shared), mode: Self.matteModes[type - 1])
    return Entry(drafts: masked, parents: Array(own.parents.prefix(shared)))
  }

  private func parents(of position: Int) throws -> [Int] {
    var chain: [Int] = []
    while let parent = layers[chain.last ?? position].integer("parent").flatMap({ positions[$0] }) {
      let name = layers[position].text("nm") ?? ""
      guard parent != position else { throw LottieError("its layer \(name.quoted) is its own parent") }
      guard chain.count < Self.longestParentChain else {
        throw LottieError(
          "the parents of its layer \(name.quoted) form a loop, or are more than \(Self.longestParentChain)")
      }
      chain.append(parent)
    }
    scope.budget.spend(chain.count)
    return chain.reversed()
  }

  /// A parent places its children but does not order them, so only neighbours can share a layer for it.
  private func nest(_ entries: ArraySlice<Entry>, depth: Int) throws -> [Draft] {
    var drafts: [Draft] = []
    var rest = entries
    while let first = rest.first {
      guard depth < first.parents.count else {
        drafts += rest.removeFirst().drafts
        continue
      }
      let parent = first.parents[depth]
      let children = rest.prefix { depth < $0.parents.count && $0.parents[depth] == parent }
      drafts += try nest(children, depth: depth + 1).placed(by: placement(of: parent))
      rest.removeFirst(children.count)
    }
    return drafts
  }

  private func placement(of parent: Int) throws -> [Setting] {
    let placement =
      try parentPlacements[parent] ?? LayerReader(layers[parent], in: scope).transform.placement(in: scope)
    parentPlacements[parent] = placement
    return placement
  }
}
