import Dates
import Engine
import Layers
import Model
import Motion
import Platform
import Wire

/// Makes the changes that come with time: it commits what `later` has left waiting, and follows schedules.
final class TimedChanges {
  /// A pending commit that is due soon.
  private final class Upcoming {
    let pending: PendingCommit
    /// Holds the content that has been made for it.
    var content: Preparation?
    var isPreparing: Bool = false
    var wasPrepared: Bool = false

    init(_ pending: PendingCommit) { self.pending = pending }
  }

  /// In seconds before a commit is due: when its content is made, and when it goes to the stage, which holds it back.
  private static let preparationLead: Double = 2
  private static let commitLead: Double = 0.05
  /// In seconds. After working for so long, it lets clients be served.
  private static let longestTurn: Double = 0.005
  /// In seconds: when to try again if layers could not be shown on schedule.
  private static let retryDelay: Double = 1

  /// Called for each commit that was due, with its transaction or its error.
  var onCommit: (PendingCommit, Result<Transaction, any Error>) -> Void = { _, _ in }

  private let host: SceneHost
  private let render: RenderThread
  private let timekeeper: Timekeeper
  private let log: Log
  private let isManual: Bool
  /// The first that is due comes last.
  private var upcoming: [Upcoming] = []
  /// Those of them whose content has yet to be asked for, in the same order.
  private var unprepared: [Upcoming] = []
  private var needsSurvey: Bool = false
  /// One change is made at a time, so that they take effect in order.
  private var isCommitting: Bool = false
  private var isWorking: Bool = false
  /// What the manual clock has been told to stop at. Nil while it has stopped.
  private var alarm: Double? = .infinity
  /// A long `advance` passes over the boundaries of schedules before this time.
  private var scheduleFloor: Double = -.infinity

  init(host: SceneHost, render: RenderThread, timekeeper: Timekeeper, log: Log) {
    self.host = host
    self.render = render
    self.timekeeper = timekeeper
    self.log = log
    isManual = render.clock == .manual
  }

  /// When `work` is next needed, on the real clock.
  var deadline: Double? { timekeeper.deadline(for: isCommitting ? .infinity : nextTime) }

  /// For the start, so that the first frame shows nothing that has expired. It holds up all clients.
  func commitOverdue() {
    let now = timekeeper.now
    while case let due = host.model.pendingCommits(dueBy: now.time, epoch: now.epoch), !due.isEmpty {
      for pending in due { commit(pending, with: Preparation(library: host.library, for: .blocking)) }
    }
  }

  func noteNewWallClock() {
    needsSurvey = true
    if host.model.hasSchedules { host.model.planToFollowSchedules(at: -.infinity) }
  }

  /// The manual clock has stopped at the alarm, on its way to `end`.
  func takeAlarm(at time: Double, end: Double) {
    timekeeper.noteManualTime(time)
    scheduleFloor = end - Calendar.secondsPerDay
    alarm = nil
    work()
  }

  /// Call this after any change of the model. The manual clock has to know before the next `advance`.
  func updateAlarm() {
    guard isManual, let old = alarm, nextTime < old else { return }
    setAlarm()
  }

  /// Does what is due. With a manual clock, that is only while it has stopped.
  func work() {
    guard !isWorking, !isManual || alarm == nil else { return }
    isWorking = true
    defer { isWorking = false }
    let now = timekeeper.now
    let limit = now.time + MediaTiming.tolerance
    let end = monotonicTime() + Self.longestTurn
    while !isCommitting, takeStep(at: now, dueBy: limit), monotonicTime() < end {}
    if isManual, !isCommitting { setAlarm() }
  }

  private var surveyTime: Double {
    let first = host.model.agenda.nextDueTime(epoch: timekeeper.now.epoch)
    return needsSurvey ? -.infinity : first - (isManual ? 0 : Self.preparationLead)
  }

  private var commitTime: Double {
    guard let first = upcoming.last, !first.isPreparing else { return .infinity }
    return first.pending.time(epoch: timekeeper.now.epoch) - (isManual ? 0 : Self.commitLead)
  }

  private var scheduleTime: Double {
    host.model.hasSchedules ? max(host.model.agenda.nextBoundary - timekeeper.now.epoch, scheduleFloor) : .infinity
  }

  private var nextTime: Double { unprepared.isEmpty ? min(surveyTime, commitTime, scheduleTime) : -.infinity }

  private func setAlarm() {
    alarm = nextTime
    render.tell(.setAlarm(nextTime))
  }

  private func survey(at now: Instant) {
    needsSurvey = false
    let horizon = now.time + MediaTiming.tolerance + (isManual ? 0 : Self.preparationLead)
    let known = Dictionary(uniqueKeysWithValues: upcoming.map { ($0.pending.serial, $0) })
    let due = host.model.pendingCommits(dueBy: horizon, epoch: now.epoch)
    upcoming = due.reversed().map { known[$0.serial] ?? Upcoming($0) }
    unprepared = isManual ? [] : upcoming.filter { !$0.wasPrepared }
  }

  /// A fault is left for the commit itself to find, since it may have been mended by then.
  private func prepare(_ entry: Upcoming) {
    entry.wasPrepared = true
    guard host.model.isPending(entry.pending), let commit = try? host.makeReader().commit(entry.pending.params) else {
      return
    }
    let content = host.makePreparation()
    entry.isPreparing = true
    content.run { [model = host.model] in
      try model.prepare(commit, content: $0) ? () : nil
    } then: { result in
      entry.isPreparing = false
      if case .success = result { entry.content = content }
    }
  }

  /// Returns false if nothing is due.
  private func takeStep(at now: Instant, dueBy limit: Double) -> Bool {
    if surveyTime <= limit {
      survey(at: now)
    } else if commitTime <= limit, let entry = upcoming.popLast() {
      if unprepared.last === entry { unprepared.removeLast() }
      commit(entry.pending, with: entry.content ?? host.makePreparation())
    } else if scheduleTime <= limit {
      followSchedules(to: now)
    } else if let entry = unprepared.popLast() {
      prepare(entry)
    } else {
      return false
    }
    return true
  }

  private func commit(_ pending: PendingCommit, with content: Preparation) {
    guard host.model.isPending(pending) else { return }
    isCommitting = true
    let commit = Result { try host.makeReader().commit(pending.params) }
    var isWanted = true
    host.edit(with: content) { [model = host.model] content in
      isWanted = model.isPending(pending)
      return try model.carryOut(pending, as: commit.get(), content: content)
    } then: { [self] result in
      if case .failure = result {
        host.model.drop(pending)
        host.onChange([pending.scene])
      }
      if isWanted { onCommit(pending, result) }
      finish()
    }
  }

  private func followSchedules(to now: Instant) {
    isCommitting = true
    host.edit { [model = host.model] in
      try model.followSchedules(to: now, content: $0)
    } then: { [self] result in
      if case .failure(let error) = result {
        log.warning("schedule", "layers could not be shown or hidden on time: \(error)")
        host.model.planToFollowSchedules(at: now.date + Self.retryDelay)
      }
      finish()
    }
  }

  private func finish() {
    isCommitting = false
    if isManual { work() }
  }
}
