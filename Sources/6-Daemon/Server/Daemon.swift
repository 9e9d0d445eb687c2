import Layers
import Platform
import Rasters

/// The I/O thread: it owns the model and the clients, and connects them to the render thread and the workers.
final class Daemon {
  let instance: String = String(UInt64.random(in: 1 << 60...UInt64.max), radix: 16)
  let log: Log
  let inbox: Inbox
  let render: RenderThread
  let host: SceneHost
  let server: SocketServer
  let commits: Commits
  private(set) var settings: Settings
  var statistics: FrameStatistics = FrameStatistics()
  /// Nil until the display is open.
  var outputs: OutputList?

  private let arguments: Arguments
  private let signals: Signals
  private let poller: Poller
  private let state: StateKeeper?
  private var sceneFiles: [SceneFile.Stamp] = [] { didSet { state?.sceneFiles = sceneFiles } }
  private var reports: [Report] = Array(reserving: 1024)
  private var isStopping = false

  init(arguments: Arguments, settings: Settings, listener: Listener, signals: Signals, log: Log) throws {
    (self.arguments, self.settings, self.signals, self.log) = (arguments, settings, signals, log)
    poller = try Poller()
    inbox = try Inbox()
    render = try RenderThread(settings: settings, inbox: inbox, log: log)
    host = SceneHost(settings: settings, inbox: inbox, rasters: render.rasters, publish: render.activate)
    server = try SocketServer(listener: listener, poller: poller, limits: settings.limits.client, log: log)
    commits = Commits(host: host, server: server, render: render)
    state = try settings.stateFolder.map { [host] in try StateKeeper(folder: $0, host: host, log: log) }
    server.handler = self
    try poller.add(signals.descriptor.raw)
    try poller.add(inbox.mailbox.wakeup.descriptor)
  }

  /// Returns when told to stop, and throws if it cannot start or the display fails for good.
  func run(onReady: () -> Void) throws {
    defer { render.stop() }
    try loadFirstScenes()
    while outputs == nil {
      try inbox.mailbox.waitForArrival()
      try takeReports()
    }
    render.tell { $0.start() }
    onReady()
    defer {
      Systemd.notify("STOPPING=1")
      state?.saveNow()
      statistics.takeSummaries().forEach(log.write)
    }
    while !isStopping { try turn() }
  }

  /// The display is being opened meanwhile.
  private func loadFirstScenes() throws {
    let files = try SceneFile.all(in: settings)
    try SceneFile.apply(files, unless: state?.restore() ?? [], to: host, animated: false)
    sceneFiles = files.map(\.stamp)
  }

  private func turn() throws {
    var (hasReports, hasSignal) = (false, false)
    let deadline = earliest(server.deadline, earliest(state?.deadline, statistics.summariesDue))
    poller.wait(until: deadline) { descriptor, readiness in
      switch descriptor {
      case inbox.mailbox.wakeup.descriptor: hasReports = true
      case signals.descriptor.raw: hasSignal = true
      default: server.note(descriptor, is: readiness)
      }
    }
    if hasReports { try takeReports() }
    server.serve()
    while hasSignal, let order = signals.next() {
      if order == .reload { reload() } else { isStopping = true }
    }
    let now = monotonicTime()
    state?.saveIfDue(now: now)
    if statistics.summariesDue ?? .infinity <= now { statistics.takeSummaries().forEach(log.write) }
  }

  private func takeReports() throws {
    inbox.mailbox.wakeup.clear()
    inbox.mailbox.receive(into: &reports)
    // All at once and first, so that every answer follows the values that came before it.
    let writeBacks = reports.compactMap { if case .writeBack(let value) = $0 { value } else { nil } }
    if !writeBacks.isEmpty { host.absorb(writeBacks) }
    for report in reports {
      switch report {
      case .frame(let frame): take(frame)
      case .event(let event): take(event)
      case .outputs(let outputs, let time): take(outputs, time: time)
      case .writeBack: break
      case .presented(let transaction, let time): commits.presented(upTo: transaction, time: time)
      case .heartbeat: Systemd.notify("WATCHDOG=1")
      case .failed(let message): throw Failure(message)
      case .answer(let ticket, let value): inbox.resume(ticket: ticket, with: value)
      }
    }
    reports.removeAll(keepingCapacity: true)
    host.dropUnusedAssets()
  }

  /// Takes the new configuration and the scene files that have changed, or nothing.
  private func reload() {
    Systemd.notify("RELOADING=1")
    defer { Systemd.notify("READY=1") }
    do {
      var new = try arguments.settings()
      let postponed = new.keepFixedValues(of: settings)
      let files = try SceneFile.all(in: new)
      host.configure(new)
      try SceneFile.apply(files, unless: Set(sceneFiles), to: host, animated: true)
      (settings, sceneFiles, server.limits) = (new, files.map(\.stamp), new.limits.client)
      log.use(new.logFormat)
      render.tell { [new] in $0.configure(new) }
      if postponed.isEmpty { return log.info("reload", "reloaded") }
      log.warning("reload", "reloaded, but only a restart changes \(postponed.joined(separator: ", "))")
    } catch {
      host.configure(settings)
      log.error("reload", "\(error); the old configuration stays in force")
    }
  }
}
