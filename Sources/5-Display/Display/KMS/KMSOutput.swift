import Platform

/// A connector by its name: what it was told, what is plugged into it, and its scanout while it has one.
/// It outlives monitors and cards, so that power, rotation and size survive a replug.
final class KMSOutput {
  private let host: any KMSHost
  private let events: EventQueue
  private var report: DisplayOutput
  private(set) var settings: OutputSettings
  private(set) var connector: DRMConnector?
  private(set) var scanout: Scanout?
  /// The modes to try, best first.
  private var modes: [DRMMode] = []
  private var clientRotation: OutputRotation?
  /// Whether it is left dark because it may have no monitor.
  private var isPassedOver: Bool = false

  init(name: String, settings: OutputSettings, host: any KMSHost, events: EventQueue) {
    report = DisplayOutput(name: name)
    self.settings = settings
    self.host = host
    self.events = events
  }

  var name: String { report.name }
  var wantsPipe: Bool { connector?.hasMonitor == true && settings.mode != .off && !isPassedOver }
  var isReady: Bool { report.isPowered && scanout?.isIdle == true }
  var awaitsFirstFrame: Bool { report.isPowered && scanout?.mode != nil && scanout?.isLit == false }
  var hasRefusedEveryMode: Bool { scanout != nil && scanout?.mode == nil }

  /// Brings the report up to date and returns it.
  func makeReport() -> DisplayOutput {
    if let mode = scanout?.mode ?? modes.first {
      report.setMode(width: mode.width, height: mode.height, refresh: mode.refresh)
    } else if case .size(let width, let height, let refresh) = settings.mode {
      report.setMode(width: width, height: height, refresh: refresh ?? report.refresh)
    }
    report.isConnected = scanout?.mode != nil
    report.scale = settings.scale
    report.viewport = settings.viewport
    report.rotation = clientRotation ?? settings.rotation ?? connector?.mounting ?? .upright
    return report
  }

  /// Takes in what a probe found. `shownMode` is the mode on the connector now.
  func update(connector found: DRMConnector?, shownMode: DRMMode?, needsCertainMonitor: Bool) {
    let isSameMonitor = found?.id == connector?.id && found?.modes == connector?.modes
    connector = found
    let wasPassedOver = isPassedOver
    isPassedOver = needsCertainMonitor && found?.hasMonitor == true && found?.hasCertainMonitor == false
    if isPassedOver, !wasPassedOver {
      events.send(.log(.info, "\(name) cannot tell whether it has a monitor; an [output \(name)] section lights it"))
    }
    if scanout == nil {
      chooseModes(shownMode: shownMode)
    } else if !wantsPipe || !isSameMonitor || hasRefusedEveryMode {
      if !wantsPipe, !isPassedOver { events.send(.log(.info, "\(name) was unplugged")) }
      stop()
      chooseModes(shownMode: nil)
    } else if found?.hasBadLink == true, report.isPowered {
      events.send(.log(.warning, "\(name) has a bad link; setting the output up again"))
      scanout?.darken()
    }
  }

  func note(_ probe: MonitorProbe) { report.brightness = probe.brightness[name] }

  func start(on pipe: Pipe, of card: Card, index: Int) {
    scanout = Scanout(pipe: pipe, modes: modes, card: card, output: index, host: host, events: events)
    if !report.isPowered { scanout?.darken() }
  }

  /// Lets go of the card without touching it.
  func abandonCard() {
    scanout?.releaseBuffers()
    scanout = nil
  }

  func configure(_ new: OutputSettings) {
    let old = settings
    settings = new
    if new.rotation != old.rotation { clientRotation = nil }
    if new.mode != old.mode { stop() }
    if new.rotation != old.rotation || new.scale != old.scale { scanout?.discardPicture() }
  }

  /// The backlight comes first, in the background, since it may be on a slow bus and is the only part that can fail.
  func apply(_ change: OutputChange, then finish: @escaping (DisplayError?) -> Void) {
    guard let brightness = change.brightness else {
      applyPowerAndRotation(of: change)
      return finish(nil)
    }
    host.inBackground {
      [name, connector, wanted = settings.backlight, folder = host.backlightFolder] () -> DisplayError? in
      // Looked for each time, since its driver may load after the display's.
      guard let backlight = connector.flatMap({ Backlight(in: folder, named: wanted, for: $0) }) else {
        return DisplayError("\(name) has no backlight; if it should, name one from \(folder) in [output \(name)]")
      }
      do throws(SystemError) {
        try backlight.set(brightness: brightness)
        return nil
      } catch {
        return DisplayError(error)
      }
    } then: { [self] error in
      if error == nil {
        report.brightness = brightness
        applyPowerAndRotation(of: change)
      }
      finish(error)
    }
  }

  private func applyPowerAndRotation(of change: OutputChange) {
    if let rotation = change.rotation {
      if rotation != report.rotation { scanout?.discardPicture() }
      clientRotation = rotation
    }
    if let isPowered = change.isPowered, isPowered != report.isPowered {
      report.isPowered = isPowered
      if !isPowered { scanout?.powerOff() }
    }
  }

  private func stop() {
    scanout?.darken()
    scanout = nil
  }

  private func chooseModes(shownMode: DRMMode?) {
    guard wantsPipe, let offered = connector?.modes else { return }
    var first: DRMMode?
    switch settings.mode {
    case .size(let width, let height, let refresh):
      first = offered.matching(width: width, height: height, refresh: refresh)
      if first == nil {
        let wanted = refresh.map { describeMode(width: width, height: height, refresh: $0) } ?? "\(width)x\(height)"
        events.send(.log(.warning, "\(name) has no mode \(wanted); it offers \(offered.summary)"))
      }
    case .current:
      // Firmware may use timings of its own, but a size that the monitor does not list is left from another monitor.
      first = offered.contains { $0.width == shownMode?.width && $0.height == shownMode?.height } ? shownMode : nil
    case .preferred, .off:
      break
    }
    modes = offered.ordered(first: first)
  }
}
