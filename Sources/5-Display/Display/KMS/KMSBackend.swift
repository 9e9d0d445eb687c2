import Geometry
import Live
import Platform

/// Real displays. It holds one card at a time, or waits for one, and gives each of its monitors a pipe.
final class KMSBackend: DisplayBackend {
  private static let cardPollInterval: Double = 0.5
  /// A context that is lost more often than this within so many seconds is not going to last.
  private static let contextLossLimit: Int = 3
  private static let contextLossPeriod: Double = 60

  private let host: any KMSHost
  private let events: EventQueue
  private var settings: DisplaySettings
  private var connectors: [KMSOutput] = []
  private var card: Card?
  /// Holds a context while there is no card.
  private var standbyGraphics: (any Graphics)?
  private var wait: (reason: String, nextTry: Double)?
  /// Counts changes of card, so that what the background found out before one is not used after it.
  private var cardChanges: Int = 0
  private var isLookingForCard: Bool = false
  private var isProbing: Bool = false
  private var needsAnotherProbe: Bool = false
  /// From then on, a connector that cannot sense a monitor is not lit unless it is configured.
  private var hasSeenCertainMonitor: Bool = false
  private var contextLosses: [Double] = []
  private var status: String = ""
  private var hasFailed: Bool = false

  let name: String = "drm"
  let hasScreens: Bool = true
  private(set) var outputs: [DisplayOutput] = []
  private(set) var defaultOutput: Int = 0
  var rendererName: String { (card?.graphics ?? standbyGraphics)?.rendererName ?? "" }
  var descriptor: Int32? { host.descriptor }

  init(device: any DRMDevice, host: any KMSHost, settings: DisplaySettings, events: EventQueue) throws(DisplayError) {
    self.host = host
    self.settings = settings
    self.events = events
    // No frame can be drawn before this is known, so there is nothing to gain from doing it in the background.
    let probe = try DisplayError.wrapping { () throws(SystemError) in
      try MonitorProbe(device, settings: settings, backlightFolder: host.backlightFolder)
    }
    if device.isMaster {
      try adopt(device, probe)
    } else {
      standbyGraphics = try host.use(nil)
      waitForMaster(of: device, probe)
      publish()
    }
  }

  var deadline: Double? {
    guard !hasFailed else { return nil }
    var earliest = isLookingForCard ? nil : wait?.nextTry
    for output in connectors {
      if let deadline = output.scanout?.deadline { earliest = min(deadline, earliest ?? deadline) }
    }
    return earliest
  }

  func nextEvent() -> DisplayEvent? { events.next() }
  func isReady(_ output: Int) -> Bool { !hasFailed && connectors[output].isReady }
  func presentedTarget(of output: Int) -> FrameTarget? { nil }
  func limitDrawing(on output: Int, to rects: [PixelRect]) { connectors[output].scanout?.limitDrawing(to: rects) }
  func gpuFinishTime(on output: Int) -> Double? { connectors[output].scanout?.gpuFinishTime }

  func dispatch() {
    attempt { () throws(CardFault) in
      while let flip = card?.device.nextFlip() {
        for output in connectors { output.scanout?.handle(flip) }
      }
      let hasHotplug = host.takeHotplug()
      let hasConsoleReturned = host.takeConsoleReturn()
      guard !hasFailed else { return }
      if hasConsoleReturned { try retakeScreens() }
      if hasHotplug { startProbe() }
      if let wait, host.now >= wait.nextTry { lookForCard() }
      for output in connectors { try output.scanout?.checkDeadline() }
    }
    host.finishBackgroundWork()
  }

  func beginFrame(on output: Int) -> FrameTarget? {
    guard isReady(output) else { return nil }
    var target: FrameTarget?
    attempt { () throws(CardFault) in target = try connectors[output].scanout?.beginFrame() }
    return target
  }

  func assignPlanes(_ overlays: inout [Overlay], on output: Int) {
    guard let scanout = connectors[output].scanout else { return overlays.removeAll() }
    scanout.assignPlanes(&overlays)
  }

  func present(on output: Int, damage: [PixelRect]) {
    guard isReady(output) else { return events.send(.dropped(output: output)) }
    attempt { () throws(CardFault) in try connectors[output].scanout?.present(damage: damage) }
  }

  func change(_ output: Int, _ change: OutputChange, then finish: @escaping (DisplayError?) -> Void) {
    connectors[output].apply(change) { [self] error in
      publish()
      finish(error)
    }
  }

  func configure(_ new: DisplaySettings) {
    guard new != settings else { return }
    settings = new
    for output in connectors { output.configure(new[output: output.name]) }
    attempt { () throws(CardFault) in try rescan() }
    checkConfiguredNames()
    startProbe()
  }

  func close() {
    releaseCard()
    host.restoreConsole()
  }

  // MARK: Cards

