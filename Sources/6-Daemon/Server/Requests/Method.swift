import Layers
import Wire

enum Method: String, CaseIterable {
  case info, commit, get, dump, hitTest, convert, asset, measure, snapshot, subscribe, touch, output, stats, advance
  case schema, key, visibility, `import`

  init(named name: String) throws {
    guard let method = Method(rawValue: name) else {
      throw RequestError.unknown("method", name, among: Self.allCases.map(\.rawValue), reason: .unknownMethod)
    }
    self = method
  }

  /// Those besides `scene`. LayerSyntax reads the params of `commit` and `measure`.
  var params: [String] {
    switch self {
    case .info, .stats, .schema, .commit, .measure: []
    case .get: ["id", "keyPath"]
    case .dump: ["id", "resolved"]
    case .import: ["name"]
    case .hitTest: ["point"]
    case .convert: ["point", "from", "to"]
    case .asset: ["name", "data"]
    case .snapshot: ["output", "id"]
    case .visibility: ["id"]
    case .subscribe: ["events"]
    case .touch: ["phase", "point", "slot", "output", "delta", "button"]
    case .key: ["name", "down", "text"]
    case .output: ["name", "power", "brightness", "rotation"]
    case .advance: ["seconds", "frames"]
    }
  }
}

/// The params of one request.
struct Params {
  let fields: Fields
  let scene: String

  init(of request: Request, _ method: Method) throws {
    fields = try Fields(request.params, "param", known: method.params + ["scene"])
    scene = try fields.optional("scene") { try $0.asString() } ?? Commit.mainScene
  }

  func string(_ key: String) throws -> String? { try fields.optional(key) { try $0.asString() } }
}
