import Wire

/// The bridge's copy of the retained topics, from which it can fill a daemon while the broker is away.
final class RetainedStore {
  static let mostTopics: Int = 10_000

  final class Entry {
    let topic: String
    let subject: Subject
    let rank: Int
    /// The newest first. The second, if there is one, stands in while the daemon does not take the first.
    fileprivate(set) var revisions: [Revision] = []
    /// Why the topic's last message could not even be stored.
    fileprivate(set) var rejection: RequestError?
    /// Whether the broker has sent it as retained over the present connection.
    fileprivate(set) var isOnBroker: Bool = false

    fileprivate init(topic: String, subject: Subject, rank: Int) {
      self.topic = topic
      self.subject = subject
      self.rank = rank
    }

    fileprivate var cost: Int { revisions.reduce(0) { $0 + $1.cost } }
  }

  private let topics: Topics
  private let byteLimit: Int
  private var byteCount: Int = 0
  private(set) var entries: [String: Entry] = [:]
  /// In their order of precedence.
  private var entriesBySubject: [Subject: [Entry]] = [:]
  private var variablesByScene: [String: Set<String>] = [:]

  init(topics: Topics, byteLimit: Int) {
    self.topics = topics
    self.byteLimit = byteLimit
  }

  var subjects: Set<Subject> { Set(entriesBySubject.keys) }

  func hasTopic(for subject: Subject) -> Bool { entriesBySubject[subject] != nil }

  func variables(of scene: String) -> Set<String> { variablesByScene[scene] ?? [] }

  /// The daemon should have the first of these that it accepts.
  func candidates(for subject: Subject) -> [Revision] { entriesBySubject[subject]?.flatMap(\.revisions) ?? [] }

  /// Returns the subject, unless the message only repeats the topic's last one.
  func put(_ payload: [UInt8], at topic: String, isRetained: Bool) throws -> Subject? {
    let entry = try entries[topic] ?? addEntry(for: topic)
    if isRetained { entry.isOnBroker = true }
    entry.rejection = nil
    guard payload != entry.revisions.first?.payload else { return nil }
    // A stand-in that is known to be good is better than a later one that has not been tried.
    let standIn = entry.revisions.first(where: \.wasAccepted) ?? entry.revisions.first { $0.refusal == nil }
    let others = byteCount - entry.cost
    do {
      let room = byteLimit - others - (standIn?.cost ?? 0)
      let revision = try Revision(topic: topic, payload: payload, subject: entry.subject, room: room)
      entry.revisions = [revision, standIn].compactMap(\.self)
      byteCount = others + entry.cost
      return entry.subject
    } catch let error as RequestError {
      entry.rejection = error
      throw error
    }
  }

  /// Returns the subject, if the topic was there.
  @discardableResult
  func remove(_ topic: String) -> Subject? {
    guard let entry = entries.removeValue(forKey: topic) else { return nil }
    byteCount -= entry.cost
    let rest = entriesBySubject[entry.subject, default: []].filter { $0 !== entry }
    entriesBySubject[entry.subject] = rest.isEmpty ? nil : rest
    if rest.isEmpty, case .variable(let name, let scene) = entry.subject {
      variablesByScene[scene]?.remove(name)
      if variables(of: scene).isEmpty { variablesByScene[scene] = nil }
    }
    return entry.subject
  }

  /// Frees the stand-in that the revision no longer needs.
  func noteAccepted(_ revision: Revision) {
    revision.wasAccepted = true
    revision.refusal = nil
    guard let entry = entries[revision.topic], entry.revisions.first === revision else { return }
    byteCount -= entry.cost - revision.cost
    entry.revisions = [revision]
  }

  func noteNewConnection() {
    for entry in entries.values { entry.isOnBroker = false }
  }

  private func addEntry(for topic: String) throws -> Entry {
    guard entries.count < Self.mostTopics else {
      throw RequestError(.limitExceeded, "a device can follow at most \(Self.mostTopics) topics")
    }
    let entry = Entry(topic: topic, subject: try topics.subject(of: topic), rank: topics.rank(of: topic))
    entries[topic] = entry
    entriesBySubject[entry.subject, default: []].append(entry)
    entriesBySubject[entry.subject]?.sort { $0.rank < $1.rank }
    if case .variable(let name, let scene) = entry.subject { variablesByScene[scene, default: []].insert(name) }
    return entry
  }
}