  private func adopt(_ device: any DRMDevice, _ probe: MonitorProbe) throws(DisplayError) {
    let replacesContext = card != nil || standbyGraphics != nil
    releaseCard()
    let adopted = Card(device: device, graphics: try host.use(device))
    card = adopted
    wait = nil
    if replacesContext { events.send(.contextReplaced) }
    let calls = device.isAtomic ? "atomic" : "legacy"
    events.send(.log(.info, "using \(device.path) (\(calls)), drawing with \(rendererName), \(adopted.graphics.route)"))
    do {
      try host.hideConsole()
    } catch {
      events.send(.log(.warning, "keys may reach the text console: \(error)"))
    }
    try DisplayError.wrapping { () throws(SystemError) in try scan(adopted) }
    for output in connectors { output.note(probe) }
    checkConfiguredNames()
    publish()
    publishStatus()
  }

  private func releaseCard() {
    for output in connectors { output.abandonCard() }
    cardChanges += 1
    card = nil
    standbyGraphics = nil
  }

  /// In the background, since choosing among cards means probing them all.
  private func lookForCard() {
    guard !exchange(&isLookingForCard, with: true) else { return }
    host.inBackground { [host, settings, folder = host.backlightFolder] in
      Result { () throws(DisplayError) in
        let device = try host.findCard()
        let probe = try DisplayError.wrapping { () throws(SystemError) in
          try MonitorProbe(device, settings: settings, backlightFolder: folder)
        }
        return (device, probe)
      }
    } then: { [self, changesBefore = cardChanges] result in
      isLookingForCard = false
      guard !hasFailed, cardChanges == changesBefore else { return }
      attempt { () throws(CardFault) in
        switch result {
        case .failure(let error): if card == nil { startWaiting("Waiting for a display: \(error)") }
        case .success(let (device, probe)): try consider(device, probe)
        }
      }
    }
  }

  private func consider(_ device: any DRMDevice, _ probe: MonitorProbe) throws(CardFault) {
    guard device !== card?.device, card == nil || !connectors.contains(where: \.wantsPipe) else { return }
    guard device.isMaster else {
      if card == nil { waitForMaster(of: device, probe) }
      return
    }
    do {
      try adopt(device, probe)
    } catch {
      throw .hopeless(error.description)
    }
    // A monitor may have come or gone since the card was probed.
    startProbe()
  }

  /// Scenes are laid out for the monitors meanwhile, so that they are right in the first frame.
  private func waitForMaster(of device: any DRMDevice, _ probe: MonitorProbe) {
    if wait == nil, let resources = try? device.resources(probing: false) {
      updateConnectors(resources)
      for output in connectors { output.note(probe) }
    }
    startWaiting("Waiting for \(device.path): another program is DRM master")
  }

  private func startWaiting(_ reason: String) {
    let isNews = reason != wait?.reason
    wait = (reason, host.now + Self.cardPollInterval)
    guard isNews else { return }
    events.send(.log(.warning, reason))
    publishStatus()
  }

  /// The console has set modes of its own on every connector.
  private func retakeScreens() throws(CardFault) {
    events.send(.log(.warning, "another program switched the console to text; taking the screen back"))
    for output in connectors { output.scanout?.darken() }
    try rescan()
  }

  /// The picture that a crashed process left must stay until every output has a new one.
  private func keepPictureOnceShown() {
    guard let card, !card.isPictureKept, !connectors.contains(where: \.awaitsFirstFrame) else { return }
    card.isPictureKept = true
    host.keepPicture()
  }

  // MARK: Monitors

  /// Asks the monitors again in the background. Hotplug events that come meanwhile share one further probe.
  private func startProbe() {
    guard let device = card?.device else { return }
    needsAnotherProbe = isProbing
    guard !isProbing else { return }
    isProbing = true
    host.inBackground { [settings, folder = host.backlightFolder] in
      Result { () throws(SystemError) in try MonitorProbe(device, settings: settings, backlightFolder: folder) }
    } then: { [self, changesBefore = cardChanges] result in
      isProbing = false
      guard !hasFailed else { return }
      if cardChanges == changesBefore { attempt { () throws(CardFault) in try finishProbe(result) } }
      if needsAnotherProbe { startProbe() }
    }
  }

  private func finishProbe(_ result: Result<MonitorProbe, SystemError>) throws(CardFault) {
    switch result {
    case .failure(let error): throw .cardLost(error.description)
    case .success(let probe):
      try rescan()
      for output in connectors { output.note(probe) }
    }
    // The first monitor may well appear on another card.
    if !connectors.contains(where: \.wantsPipe) { lookForCard() }
  }

  private func rescan() throws(CardFault) {
    guard let card else { return }
    do {
      try scan(card)
    } catch {
      throw .cardLost(error.description)
    }
  }

