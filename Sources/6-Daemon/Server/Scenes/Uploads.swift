import Content
import Layers
import Memory
import Wire

/// The `asset` method. Files are decoded on workers, and the requests for one name take effect in order.
final class Uploads {
  private final class Entry {
    /// Enough base64 for the signature of a font.
    private static let signatureLength: Int = 32

    let name: String
    let request: Request
    let mayBeFont: Bool
    /// Nil releases the asset.
    var base64: String?
    /// For the base64 and the file, until the asset has booked its own.
    var memory: Reservation?
    var waiters: [() -> Void] = []

    init(_ request: Request, name: String, base64: String?) {
      self.request = request
      self.name = name
      self.base64 = base64
      let head = base64.map { String(decoding: $0.utf8.prefix(Self.signatureLength), as: UTF8.self) }
      mayBeFont = head.flatMap { try? Base64.decode($0) }.map(UploadedFont.recognizes) ?? false
    }
  }

  /// With more than this in the queue, or than one part in so many of `memoryBytes`, a client that has an upload
  /// under way must wait for its next.
  private static let mostQueuedBytes: Int = 128 << 20
  private static let partsOfMemoryLimit: Int = 16
  private static let nameLengths: ClosedRange<Int> = 1...1024

  var limits: DaemonLimits
  /// Called with a new asset, or with nil for a release. The request is answered when it calls `done`.
  var install: (_ name: String, Asset?, _ done: @escaping () -> Void) -> Void = { $2() }
  var warn: ([ContentWarning]) -> Void = { _ in }
  private let store: AssetStore
  private let inbox: Inbox
  private var queues: [String: [Entry]] = [:]
  private var queuedBytes: Int = 0
  /// By the number of the client: how many uploads it has under way, and those that may be fonts.
  private var counts: [Int: Int] = [:]
  private var fonts: [Int: [ObjectIdentifier: String]] = [:]

  init(store: AssetStore, inbox: Inbox, limits: DaemonLimits) {
    self.store = store
    self.inbox = inbox
    self.limits = limits
  }

  func handle(_ request: Request, _ fields: Fields) throws {
    let entry = try read(request, fields)
    if let base64 = entry.base64 {
      try checkRoom(for: Self.fileSize(ofBase64: base64.utf8.count), named: entry.name)
      request.releaseParams()
      entry.memory = try MemoryBudget.shared.reserve(base64.utf8.count, .request, for: Self.subject(entry.name))
    }
    let client = request.connection.number
    queuedBytes += request.byteCount
    let hasRoom = queuedBytes <= min(Self.mostQueuedBytes, limits.memoryBytes / Self.partsOfMemoryLimit)
    if hasRoom || counts[client] == nil { request.stepAside() }
    counts[client, default: 0] += 1
    if entry.mayBeFont { fonts[client, default: [:]][ObjectIdentifier(entry)] = entry.name }
    queues[entry.name, default: []].append(entry)
    if queues[entry.name]?.count == 1 { start(entry) }
  }

  func isBusy(with name: String) -> Bool { queues[name] != nil }

  /// The names under which a font of this client is on its way.
  func comingFonts(of client: Connection) -> Set<String> { fonts[client.number].map { Set($0.values) } ?? [] }

  /// Runs `body` once the requests made so far for this name are over.
  func afterUploads(of name: String, _ body: @escaping () -> Void) {
    if let last = queues[name]?.last { last.waiters.append(body) } else { body() }
  }

  private static func fileSize(ofBase64 length: Int) -> Int { length / 4 * 3 }

  private static func subject(_ name: String) -> String { "the upload \(name.quoted)" }

  private func read(_ request: Request, _ fields: Fields) throws -> Entry {
    let name = try fields.required("name") { json in
      let name = try json.asString()
      guard Self.nameLengths.contains(name.utf8.count) else { throw json.mismatch("a name of 1 to 1024 bytes") }
      return name
    }
    guard fields.object["data"] != nil else {
      throw RequestError(.missingField, "\"data\" is missing; give base64, or null to release", path: [.key("data")])
    }
    return Entry(request, name: name, base64: try fields.optional("data") { try $0.asString() })
  }

  private func checkRoom(for byteCount: Int, named name: String) throws {
    let replaced = store.upload(named: name)
    let limits = limits.content
    if replaced == nil, store.uploadCount + queues.count >= limits.assets {
      throw RequestError.limit("assets", limits.assets, "the number of assets")
    }
    let others = store.uploadedBytes - (replaced?.bytes.count ?? 0) + Self.fileSize(ofBase64: queuedBytes)
    if others + byteCount > limits.assetBytes {
      throw RequestError.limit("assetBytes", limits.assetBytes, "the size of all assets")
    }
  }

  private func start(_ entry: Entry) {
    guard let base64 = entry.base64.take() else {
      return install(entry.name, nil) { self.finish(entry, .success([:])) }
    }
    let memory = entry.memory
    onWorker(.upload, for: entry) { [name = entry.name] in
      let length = base64.utf8.count
      try memory?.resize(to: length + Self.fileSize(ofBase64: length), .request, for: Self.subject(name))
      return try Base64.decode(base64)
    } then: { [self] bytes in
      memory?.charge(total: bytes.count)
      load(bytes, for: entry)
    }
  }

  /// A file that has not changed stays the same asset, so nothing is decoded or drawn again.
  private func load(_ bytes: [UInt8], for entry: Entry) {
    let stored = store.upload(named: entry.name)
    let pixelLimit = limits.content.imagePixels
    onWorker(Asset.readingWorkload(of: bytes), for: entry) { [name = entry.name, memory = entry.memory] in
      if let stored, stored.bytes == bytes { return stored }
      memory?.charge(total: 0)
      return try Asset.read(name: name, bytes: bytes, pixelLimit: pixelLimit)
    } then: { [self] (asset: Asset) in
      entry.memory = nil
      warn(
        (asset.json["warnings"]?.array ?? []).compactMap(\.string).map { ContentWarning(name: entry.name, message: $0) }
      )
      install(entry.name, asset) { self.finish(entry, .success(asset.json)) }
    }
  }

  /// An error refuses the upload.
  private func onWorker<Value: Sendable>(
    _ workload: Workload, for entry: Entry, _ job: @escaping @Sendable () throws -> Value,
    then body: @escaping (Value) -> Void
  ) {
    entry.request.connection.jobs.run(workload, by: inbox, job) { [self] result in
      switch result {
      case .success(let value): body(value)
      case .failure(let error): finish(entry, .failure(RequestError(error).within(.key("data"))))
      }
    }
  }

  private func finish(_ entry: Entry, _ result: Result<JSON, any Error>) {
    let client = entry.request.connection.number
    queuedBytes -= entry.request.byteCount
    counts[client] = counts[client].flatMap { $0 > 1 ? $0 - 1 : nil }
    fonts[client]?[ObjectIdentifier(entry)] = nil
    if fonts[client]?.isEmpty == true { fonts[client] = nil }
    queues[entry.name]?.removeFirst()
    let next = queues[entry.name]?.first
    if next == nil { queues[entry.name] = nil }
    entry.request.answer(result)
    for waiter in entry.waiters { waiter() }
    // By way of the inbox, or a long queue of releases would overflow the stack.
    if let next { inbox.expect { [self] () in start(next) }(()) }
  }
}
