import Layers
import Stage
import Wire

/// Follows each client's commit from its request until it is on screen and its animations have ended.
final class Commits {
  private struct Entry {
    let number: Int
    let name: String?
    let scenes: [String?]
    let connection: Connection
    let cost: Int
    /// The request, while its answer is due at `wait`.
    var request: Request?
    var wait: Transaction.Wait?
    /// Set if the animations ended before the commit was on screen.
    var finished: Bool?
  }

  /// How far a client may run ahead of the screen: 2,048 small commits, or 8 MiB of large ones.
  private static let backlogLimit = 8 << 20
  private static let leastCost = 4096

  private let host: SceneHost
  private let server: SocketServer
  private let render: RenderThread
  private var entries: [Int: Entry] = [:]
  private var unpresented: [Int] = []
  private var transientOwners: [String: Connection] = [:]

  init(host: SceneHost, server: SocketServer, render: RenderThread) {
    (self.host, self.server, self.render) = (host, server, render)
  }

  func handle(_ request: Request) throws {
    if request.params["wait"]?.isNull == false { try request.checkRoomToWait(limit: server.limits.pendingReplies) }
    host.commit(request.params) { [self] result in
      switch result {
      case .success(let transaction): accept(transaction, for: request)
      case .failure(let error): request.fail(error)
      }
    }
  }

  func presented(upTo last: Int, time: Double) {
    let count = unpresented.firstIndex { $0 > last } ?? unpresented.count
    for number in unpresented[..<count] {
      guard let entry = entries[number] else { continue }
      entry.connection.backlog -= entry.cost
      announce(.presented, entry, time: time)
      if let finished = entry.finished { complete(entry, finished: finished, time: time) }
      guard entry.wait == .presented else { continue }
      entries[number]?.request = nil
      entry.request?.reply(["transaction": JSON(number)])
    }
    unpresented.removeFirst(count)
  }

  func completed(_ number: Int, finished: Bool, time: Double) {
    guard let entry = entries[number] else { return }
    if number >= unpresented.first ?? .max {
      entries[number]?.finished = finished
    } else {
      complete(entry, finished: finished, time: time)
    }
  }

  func endTransientScenes(of connection: Connection) {
    for scene in connection.transientScenes.sorted() {
      setOwner(of: scene, to: nil)
      host.commit(["scene": .string(scene), "ops": [["op": "remove", "id": "root", "ifExists": true]]]) { _ in }
    }
  }

  private func accept(_ transaction: Transaction, for request: Request) {
    let connection = request.connection
    trackTransience(of: transaction, from: connection)
    var entry = Entry(
      number: transaction.number, name: transaction.name,
      scenes: transaction.scenes.isEmpty ? [request.params["scene"]?.string ?? "main"] : transaction.scenes,
      connection: connection, cost: max(request.byteCount, Self.leastCost))
    let isAhead = connection.backlog >= Self.backlogLimit
    if transaction.wait != nil || isAhead { (entry.request, entry.wait) = (request, transaction.wait ?? .presented) }
    connection.backlog += entry.cost
    entries[entry.number] = entry
    unpresented.append(entry.number)
    if isAhead, transaction.wait != .completed { return }

    let proceed = { [isWaiting = entry.request != nil, number = entry.number] in
      if isWaiting { request.stepAside() } else { request.reply(["transaction": JSON(number)]) }
    }
    // The next request may depend on what the stage makes of this one, and on a manual clock events precede replies.
    let expectsNews = render.clock == .manual && (connection.subscription != nil || connection.owedReplies > 1)
    if transaction.writesBack || expectsNews || isAhead { render.catchUp(then: proceed) } else { proceed() }
  }

  private func complete(_ entry: Entry, finished: Bool, time: Double) {
    entries[entry.number] = nil
    announce(.completed, entry, time: time, finished: finished)
    if entry.wait == .completed {
      entry.request?.reply(["transaction": JSON(entry.number), "finished": .bool(finished)])
    }
  }

  private func announce(_ event: EventName, _ entry: Entry, time: Double, finished: Bool? = nil) {
    server.broadcast(event, of: entry.scenes) { scene in
      var params: JSONObject = ["time": .number(time), "transaction": JSON(entry.number)]
      params["scene"] = scene.map(JSON.string)
      params["name"] = entry.name.map(JSON.string)
      params["finished"] = finished.map(JSON.bool)
      return .object(params)
    }
  }

  private func trackTransience(of transaction: Transaction, from connection: Connection) {
    for (scene, isTransient) in transaction.transience { setOwner(of: scene, to: isTransient ? connection : nil) }
    for scene in transaction.scenes where transientOwners[scene] != nil && !host.model.hasScene(named: scene) {
      setOwner(of: scene, to: nil)
    }
    // A client may have gone while its commit waited for content.
    if connection.socket == nil { endTransientScenes(of: connection) }
  }

  private func setOwner(of scene: String, to owner: Connection?) {
    transientOwners[scene]?.transientScenes.remove(scene)
    transientOwners[scene]?.wake()
    transientOwners[scene] = owner
    owner?.transientScenes.insert(scene)
  }
}
