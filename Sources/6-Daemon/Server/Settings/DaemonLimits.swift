import Layers
import Memory
import Wire

/// What clients may make the socket side of the daemon hold.
struct ClientLimits: Sendable {
  var messageBytes: Int = 64 << 20
  var json: JSONLimits = JSONLimits()
  var clients: Int = 256
  var unreadBytes: Int = 64 << 20
  var bufferBytes: Int = 512 << 20
  var pendingReplies: Int = 10_000
}

struct ContentLimits: Sendable {
  var imagePixels: Int = 120_000_000
  var assets: Int = 50_000
  var assetBytes: Int = 512 << 20
}

/// All of `info.limits` and of `[limits]`.
struct DaemonLimits: Sendable {
  struct Limit: Sendable {
    let name: String
    let path: WritableKeyPath<DaemonLimits, Int> & Sendable
    /// Depths end where the threads' stacks would.
    var range: ClosedRange<Int> = 1...Int(clamping: Int64(1) << 40)
  }

  var client: ClientLimits = ClientLimits()
  var scene: SceneLimits = Self.defaultSceneLimits
  var content: ContentLimits = ContentLimits()
  /// Half of the machine's memory. The rest is for textures, the GL driver and the program itself.
  var memoryBytes: Int = MachineMemory.bytes / 2

  /// Textures take at most a quarter of the machine's memory, which a board's GPU shares.
  private static var defaultSceneLimits: SceneLimits {
    var limits = SceneLimits()
    limits.textureBytes = min(limits.textureBytes, MachineMemory.bytes / 4)
    return limits
  }

  static let all: [Limit] = [
    Limit(name: "messageBytes", path: \.client.messageBytes),
    Limit(name: "jsonDepth", path: \.client.json.jsonDepth, range: 8...2048),
    Limit(name: "jsonValues", path: \.client.json.jsonValues),
    Limit(name: "treeDepth", path: \.scene.treeDepth, range: 1...512),
    Limit(name: "layers", path: \.scene.layers, range: 1...10_000_000),
    Limit(name: "particles", path: \.scene.particles, range: 1...10_000_000),
    Limit(name: "dynamicItems", path: \.scene.dynamicItems, range: 1...1_000_000),
    Limit(name: "scenes", path: \.scene.scenes),
    Limit(name: "videos", path: \.scene.videos, range: 1...256),
    Limit(name: "pendingCommits", path: \.scene.pendingCommits, range: 1...100_000),
    Limit(name: "commitWork", path: \.scene.commitWork),
    Limit(name: "imagePixels", path: \.content.imagePixels),
    Limit(name: "textureBytes", path: \.scene.textureBytes),
    Limit(name: "assets", path: \.content.assets),
    Limit(name: "assetBytes", path: \.content.assetBytes),
    Limit(name: "clients", path: \.client.clients),
    Limit(name: "unreadBytes", path: \.client.unreadBytes),
    Limit(name: "bufferBytes", path: \.client.bufferBytes),
    Limit(name: "pendingReplies", path: \.client.pendingReplies),
    Limit(name: MemoryBudget.limitName, path: \.memoryBytes),
  ]

  var json: JSON { .object(JSONObject(Self.all.map { ($0.name, JSON(self[keyPath: $0.path])) })) }
}
