import Layers
import Rasters
import Stage

/// Ends the use of a node's last pictures as stand-ins. One may stand in only for as long as it stays on screen:
/// otherwise it would flash up when the node is shown again, and hold its memory until then.
final class StandIns {
  /// In seconds since it was last painted. A node that leaves the screen while it waits is not noticed otherwise.
  private static let lifetime = 10.0

  /// The nodes whose last pictures are no longer their contents.
  private var waiting: [Node] = []

  func noteChange(of node: Node) {
    guard !node.drawn.lastPictures.isWaiting, node.hasOutdatedPictures else { return }
    node.drawn.lastPictures.isWaiting = true
    waiting.append(node)
  }

  /// Call it after painting, or after finding that there is nothing to paint.
  func dropUnused(at time: Double) {
    var index = 0
    while index < waiting.count {
      let isInATree = !isKnownUniquelyReferenced(&waiting[index])
      let node = waiting[index]
      if isInATree, node.hasOutdatedPictures, time - node.drawn.lastPictures.standInTime < Self.lifetime {
        index += 1
        continue
      }
      node.dropOutdatedPictures()
      waiting.swapAt(index, waiting.count - 1)
      waiting.removeLast()
    }
  }
}

extension Node {
  fileprivate var hasOutdatedPictures: Bool { hasOutdatedImage || hasOutdatedText || hasOutdatedCellImages }

  fileprivate func dropOutdatedPictures() {
    if hasOutdatedImage { drawn.lastPictures.image = nil }
    if hasOutdatedText { drawn.lastPictures.text = nil }
    if hasOutdatedCellImages { drawn.lastPictures.cellImages.removeAll(keepingCapacity: true) }
    drawn.lastPictures.awaitedImage = nil
    drawn.lastPictures.standInTime = -.infinity
    drawn.lastPictures.isWaiting = false
  }

  private var hasOutdatedImage: Bool {
    guard let last = drawn.lastPictures.image else { return false }
    return !shown[blend: .contents].hasPart { $0.image?.shown === last }
  }

  private var hasOutdatedText: Bool {
    guard let last = drawn.lastPictures.text else { return false }
    return !shown[blend: .textLayout].hasPart { $0.layout == last }
  }

  private var hasOutdatedCellImages: Bool {
    let images = drawn.lastPictures.cellImages
    guard !images.isEmpty else { return false }
    guard let pools = particles?.pools, pools.count == images.count else { return true }
    return pools.indices.contains { images[$0] != nil && images[$0] !== shown.cell(at: pools[$0].address).spriteImage }
  }
}

extension Blend {
  fileprivate func hasPart(where matches: (Value) -> Bool) -> Bool {
    var isFound = false
    forEachPart { part, _ in isFound = isFound || matches(part) }
    return isFound
  }
}
