import LaminaClient
import Platform
import Wire

/// Makes the daemon match the retained topics, and sends it only what it does not have yet.
final class Reconciler {
  /// Seconds between attempts at what lacks a scene or an asset, which another client of the daemon may supply.
  private static let retryInterval: Double = 2

  private let store: RetainedStore
  /// Called once for each new refusal.
  private let report: (_ topic: String, RequestError) -> Void

  /// What the present daemon has been sent.
  private var sent: [Subject: Revision] = [:]
  /// The scenes that the daemon holds back until their date, with the variables that they were sent with.
  private var postponed: [String: [String: JSON]] = [:]
  /// What the bridge has put into any daemon. Nothing else is removed when its topic is cleared.
  private var owned: Set<Subject> = []
  private var outdated: Set<Subject> = []
  /// The scenes in which something has been refused, and which the next asset may mend.
  private var incomplete: Set<String> = []
  /// The assets for which the daemon had no room, and which the release of another may let in.
  private var excess: Set<Subject> = []
  private(set) var retryTime: Double?

  init(store: RetainedStore, report: @escaping (_ topic: String, RequestError) -> Void) {
    self.store = store
    self.report = report
  }

  func isApplied(_ entry: RetainedStore.Entry) -> Bool { sent[entry.subject]?.topic == entry.topic }

  func noteChange(of subject: Subject) { outdated.insert(subject) }

  /// For what an earlier run of the bridge has put into the daemon.
  func adopt(_ subject: Subject) {
    if owned.insert(subject).inserted { outdated.insert(subject) }
  }

  /// A daemon that has restored its state finds that nothing changes when it is sent everything again.
  func noteNewDaemon() {
    sent = [:]
    postponed = [:]
    outdated.formUnion(store.subjects)
  }

  /// Takes the daemon's `later` event.
  func noteDue(_ event: Event) {
    guard event.key == SceneMessage.laterKey, let scene = event.scene, postponed[scene] != nil else { return }
    postponed[scene] = nil
    // The scene may have brought older values with it.
    for name in store.variables(of: scene) { sent[.variable(name, scene: scene)] = nil }
    if let error = event.error, let revision = sent.removeValue(forKey: .scene(scene)) {
      refuse(revision, for: .scene(scene), error)
    } else {
      outdated.insert(.scene(scene))
    }
  }

  /// Returns whether there was anything to do. If the connection fails, the work is left for the next call.
  func update(over daemon: Connection) throws -> Bool {
    let hasAssets = outdated.contains { $0.scene == nil }
    if hasAssets || retryTime ?? .infinity <= monotonicTime() {
      outdated.formUnion(incomplete.map(Subject.scene))
      retryTime = nil
    }
    guard !outdated.isEmpty else { return false }
    let released = outdated.filter { $0.scene == nil && !store.hasTopic(for: $0) }
    for case .asset(let name) in released { try updateAsset(name, daemon) }
    if !released.isEmpty {
      outdated.formUnion(excess)
      excess = []
    }
    for case .asset(let name) in outdated { try updateAsset(name, daemon) }
    // The order of new scenes decides which is in front, so it must be the same on every device.
    for (scene, subjects) in outdated.filter({ $0.scene != nil }).grouped(by: { $0.scene ?? "" }) {
      incomplete.remove(scene)
      try updateScene(scene, daemon)
      var names = store.variables(of: scene)
      for case .variable(let name, _) in subjects { names.insert(name) }
      for name in names.sorted() { try updateVariable(name, of: scene, daemon) }
    }
    outdated = []
    return true
  }

  private func updateAsset(_ name: String, _ daemon: Connection) throws {
    try update(.asset(name)) { revision in
      try daemon.call("asset", ["name": name.json, "data": Base64.encode(revision.payload).json])
    } remove: {
      try daemon.call("asset", ["name": name.json, "data": .null])
    }
  }

  private func updateScene(_ scene: String, _ daemon: Connection) throws {
    let isStale = postponed[scene].map { $0 != variableChoices(of: scene).compactMapValues(\.first?.json) }
    try update(.scene(scene), again: isStale == true) { revision in
      try apply(SceneMessage(revision.json), to: scene, daemon)
    } remove: {
      postponed[scene] = nil
      for name in store.variables(of: scene) { sent[.variable(name, scene: scene)] = nil }
      try daemon.commit([["op": "remove", "id": "root", "ifExists": true]], to: scene)
    }
  }

