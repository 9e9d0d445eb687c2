import Dates
import Engine
import Layers
import Memory
import Platform
import Stage
import Video

/// The I/O thread: it owns the model and the clients, and connects them to the render thread and the workers.
final class Daemon {
  private static let eventCapacity: Int = 1024
  /// How long clients wait for the first frame after a crash, in seconds.
  private static let firstFrameTimeout: Double = 5

  let instance: String = String(UInt64.random(in: 1 << 60...UInt64.max), radix: 16)
  let log: Log
  let inbox: Inbox
  let render: RenderThread
  let host: SceneHost
  let server: SocketServer
  let followUps: FollowUps
  let commits: Commits
  let typing: Typing
  let timekeeper: Timekeeper
  let timedChanges: TimedChanges
  let windows: WindowHost?
  private(set) var settings: Settings
  var statistics: FrameStatistics = FrameStatistics()
  /// For `--log-frames all`: those among the events that are being taken. They go to the log together.
  var unloggedFrames: [FrameRecord] = []
  /// Nil until the display is open.
  var outputs: OutputList?

  private let arguments: Arguments
  private let signals: Signals
  private let poller: Poller
  private let state: StateKeeper?
  private var sceneFiles: [SceneFile.Stamp] = [] { didSet { state?.sceneFiles = sceneFiles } }
  private var events: [RenderEvent] = Array(reserving: eventCapacity)
  /// Whether the scenes of the start have been on screen.
  private var hasShownFirstFrame = false
  private var heapTrimmer: HeapTrimmer = HeapTrimmer()
  private var isStopping = false

  init(arguments: Arguments, settings: Settings, listener: Listener, wayland: Listener?, signals: Signals, log: Log)
    throws
  {
    self.arguments = arguments
    self.settings = settings
    self.signals = signals
    self.log = log
    poller = try Poller()
    inbox = try Inbox()
    windows = try wayland.map { try WindowHost(listener: $0, settings: settings) }
    render = try RenderThread(settings: settings, inbox: inbox, windows: windows?.exchange, log: log)
    try windows?.start(settings: settings, redraw: render.redraw, log: log)
    host = SceneHost(
      settings: settings, inbox: inbox, rasters: render.rasters, videos: VideoService(render: render, log: log),
      publish: render.activate)
    timekeeper = try Timekeeper(settings: settings, render: render)
    host.model.clock = { [timekeeper] in timekeeper.now }
    timedChanges = TimedChanges(host: host, render: render, timekeeper: timekeeper, log: log)
    server = try SocketServer(listener: listener, poller: poller, limits: settings.limits.client, log: log)
    followUps = FollowUps(host: host, render: render)
    typing = Typing(host: host, render: render, followUps: followUps, log: log)
    commits = Commits(host: host, server: server, followUps: followUps, clock: settings.clock)
    state = try settings.stateFolder.map { [host] in try StateKeeper(folder: $0, host: host, log: log) }
    host.library.uploads.warn = ContentWarnings(log: log).note
    server.handler = self
    timedChanges.onCommit = { [unowned self] in take($0, $1) }
    if let descriptor = timekeeper.descriptor { try poller.add(descriptor) }
    try poller.add(signals.descriptor.raw)
    try poller.add(inbox.mailbox.wakeup.descriptor)
    if let descriptor = windows?.descriptor { try poller.add(descriptor) }
    if let descriptor = state?.descriptor { try poller.add(descriptor) }
  }

  /// Returns when told to stop, and throws if it cannot start or the display fails for good.
  func run(onReady: () -> Void) throws {
    defer { render.stop() }
    defer { CrashCounter.noteSurvival() }
    try loadFirstScenes()
    timedChanges.commitOverdue()
    while outputs == nil { try awaitEvents(until: nil) }
    render.tell(.start)
    noteFirstFrameWhenShown()
    onReady()
    defer {
      Systemd.notify("STOPPING=1")
      state?.saveNow()
      statistics.takeSummaries().forEach(log.write)
    }
    // After a crash no client is served before the first frame, so a daemon that has answered one has proved its state.
    let deadline = monotonicTime() + Self.firstFrameTimeout
    while CrashCounter.followsCrash, !hasShownFirstFrame, monotonicTime() < deadline {
      try awaitEvents(until: deadline)
    }
    while !isStopping { try turn() }
  }

