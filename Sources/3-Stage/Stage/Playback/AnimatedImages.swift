import Layers
import Motion

/// Where a node is in an animated image.
public struct Playhead {
  public let image: any PreparedContent
  /// The serial of the node that it was made for.
  public let owner: Int
  /// In the node's time.
  let start: Double
  public internal(set) var frame: Int = 0
  /// The frames that are likely to be shown next.
  public internal(set) var next: Int?
  public internal(set) var afterNext: Int?
  /// In the stage's time.
  var nextChange: Double = .infinity

  // The renderer sets these.
  /// How often `frame` has changed since the image was last painted.
  public var unpaintedChanges: Int = 0
  /// The frame that was painted last. It stands in for one that is late.
  public var painted: (any PreparedContent)?
  public var prefetcher: (any FramePrefetching)?
}

/// Moves the playheads of animated images with their layers' time.
///
/// Each sampling brings all of them up to date, but only one that is being painted asks for the next sampling. So an
/// image that is hidden, transparent, clipped away or off the screen wakes nothing, whatever the reason.
final class AnimatedImages: Simulator {
  /// At a high speed frames are skipped. This guess of the refresh period tells which.
  private static let usualPeriod: Double = 1.0 / 60

  /// By serial, the nodes that show an animated image, or may come to by an animation, a binding or a touch.
  private var nodes: [Int: Node] = [:]
  private var ended: [Int] = []

  var isActive: Bool { false }

  var deadline: Double {
    var earliest = Double.infinity
    for node in nodes.values {
      // The node's output may not have had its turn since the last change.
      let mostUnpainted = node.changes.isEmpty ? 0 : 1
      for playhead in node.drawn.lastPictures.playheads where playhead.unpaintedChanges <= mostUnpainted {
        earliest = min(earliest, playhead.nextChange)
      }
    }
    return earliest
  }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    switch change {
    case .added, .animated: break
    case .set(let path) where path.form == .object: break
    default: return
    }
    if node.hasAnimatedImage { nodes[node.serial] = node }
  }

  func tick(to time: Double, in stage: Stage) {}

  func present(fraction: Double, in stage: Stage) {}

  func didSample(in stage: Stage) {
    guard !nodes.isEmpty else { return }
    for node in nodes.values {
      guard node.isLeaving || node.handle.flatMap(stage.node) != nil else {
        ended.append(node.serial)
        continue
      }
      matchPlayheads(of: node, at: stage.time)
      for index in node.drawn.lastPictures.playheads.indices { move(playhead: index, of: node, to: stage.time) }
      if node.drawn.lastPictures.playheads.isEmpty, !node.hasAnimatedImage { ended.append(node.serial) }
    }
    while let serial = ended.popLast() { nodes[serial] = nil }
  }

  /// An image starts when it first becomes a part of the shown contents, and plays on while it fades out.
  private func matchPlayheads(of node: Node, at time: Double) {
    let contents = node.shown[blend: .contents]
    node.drawn.lastPictures.playheads.removeAll { playhead in
      var isShown = contents.to.image?.shown === playhead.image
      contents.forEachPart { part, _ in isShown = isShown || part.image?.shown === playhead.image }
      return !isShown
    }
    func start(_ part: Value) {
      guard let image = part.image?.shown, image.timeline != nil,
        !node.drawn.lastPictures.playheads.contains(where: { $0.image === image })
      else { return }
      node.drawn.lastPictures.playheads.append(
        Playhead(image: image, owner: node.serial, start: node.clock.local(time)))
    }
    start(contents.to)
    contents.forEachPart { part, _ in start(part) }
  }

  private func move(playhead index: Int, of node: Node, to time: Double) {
    var playhead = node.drawn.lastPictures.playheads[index]
    guard let timeline = playhead.image.timeline else { return }
    let clock = node.clock
    let repeatCount = node.shown[.contentsRepeatCount]
    var elapsed = clock.local(time) - playhead.start
    var position = timeline.position(at: elapsed, repeatCount: repeatCount)
    /// When the frame is left, in the direction in which the node's time runs.
    var exit: Double {
      clock.rate > 0 ? position.end : clock.rate < 0 ? position.start - 2 * MediaTiming.tolerance : .nan
    }
    func stepAhead() -> Int? {
      guard exit.isFinite else { return nil }
      let nextRefresh = elapsed + clock.rate * Self.usualPeriod
      let isSkipping = abs(clock.rate) * Self.usualPeriod > position.end - position.start
      elapsed = isSkipping ? nextRefresh : exit
      position = timeline.position(at: elapsed, repeatCount: repeatCount)
      return position.frame
    }

    if position.frame != playhead.frame {
      playhead.frame = position.frame
      playhead.unpaintedChanges += 1
      if playhead.unpaintedChanges > 1 { playhead.prefetcher = nil }
      node.mark(.appearance)
    }
    playhead.nextChange = exit.isFinite ? clock.global(playhead.start + exit) : .infinity
    playhead.next = stepAhead()
    playhead.afterNext = stepAhead()
    node.drawn.lastPictures.playheads[index] = playhead
  }
}

extension Node {
  fileprivate var hasAnimatedImage: Bool {
    var isFound = false
    forEachImage { isFound = isFound || $0.shown?.timeline != nil }
    return isFound
  }
}