  /// Acts on what the kernel knows from the last probe.
  private func scan(_ card: Card) throws(SystemError) {
    let resources = try card.device.resources(probing: false)
    updateConnectors(resources)
    let unserved = connectors.indices.filter { connectors[$0].wantsPipe && connectors[$0].scanout == nil }
    let pipes = resources.pipes(
      for: unserved.compactMap { connectors[$0].connector }, avoiding: connectors.compactMap(\.scanout?.pipe))
    for index in unserved {
      if let pipe = connectors[index].connector.flatMap({ pipes[$0.id] }) {
        connectors[index].start(on: pipe, of: card, index: index)
      } else {
        events.send(.log(.warning, "\(connectors[index].name) stays dark: \(card.device.path) has no CRTC left for it"))
      }
    }
    // Anything else that is lit still shows the console or a splash.
    let used = connectors.compactMap(\.scanout?.pipe.crtc.id)
    for crtc in resources.crtcs where crtc.mode != nil && !used.contains(crtc.id) { try? card.modeSetter.darken(crtc) }
  }

  private func updateConnectors(_ resources: DRMResources) {
    let found = resources.connectors.filter(\.isBuiltIn) + resources.connectors.filter { !$0.isBuiltIn }
    for name in found.map(\.name) where !connectors.contains(where: { $0.name == name }) {
      connectors.append(KMSOutput(name: name, settings: settings[output: name], host: host, events: events))
    }
    if found.contains(where: { $0.hasCertainMonitor && settings[output: $0.name].mode != .off }) {
      hasSeenCertainMonitor = true
    }
    for output in connectors {
      let connector = found.first { $0.name == output.name }
      output.update(
        connector: connector, shownMode: resources.crtcs.first { $0.id == connector?.crtc }?.mode,
        needsCertainMonitor: hasSeenCertainMonitor && !settings.hasSection(for: output.name))
    }
  }

  private func checkConfiguredNames() {
    let names = connectors.map(\.name)
    for name in settings.outputs.keys.sorted() where !names.contains(where: { $0.lowercased() == name.lowercased() }) {
      events.send(.log(.warning, "[output \(name)] names no output; there are \(names.joined(separator: ", "))"))
    }
  }

  // MARK: Faults

  private func attempt(_ work: () throws(CardFault) -> Void) {
    do {
      try work()
    } catch {
      recover(from: error)
    }
    keepPictureOnceShown()
    publish()
  }

  private func recover(from fault: CardFault) {
    switch fault {
    case .hopeless(let problem):
      fail(problem)
    case .contextLost:
      contextLosses = contextLosses.filter { $0 > host.now - Self.contextLossPeriod } + [host.now]
      guard contextLosses.count <= Self.contextLossLimit else { return fail("the GL context keeps being lost") }
      for output in connectors { output.scanout?.darken() }
      if let graphics = card?.graphics { hasFailed = !events.replace(context: graphics.replaceContext) }
    case .cardLost(let problem):
      releaseCard()
      do {
        standbyGraphics = try host.use(nil)
      } catch {
        return fail("\(problem), and then: \(error)")
      }
      events.send(.contextReplaced)
      startWaiting("Waiting for a display: \(problem)")
    }
  }

  private func fail(_ problem: String) {
    guard !hasFailed else { return }
    hasFailed = true
    for output in connectors { output.scanout?.releaseBuffers() }
    events.send(.failed(problem))
  }

  // MARK: Reports

  /// Tells the render loop what has changed. When nothing has, it does not allocate.
  private func publish() {
    var hasChanged = false
    var arrival: Int?
    for (index, output) in connectors.enumerated() {
      let report = output.makeReport()
      let old = index < outputs.count ? outputs[index] : nil
      guard report != old else { continue }
      hasChanged = true
      if old == nil { outputs.append(report) } else { outputs[index] = report }
      let hasArrived = old == nil ? output.wantsPipe : report.isConnected && old?.isConnected == false
      if hasArrived { arrival = arrival ?? index }
    }
    if hasChanged {
      chooseDefaultOutput(arrival: arrival)
      events.send(.outputsChanged)
      publishStatus()
    }
    if let refused = connectors.first(where: \.hasRefusedEveryMode), !outputs.contains(where: \.isConnected) {
      fail("\(refused.name) refuses every mode: \(refused.connector?.modes.summary ?? "")")
    }
    for index in connectors.indices where isReady(index) && connectors[index].scanout?.takeNeedForFrame() == true {
      events.send(.needsFrame(output: index))
    }
  }

  /// Scenes stay with an unplugged monitor rather than jump onto one that shows other scenes, but follow the cable.
  private func chooseDefaultOutput(arrival: Int?) {
    if let arrival, arrival < defaultOutput || !outputs[defaultOutput].isConnected { defaultOutput = arrival }
    if connectors[defaultOutput].settings.mode == .off || connectors[defaultOutput].hasRefusedEveryMode {
      defaultOutput = outputs.firstIndex(where: \.isConnected) ?? defaultOutput
    }
  }

  private func publishStatus() {
    let new = wait?.reason ?? outputs.summary
    if new != status { events.send(.status(new)) }
    status = new
  }
}