  /// The display is being opened meanwhile. With scenes to show, a bad scene file is no reason not to start.
  private func loadFirstScenes() throws {
    guard let restored = state?.restore(), restored.hasScenes else {
      sceneFiles = try SceneFile.applyAll(in: settings, to: host, animated: false)
      return
    }
    sceneFiles = SceneFile.applyGood(in: settings, unless: restored.sceneFiles, to: host) { error in
      log.error("state", "\(error); the file is left out, and the saved state is shown")
    }
  }

  private func noteFirstFrameWhenShown() {
    commits.whenPresented(host.lastTransaction) { [self] in
      hasShownFirstFrame = true
      CrashCounter.noteSurvival()
    }
  }

  private func awaitEvents(until deadline: Double?) throws {
    try inbox.mailbox.waitForArrival(until: deadline)
    try takeEvents()
  }

  private func turn() throws {
    var hasEvents = false
    var hasSignal = false
    let deadline = earliest(
      earliest(server.deadline, timedChanges.deadline), earliest(state?.deadline, statistics.summariesDue))
    poller.wait(until: deadline) { descriptor, readiness in
      switch descriptor {
      case inbox.mailbox.wakeup.descriptor: hasEvents = true
      case signals.descriptor.raw: hasSignal = true
      case timekeeper.descriptor: followWallClock()
      case windows?.descriptor: announceWindows()
      case state?.descriptor: state?.takeFolderChanges()
      default: server.note(descriptor, is: readiness)
      }
    }
    if hasEvents { try takeEvents() }
    host.assets.dropUnused()
    server.serve()
    while hasSignal, let action = signals.next() {
      if action == .reload { reload() } else { isStopping = true }
    }
    timedChanges.work()
    timedChanges.updateAlarm()
    heapTrimmer.trimIfWorthwhile()
    let now = monotonicTime()
    state?.work(now: now)
    if statistics.summariesDue ?? .infinity <= now { statistics.takeSummaries().forEach(log.write) }
  }

  private func takeEvents() throws {
    inbox.mailbox.wakeup.clear()
    inbox.mailbox.receive(into: &events)
    // All at once and first, so that every answer follows the values that came before it.
    let writeBacks = events.compactMap { if case .writeBack(let value) = $0 { value } else { nil } }
    if !writeBacks.isEmpty { host.absorb(writeBacks) }
    for case .stage(let event) in events {
      if case .listView(let report) = event.kind { host.model.absorb(report) }
    }
    followUps.deriveIfNeeded()
    followUps.moveListWindowsIfNeeded()
    defer { log.write(frames: exchange(&unloggedFrames, with: [])) }
    for event in events { try take(event) }
    events.removeAll(keepingCapacity: true)
  }

  private func followWallClock() {
    timekeeper.followSystemClock()
    timedChanges.noteNewWallClock()
    // Saved state has a date for each pending commit.
    host.onChange(host.model.sceneNames.filter { !host.model.pendingCommits(ofScene: $0).isEmpty })
  }

  /// Takes the new configuration and the scene files that have changed, or nothing.
  private func reload() {
    Systemd.notify("RELOADING=1")
    defer { Systemd.notify("READY=1") }
    TimeZone.reloadSystemZone()
    followWallClock()
    do {
      var new = try arguments.settings()
      let postponed = new.keepFixedValues(of: settings)
      host.configure(new)
      sceneFiles = try SceneFile.applyAll(in: new, unless: Set(sceneFiles), to: host, animated: true)
      if new.keyboardLayout != settings.keyboardLayout {
        render.tell(.forgetKeymap)
        windows?.exchange.send(.keyboardLayout(new.keyboardLayout))
      }
      settings = new
      server.limits = new.limits.client
      log.use(new.logFormat)
      render.tell(.configure(new.engine))
      if postponed.isEmpty { return log.info("reload", "reloaded") }
      log.warning("reload", "reloaded, but only a restart changes \(postponed.joined(separator: ", "))")
    } catch {
      host.configure(settings)
      log.error("reload", "\(error); the old configuration stays in force")
    }
  }
}
