import Layers
import Model
import Wire

/// Follows each client's commit from its request until it is on screen and its animations have ended.
final class Commits {
  private struct Entry {
    let number: Int
    let name: String?
    let scenes: [String?]
    let connection: Connection
    let cost: Int
    /// What the client asked to wait for.
    let wait: Commit.Wait?
    /// The request, while its answer is due.
    var request: Request?
    /// Set if the animations ended before the commit was on screen.
    var finished: Bool?
    let warnings: [ContentWarning]

    /// What every answer has.
    var result: JSONObject {
      var result: JSONObject = ["transaction": JSON(number)]
      if !warnings.isEmpty { result["warnings"] = JSON(strings: warnings.map(\.text)) }
      return result
    }
  }

  /// Back-pressure: a client may run ahead of the screen by 2,048 small commits, or 8 MiB of large ones.
  private static let backlogLimit: Int = 8 << 20
  private static let leastCost: Int = 4096

  let ownership: Ownership
  private let host: SceneHost
  private let server: SocketServer
  private let followUps: FollowUps
  private let isClockManual: Bool
  private var entries: [Int: Entry] = [:]
  private var unpresented: [Int] = []
  private var lastPresented: Int = 0
  private var waiter: (transaction: Int, body: () -> Void)?

  init(host: SceneHost, server: SocketServer, followUps: FollowUps, clock: Settings.Clock) {
    self.host = host
    self.server = server
    self.followUps = followUps
    isClockManual = clock == .manual
    ownership = Ownership(host: host)
  }

  func handle(_ request: Request) throws {
    if request.params["wait"]?.isNull == false { try request.checkRoomToWait(limit: server.limits.pendingReplies) }
    let commit = try host.makeReader().commit(request.params)
    host.commit(commit, from: request.connection) { [self] result in
      switch result {
      case .success(let transaction):
        ownership.note(transaction, animators: commit.animatorNames, from: request.connection)
        accept(transaction, wait: commit.wait, for: request)
      case .failure(let error): request.fail((error as? ImageFailure)?.located(in: request.params) ?? error)
      }
    }
  }

  /// For one transaction of the daemon's own.
  func whenPresented(_ transaction: Int, _ body: @escaping () -> Void) {
    if transaction <= lastPresented { body() } else { waiter = (transaction, body) }
  }

  /// `isLit` tells whether an output, or the default one for nil, is there and switched on.
  func presented(upTo last: Int, time: Double, isLit: (_ output: String?) -> Bool) {
    func isShown(_ scene: String?) -> Bool { isLit(scene.flatMap(host.model.outputName)) }
    let count = unpresented.firstIndex { $0 > last } ?? unpresented.count
    for number in unpresented[..<count] {
      guard let entry = entries[number] else { continue }
      entry.connection.backlog -= entry.cost
      announce(.presented, entry, time: time) { ("shown", isShown($0)) }
      if let finished = entry.finished { complete(entry, finished: finished, time: time) }
      guard entry.wait != .completed, let request = entry.request else { continue }
      entries[number]?.request = nil
      var result = entry.result
      if entry.wait == .presented { result["shown"] = .bool(entry.scenes.allSatisfy(isShown)) }
      request.reply(.object(result))
    }
    unpresented.removeFirst(count)
    lastPresented = last
    if let (transaction, body) = waiter.take() { whenPresented(transaction, body) }
  }

  func completed(_ number: Int, finished: Bool, time: Double) {
    guard let entry = entries[number] else { return }
    if number >= unpresented.first ?? .max {
      entries[number]?.finished = finished
    } else {
      complete(entry, finished: finished, time: time)
    }
  }

  private func accept(_ transaction: Transaction, wait: Commit.Wait?, for request: Request) {
    let connection = request.connection
    let isAhead = connection.backlog >= Self.backlogLimit
    let isWaiting = wait != nil || isAhead
    let number = transaction.number
    let entry = Entry(
      number: number, name: transaction.name,
      scenes: transaction.scenes.isEmpty ? [request.params["scene"]?.string ?? Commit.mainScene] : transaction.scenes,
      connection: connection, cost: max(request.byteCount, Self.leastCost), wait: wait,
      request: isWaiting ? request : nil, warnings: transaction.warnings)
    request.releaseParams()
    connection.backlog += entry.cost
    entries[number] = entry
    unpresented.append(number)
    if isAhead, wait != .completed { return }

    let proceed = {
      if isWaiting { request.stepAside() } else { request.reply(.object(entry.result)) }
    }
    // The next request may depend on what the stage makes of this one, and on a manual clock events precede replies.
    let expectsEvents = isClockManual && (connection.subscription != nil || connection.owedReplies > 1)
    if transaction.writesBack || expectsEvents || isAhead { followUps.settle(then: proceed) } else { proceed() }
  }

  private func complete(_ entry: Entry, finished: Bool, time: Double) {
    entries[entry.number] = nil
    announce(.completed, entry, time: time) { _ in ("finished", finished) }
    if entry.wait == .completed {
      entry.request?.reply(.object(JSONObject(entry.result.members + [("finished", .bool(finished))])))
    }
  }

  private func announce(
    _ event: EventName, _ entry: Entry, time: Double, flag: (_ scene: String?) -> (name: String, value: Bool)
  ) {
    server.broadcast(event, of: entry.scenes) { scene in
      var params: JSONObject = ["time": .number(time), "transaction": JSON(entry.number)]
      params["scene"] = scene.map(JSON.string)
      params["name"] = entry.name.map(JSON.string)
      let (name, value) = flag(scene)
      params[name] = .bool(value)
      return .object(params)
    }
  }
}
