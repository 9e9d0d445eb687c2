import LaminaClient
import MQTT
import Platform
import Wire

/// `laminactl bridge`. It outlives both the broker and the daemon, and runs until a signal ends it. The broker then
/// publishes its last will.
final class Bridge {
  /// The least number of seconds between two updates of the status and the inventory.
  private static let announcementInterval: Double = 0.25
  /// How many events of one side are handled before the other side has its turn.
  private static let turnLength: Int = 64

  private let settings: BridgeSettings
  private let topics: Topics
  private let socket: String?
  private let client: MQTTClient
  private let poller: Poller
  private let publisher: Publisher
  private let store: RetainedStore
  private let reconciler: Reconciler
  private let relay: RequestRelay
  private var summaries: FrameSummaries

  private var daemon: Connection?
  private var daemonInfo: JSON?
  private var nextDaemonAttempt: Double = 0
  private var isOnline: Bool = false
  /// Nil once the present connection has had all its retained messages.
  private var catchUp: CatchUp?
  private var hasNews: Bool = false
  private var nextAnnouncement: Double = 0

  init(_ settings: BridgeSettings, socket: String?) throws {
    let topics = settings.topics
    let offline: JSON = ["online": false]
    let will = MQTTMessage(topic: topics[.status], payload: Array(offline.text.utf8), isRetained: true)
    let marker = MQTTMessage(topic: topics[.sync], payload: Array("{}".utf8))
    self.settings = settings
    self.topics = topics
    self.socket = socket
    client = try MQTTClient(
      MQTTOptions(
        endpoint: settings.endpoint, clientID: "\(topics.prefix)-\(topics.device)", will: will,
        subscriptions: topics.subscriptions, firstMessage: marker))
    poller = try Poller()
    try poller.add(client.descriptor)
    publisher = Publisher(client: client, topics: topics)
    store = RetainedStore(topics: topics, byteLimit: settings.memoryBytes)
    reconciler = Reconciler(store: store) { [publisher] topic, error in publisher.report(error, about: topic) }
    relay = RequestRelay(publisher: publisher, byteLimit: settings.memoryBytes)
    summaries = FrameSummaries(seconds: settings.summarySeconds)
  }

  func run() throws {
    while true {
      do {
        try takeTurn()
      } catch let error where error is ConnectionError || error is RequestError {
        loseDaemon(because: error)
      }
    }
  }

  private func takeTurn() throws {
    if daemon == nil, nextDaemonAttempt <= monotonicTime() { try connectToDaemon() }
    for _ in 0..<Self.turnLength {
      guard let event = client.nextEvent() else { break }
      try take(event)
      try reconcile()
    }
    catchUp?.checkTime()
    if let catchUp, catchUp.isComplete { finish(catchUp) }
    try reconcile()
    for summary in summaries.takeDue() { publisher.publish(summary, to: topics[.frames]) }
    if announcementTime ?? .infinity <= monotonicTime() { announce() }
    try takeDaemonEvents()
  }

  /// Waits until either side has something, or something is due.
  private func takeDaemonEvents() throws {
    guard let daemon else { return poller.wait(until: deadline) { _, _ in } }
    for count in 0..<Self.turnLength {
      guard let event = try daemon.nextEvent(until: count == 0 ? deadline : 0, orReadable: client.descriptor) else {
        return
      }
      try take(event, from: daemon)
    }
  }

  private var deadline: Double? {
    let daemonTime = daemon == nil ? nextDaemonAttempt : isHolding ? nil : reconciler.retryTime
    return [daemonTime, catchUp?.deadline, summaries.deadline, announcementTime].compactMap(\.self).min()
  }

  private var isHolding: Bool { catchUp?.isHolding ?? false }

  private func reconcile() throws {
    guard let daemon, !isHolding else { return }
    if try reconciler.update(over: daemon) { hasNews = true }
  }

  // MARK: The daemon

  private func connectToDaemon() throws {
    let connection = try Connection(socket: socket)
    var events = Set(settings.events).union(RequestRelay.waits.keys).union(["later", "output"])
    if settings.summarySeconds > 0 { events.insert("frame") }
    try connection.call("subscribe", ["events": JSON(strings: events), "scene": "*"])
    daemonInfo = try connection.call("info")
    daemon = connection
    reconciler.noteNewDaemon()
    hasNews = true
    publisher.log("connected to laminad")
  }

