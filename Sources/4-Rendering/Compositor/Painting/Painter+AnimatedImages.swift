import Geometry
import Layers
import Rasters
import Stage

// The stage says which frame of an animated image is due. One that is late is replaced by the newest that is ready.
extension Painter {
  /// The frame to paint of the plan's image. `part` is what shows of it.
  func frame(of plan: ImagePlan, on node: Node, near scale: Point, over part: Rect, in context: Context)
    -> PreparedImage
  {
    guard let index = node.playheadIndex(of: plan.image) else { return plan.image }
    var playhead = node.drawn.lastPictures.playheads[index]
    defer { node.drawn.lastPictures.playheads[index] = playhead }
    playhead.unpaintedChanges = 0
    let due = plan.image.frame(playhead.frame)
    let last = playhead.painted as? PreparedImage ?? plan.image
    // A snapshot keeps what its original showed.
    let isFrozen = playhead.owner != node.serial && !tiles.waits
    guard due !== last, !isFrozen else { return last }
    guard !tiles.waits else {
      playhead.painted = due.decodeFrame() ? due : last
      return playhead.painted as? PreparedImage ?? last
    }

    func isReady(_ frame: PreparedImage) -> Bool {
      tiles.standInLevel(of: frame.source, near: scale, over: part) != nil
    }
    let prefetcher = playhead.ensurePrefetcher()
    prefetcher.setAwaited(true)
    let chosen = isReady(due) ? due : prefetcher.frames.prefix(while: isReady).last ?? last
    if chosen === due { prefetcher.setAwaited(false) } else { noteMiss(plan.frame, in: context) }
    playhead.painted = chosen
    return chosen
  }

  func decodeAhead(in image: PreparedImage, on node: Node, at level: Level) {
    guard !tiles.waits, let index = node.playheadIndex(of: image),
      case let playhead = node.drawn.lastPictures.playheads[index], playhead.owner == node.serial
    else { return }
    node.drawn.lastPictures.playheads[index].ensurePrefetcher()
      .prefetch((playhead.frame, playhead.next, playhead.afterNext), of: image, at: level, by: tiles.service)
  }
}

extension Node {
  fileprivate func playheadIndex(of image: PreparedImage) -> Int? {
    drawn.lastPictures.playheads.firstIndex { $0.image === image }
  }
}

extension Playhead {
  fileprivate mutating func ensurePrefetcher() -> FramePrefetcher {
    let known = prefetcher as? FramePrefetcher ?? FramePrefetcher()
    prefetcher = known
    return known
  }
}
