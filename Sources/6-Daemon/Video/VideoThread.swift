import Platform

/// The loop of the video thread. Each turn takes the player's reports, lets every cue and sequencer act on them, and
/// sends the requests that result. It sets no timer while every video is paused.
final class VideoThread {
  /// Layers on their way out are beyond the limit `videos`, so they have an allowance of their own.
  private static let playbacksPerVideo: Int = 2

  let wakeup: Wakeup
  private let service: VideoService
  private let poller: Poller
  private let link: PlayerLink
  private let cues: Cues
  private var sequencers: [Sequencer] = []
  private var mail: VideoService.Mail = VideoService.Mail()
  private var lastChannel: Int = 0

  init(service: VideoService) throws {
    self.service = service
    wakeup = try Wakeup()
    poller = try Poller()
    link = PlayerLink(service: service, poller: poller)
    cues = Cues(link: link)
    try poller.add(wakeup.descriptor)
  }

  func run() {
    while true {
      let deadline = turn(now: monotonicTime())
      poller.wait(until: deadline < .infinity ? deadline : nil) { _, _ in }
    }
  }

  /// Returns when the next turn is due at the latest.
  private func turn(now: Double) -> Double {
    wakeup.clear()
    let (settings, origin) = service.state.withLock { state in
      swap(&state.mail, &mail)
      return (state.settings, state.origin)
    }
    sequencers.removeAll { $0.queue.orders.isClosed }
    takeMail(mostPlaybacks: Self.playbacksPerVideo * settings.mostVideos)
    link.receive(now: now)
    cues.work(now: now, mostParked: settings.mostVideos)
    for sequencer in sequencers { sequencer.work(now: now, stageOrigin: origin, sources: settings.sources) }
    link.send(now: now, isNeeded: !sequencers.isEmpty)
    return sequencers.reduce(min(link.deadline, cues.deadline)) { min($0, $1.deadline) }
  }

  private func takeMail(mostPlaybacks: Int) {
    for (decoder, frame) in mail.releases { link.release(frame: frame, of: decoder) }
    // The render thread fills this array next, and must not have to allocate.
    mail.releases.removeAll(keepingCapacity: true)
    exchange(&mail.cues, with: []).forEach(cues.add)
    for (playlist, queue) in exchange(&mail.playbacks, with: []) where !queue.orders.isClosed {
      guard sequencers.count < mostPlaybacks else {
        queue.post(.failed("more videos are playing than the limit \"videos\" allows"))
        continue
      }
      lastChannel += 1
      sequencers.append(Sequencer(playlist, queue: queue, channel: lastChannel, link: link, cues: cues))
    }
  }
}
