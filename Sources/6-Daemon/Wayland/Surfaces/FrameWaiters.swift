import CWayland
import Glibc

/// A frame that has reached a screen.
struct Presentation {
  /// On the monotonic clock.
  let time: Double
  let period: Double
  let output: String?
  /// Whether a real display has timed it.
  let isOnScreen: Bool
}

/// The frame callbacks and the presentation feedback of one surface, each with the tag of the frame that it waits for.
final class FrameWaiters {
  private typealias Waiter = (resource: Resource, tag: Int)

  /// Of a commit that is in no frame yet.
  private static let noTag: Int = .max
  /// A hidden client that commits without waiting would otherwise pile them up until it is disconnected.
  private static let mostWaiting: Int = 64
  private static let nanosecondsPerSecond: Double = 1e9

  private var callbacks: [Waiter] = []
  private var feedbacks: [Waiter] = []

  static func offerPresentation(in server: ServerLoop) {
    Global(lamina_wp_presentation(), version: 1, in: server) { _, request in
      let surface: Surface = try request.object(0)
      surface.pendingUpdate.feedbacks.append(Resource(lamina_wp_presentation_feedback(), request.newID(1)))
    } onBind: { resource in
      resource.send { wp_presentation_send_clock_id($0, UInt32(CLOCK_MONOTONIC)) }
    }
  }

  func add(_ update: SurfaceUpdate) {
    if update.buffer != nil { discard(tag: Self.noTag) }
    callbacks += update.callbacks.map { ($0, Self.noTag) }
    feedbacks += update.feedbacks.map { ($0, Self.noTag) }
    for callback in Self.takeExcess(from: &callbacks) { Self.finish(callback) }
    for feedback in Self.takeExcess(from: &feedbacks) { feedback.discardFeedback() }
  }

  /// The commits so far are in the frame with this tag.
  func assign(tag: Int) {
    callbacks = callbacks.map { ($0.resource, min($0.tag, tag)) }
    feedbacks = feedbacks.map { ($0.resource, min($0.tag, tag)) }
  }

  func finishCallbacks(through tag: Int) {
    for callback in Self.take(from: &callbacks, where: { $0 <= tag }) { Self.finish(callback) }
  }

  func discard(tag: Int) {
    for feedback in Self.take(from: &feedbacks, where: { $0 == tag }) { feedback.discardFeedback() }
  }

  func present(through tag: Int, _ presentation: Presentation) {
    let seconds = UInt64(presentation.time)
    let nanoseconds = UInt32((presentation.time - Double(seconds)) * Self.nanosecondsPerSecond)
    let period = UInt32(clamping: Int(presentation.period * Self.nanosecondsPerSecond))
    let flags = presentation.isOnScreen ? WP_PRESENTATION_FEEDBACK_KIND_VSYNC.rawValue : 0
    for feedback in Self.take(from: &feedbacks, where: { $0 <= tag }) {
      feedback.send { raw in
        let outputs = presentation.output.flatMap { feedback.client.outputs[$0] }
        outputs?.send { wp_presentation_feedback_send_sync_output(raw, $0) }
        // The protocol has a sequence number of 0 for a display that counts no refreshes.
        wp_presentation_feedback_send_presented(
          raw, seconds.highWord, seconds.lowWord, nanoseconds, period, 0, 0, flags)
      }
      feedback.destroy()
    }
  }

  func abandon() {
    for callback in exchange(&callbacks, with: []) { callback.resource.destroy() }
    for feedback in exchange(&feedbacks, with: []) { feedback.resource.discardFeedback() }
  }

  private static func take(from waiters: inout [Waiter], where isMeant: (Int) -> Bool) -> [Resource] {
    let taken = waiters.filter { isMeant($0.tag) }
    waiters.removeAll { isMeant($0.tag) }
    return taken.map(\.resource)
  }

  private static func takeExcess(from waiters: inout [Waiter]) -> [Resource] {
    let excess = waiters.dropLast(mostWaiting).map(\.resource)
    waiters.removeFirst(excess.count)
    return excess
  }

  private static func finish(_ callback: Resource) {
    callback.send { wl_callback_send_done($0, eventTime()) }
    callback.destroy()
  }
}

extension Resource {
  /// For a `wp_presentation_feedback`.
  func discardFeedback() {
    send(wp_presentation_feedback_send_discarded)
    destroy()
  }
}