  private func updateVariable(_ name: String, of scene: String, _ daemon: Connection) throws {
    func set(to value: JSON) throws {
      try daemon.commit([["op": "set", "id": "root", "values": ["variables.\(name)": value]]], to: scene)
    }
    try update(.variable(name, scene: scene)) { revision in
      try set(to: revision.json)
    } remove: {
      try set(to: sent[.scene(scene)].flatMap { try SceneMessage($0.json).variable(name) } ?? .null)
    }
  }

  /// Sends the first candidate that the daemon accepts, or removes the subject if it has no topic any more.
  private func update(
    _ subject: Subject, again: Bool = false, send: (Revision) throws -> Void, remove: () throws -> Void
  ) throws {
    for revision in store.candidates(for: subject) {
      if revision === sent[subject], !again { return }
      do {
        try send(revision)
        return noteSent(revision, for: subject)
      } catch let error as RequestError {
        refuse(revision, for: subject, error)
      }
    }
    guard !store.hasTopic(for: subject), owned.contains(subject) else { return }
    do {
      try remove()
    } catch is RequestError {
      // It has gone already, or it is a variable that the scene cannot do without, which then keeps its value.
    }
    sent[subject] = nil
    owned.remove(subject)
  }

  /// The variables go into the same commit, so that no frame shows the scene without them.
  private func apply(_ message: SceneMessage, to scene: String, _ daemon: Connection) throws {
    var choices = variableChoices(of: scene)
    let wanted = choices.compactMapValues(\.first?.json)
    while true {
      let chosen = choices.compactMapValues(\.first)
      do {
        try daemon.commit(message.ops(scene: scene, variables: chosen.mapValues(\.json)), to: scene)
        postponed[scene] = message.hasDate ? wanted : nil
        guard !message.hasDate else { return }
        for name in choices.keys { sent[.variable(name, scene: scene)] = nil }
        for (name, revision) in chosen { noteSent(revision, for: .variable(name, scene: scene)) }
        return
      } catch let error as RequestError {
        // One bad variable must not keep the whole scene from a device that has just started.
        guard let culprit = chosen.first(where: { error.blames(variable: $0.key, value: $0.value.json) }) else {
          throw message.locate(error)
        }
        choices[culprit.key]?.removeFirst()
      }
    }
  }

  private func variableChoices(of scene: String) -> [String: [Revision]] {
    store.variables(of: scene).reduce(into: [:]) { $0[$1] = store.candidates(for: .variable($1, scene: scene)) }
  }

  private func noteSent(_ revision: Revision, for subject: Subject) {
    store.noteAccepted(revision)
    sent[subject] = revision
    owned.insert(subject)
  }

  private func refuse(_ revision: Revision, for subject: Subject, _ cause: RequestError) {
    // The path of an asset's or a variable's refusal leads into the request, which the publisher has not seen.
    let error = if case .scene = subject { cause } else { RequestError(cause.reason, cause.message) }
    if error != revision.refusal { report(revision.topic, error) }
    revision.refusal = error
    if let scene = subject.scene {
      incomplete.insert(scene)
      if error.isAboutMissingPart { retryTime = retryTime ?? monotonicTime() + Self.retryInterval }
    } else if error.reason == .limitExceeded {
      excess.insert(subject)
    }
  }
}

extension Connection {
  fileprivate func commit(_ ops: [JSON], to scene: String) throws {
    try call("commit", ["scene": scene.json, "ops": .array(ops)])
  }
}

extension RequestError {
  fileprivate var isAboutMissingPart: Bool { reason == .noSuchAsset || reason == .noSuchScene }

  /// The daemon's path leads to where a variable is used, and only its message names the variable or the image.
  fileprivate func blames(variable name: String, value: JSON) -> Bool {
    if reason == .noSuchAsset, let image = value.string, message.contains(image.quoted) { return true }
    return message.contains("the variable \(name.quoted)") || path.suffix(2) == [.key("variables"), .key(name)]
  }
}
