import Layers
import Live

/// Keeps the playback of each video layer in step with the stage's time, and shows its position as `currentTime`.
final class VideoLayers: Simulator {
  private final class Entry {
    let node: Node
    /// It outlasts a playback, so that the old picture stays until a new source has one.
    let stream: LiveStream = LiveStream()
    var playback: (any VideoPlayback)?
    /// What the commit that is being activated has asked for.
    var playlist: [any PreparedVideo]?
    var position: Double?
    /// The position that bindings have last been told.
    var announced: Double = 0
    var isRemoved: Bool = false

    init(_ node: Node) { self.node = node }
  }

  /// In seconds. Frames start so long before a picture is due, so that it is not late.
  private static let wakingTime: Double = 0.04

  let isActive: Bool = false
  private var entries: [Entry] = []

  var deadline: Double {
    var deadline = Double.infinity
    for entry in entries {
      guard let playback = entry.playback else { continue }
      if entry.node.isFollowed, playback.isRunning { return -.infinity }
      deadline = min(deadline, playback.nextChange - Self.wakingTime)
    }
    return deadline
  }

  func perform(_ command: VideoCommand, on layer: LayerHandle, in stage: Stage) {
    guard let node = stage.node(layer) else { return }
    switch command {
    case .seek(let position): entry(of: node)?.position = position
    case .showFirstFrame(let frame): entry(of: node)?.stream.submit(frame)
    case .play(let playlist, _) where playlist.isEmpty:
      entries.removeAll { $0.node === node }
      stage.show(nil, in: layer)
    case .play(let playlist, let position):
      if entry(of: node) == nil { entries.append(Entry(node)) }
      guard let entry = entry(of: node) else { return }
      entry.playlist = playlist
      entry.position = position
      stage.show(entry.stream, in: layer)
    }
  }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    if case .removed = change, node.model.type == .video { entry(of: node)?.isRemoved = true }
  }

  /// Only the last source and the last position of a commit count.
  func commitDidEnd(in stage: Stage) {
    dropDisposed()
    for entry in entries {
      guard let position = entry.position.take() else { continue }
      if let playlist = entry.playlist.take() {
        entry.playback = nil
        entry.playback = playlist.first?.makePlayback(of: playlist, from: position, into: entry.stream)
      } else {
        entry.playback?.seek(to: position)
      }
    }
  }

  func tick(to time: Double, in stage: Stage) {}
  func present(fraction: Double, in stage: Stage) {}

  func didSample(in stage: Stage) {
    dropDisposed()
    for entry in entries {
      guard let playback = entry.playback else { continue }
      let node = entry.node
      playback.update(at: stage.time, with: VideoControls(node.shown)) { time, fields in
        guard !entry.isRemoved else { return }
        stage.events.append(StageEvent(.other(name: "media", fields: fields), time: time, node: node))
      }
      node.shown.vectors[Property.currentTime.slot].x = playback.position
      if exchange(&entry.announced, with: playback.position) != playback.position {
        stage.bindings.noteChange(of: node)
      }
    }
  }

  private func entry(of node: Node) -> Entry? { entries.first { $0.node === node } }

  /// A removed layer plays on during its `onOrderOut` action.
  private func dropDisposed() {
    while let index = entries.firstIndex(where: { $0.isRemoved && !$0.node.isLeaving }) { entries.remove(at: index) }
  }
}