  private func loseDaemon(because error: any Error) {
    if daemon == nil { publisher.warn("\(error)") } else { publisher.log("\(error)") }
    hasNews = hasNews || daemon != nil
    daemon = nil
    daemonInfo = nil
    nextDaemonAttempt = monotonicTime() + Connection.retryInterval
    relay.noteDaemonLost()
  }

  private func take(_ event: Event, from daemon: Connection) throws {
    let name = event.kind.rawValue
    if settings.events.contains(name) { publisher.publish(event.params, to: "\(topics[.events])/\(name)") }
    switch event.kind {
    case .frame: summaries.add(event.params)
    case .later: reconciler.noteDue(event)
    case .output:
      daemonInfo = try daemon.call("info")
      hasNews = true
    default: relay.take(event)
    }
  }

  // MARK: The broker

  private var brokerName: String { "the broker \(settings.endpoint.host), port \(settings.endpoint.port)" }

  private func take(_ event: MQTTEvent) throws {
    switch event {
    case .connected:
      catchUp = CatchUp()
      isOnline = true
      hasNews = true
      store.noteNewConnection()
      publisher.noteConnection(isUp: true)
      publisher.log("connected to \(brokerName) as the device \(topics.device.quoted)")
    case .disconnected(let reason):
      publisher.warn("\(isOnline ? "lost" : "cannot connect to") \(brokerName): \(reason)")
      isOnline = false
      publisher.noteConnection(isUp: false)
    case .denied(let message): publisher.warn(message)
    case .message(let message): try take(message)
    }
  }

  private func take(_ message: MQTTMessage) throws {
    if message.topic == topics[.sync] {
      if !message.isRetained { catchUp?.noteMarker() }
    } else if message.topic == topics[.inventory] {
      if message.isRetained { catchUp?.inventory = Inventory(payload: message.payload) }
    } else if topics.isRequest(message.topic) {
      // A request that the broker has kept would run again at every connection.
      guard !message.isRetained, !message.payload.isEmpty else { return }
      try relay.handle(message.payload, from: message.topic, over: daemon)
    } else {
      do {
        try takeContent(message)
      } catch let error as RequestError {
        publisher.report(error, about: message.topic)
      }
      hasNews = true
    }
  }

  private func takeContent(_ message: MQTTMessage) throws {
    guard !message.payload.isEmpty else {
      guard message.isRetained else { throw RequestError(.invalidValue, "to clear a topic, retain the empty message") }
      if let subject = store.remove(message.topic) { reconciler.noteChange(of: subject) }
      return
    }
    if message.isRetained, store.entries[message.topic]?.isOnBroker != true { catchUp?.noteNewTopic() }
    guard let subject = try store.put(message.payload, at: message.topic, isRetained: message.isRetained) else {
      return
    }
    reconciler.noteChange(of: subject)
  }

  /// Drops the topics that were cleared while the device was away.
  private func finish(_ finished: CatchUp) {
    for (topic, isApplied) in finished.inventory.items {
      guard let subject = try? topics.subject(of: topic) else { continue }
      if isApplied { reconciler.adopt(subject) }
      guard store.entries[topic]?.isOnBroker != true else { continue }
      store.remove(topic)
      reconciler.noteChange(of: subject)
    }
    catchUp = nil
    hasNews = true
  }

  private var announcementTime: Double? { hasNews && isOnline && !isHolding ? nextAnnouncement : nil }

  private func announce() {
    nextAnnouncement = monotonicTime() + Self.announcementInterval
    if catchUp != nil {
      publisher.warn(
        "the marker on \(topics[.sync]) has not come back, so topics may be missing; the link is slow, "
          + "the device may not use that topic, or the broker's queue is too short")
    }
    // Otherwise the broker's inventory may list topics whose removal has yet to reach the daemon.
    let knowsInventory = catchUp == nil && daemon != nil
    let hasSentInventory = !knowsInventory || publisher.retain(Inventory.json(of: store, reconciler), as: .inventory)
    var status: JSONObject = ["online": true, "daemon": .bool(daemon != nil), "groups": topics.groups.json]
    for key in ["version", "instance", "renderer", "outputs"] { status[key] = daemonInfo?[key] }
    hasNews = !(publisher.retain(.object(status), as: .status) && hasSentInventory)
  }
}
