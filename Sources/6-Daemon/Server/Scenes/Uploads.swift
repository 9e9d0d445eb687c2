import Content
import Wire

/// The `asset` method. Files are decoded on workers, and the requests for one name take effect in order.
final class Uploads {
  private final class Entry {
    let request: Request
    let mayBeFont: Bool
    /// Nil releases the asset.
    var base64: String?
    var waiters: [() -> Void] = []

    init(_ request: Request, base64: String?) {
      (self.request, self.base64) = (request, base64)
      let head = base64.flatMap { try? Base64.decode(String(decoding: $0.utf8.prefix(32), as: UTF8.self)) }
      mayBeFont = head.map(UploadedFont.recognizes) ?? false
    }
  }

  /// With more than this in the queue, an upload holds up its connection after all.
  private static let comfortableBytes = 128 << 20

  var limits: ContentLimits
  /// Called with an asset that has been stored, or with nil for a release. The request is answered when it says so.
  var onChange: (_ name: String, Asset?, _ done: @escaping () -> Void) -> Void = { $2() }
  private let store: AssetStore
  private let inbox: Inbox
  private var queues: [String: [Entry]] = [:]
  private var queuedBytes = 0

  init(store: AssetStore, inbox: Inbox, limits: ContentLimits) {
    (self.store, self.inbox, self.limits) = (store, inbox, limits)
  }

  func handle(_ request: Request, _ fields: Fields) throws {
    let name = try fields.required("name") { json in
      let name = try json.asString()
      guard (1...1024).contains(name.utf8.count) else { throw json.mismatch("a name of 1 to 1024 bytes") }
      return name
    }
    guard fields.object["data"] != nil else {
      throw RequestError(.missingField, "\"data\" is missing; give base64, or null to release", path: [.key("data")])
    }
    let entry = Entry(request, base64: try fields.optional("data") { try $0.asString() })
    if let base64 = entry.base64 { try checkRoom(for: base64.utf8.count / 4 * 3, named: name) }
    queuedBytes += request.byteCount
    if queuedBytes <= Self.comfortableBytes { request.stepAside() }
    queues[name, default: []].append(entry)
    if queues[name]?.count == 1 { start(entry, named: name) }
  }

  func isBusy(with name: String) -> Bool { queues[name] != nil }

  /// The names under which a font is on its way.
  var comingFonts: [String] { queues.filter { $0.value.contains(where: \.mayBeFont) }.map(\.key) }

  /// Runs `body` once the requests made so far for this name are over.
  func afterUploads(of name: String, _ body: @escaping () -> Void) {
    if let last = queues[name]?.last { last.waiters.append(body) } else { body() }
  }

  private func checkRoom(for byteCount: Int, named name: String) throws {
    let stored = store.uploads
    if stored[name] == nil, stored.count + queues.count >= limits.assets {
      throw RequestError.limit("assets", limits.assets, "the number of assets")
    }
    if store.uploadedBytes - (stored[name]?.bytes.count ?? 0) + queuedBytes / 4 * 3 + byteCount > limits.assetBytes {
      throw RequestError.limit("assetBytes", limits.assetBytes, "the size of all assets")
    }
  }

  private func start(_ entry: Entry, named name: String) {
    guard let base64 = entry.base64.take() else {
      store.release(name)
      return onChange(name, nil) { self.finish(entry, named: name, .success([:])) }
    }
    let refuse = { (error: any Error) in
      self.finish(entry, named: name, .failure(RequestError(error).within(.key("data"))))
    }
    inbox.onWorker(.light) {
      try Base64.decode(base64)
    } then: { [self] decoded in
      do {
        let (bytes, pixelLimit) = (try decoded.get(), limits.imagePixels)
        inbox.onWorker(Asset.workload(of: bytes)) {
          try Asset(name: name, bytes: bytes, pixelLimit: pixelLimit)
        } then: {
          switch $0 {
          case .success(let asset):
            self.store.store(asset, named: name)
            self.onChange(name, asset) { self.finish(entry, named: name, .success(asset.json)) }
          case .failure(let error): refuse(error)
          }
        }
      } catch {
        refuse(error)
      }
    }
  }

  private func finish(_ entry: Entry, named name: String, _ result: Result<JSON, any Error>) {
    queuedBytes -= entry.request.byteCount
    queues[name]?.removeFirst()
    let next = queues[name]?.first
    if next == nil { queues[name] = nil }
    entry.request.answer(result)
    for waiter in entry.waiters { waiter() }
    if let next { start(next, named: name) }
  }
}
