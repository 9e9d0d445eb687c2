import Geometry
import LayerSyntax
import Layers
import Model
import Stage
import Testing
import Typography
import Wire

/// Parses JSON that is written with single quotes.
func json(_ text: String) throws -> JSON {
  try JSON(parsing: text.utf8.map { $0 == UInt8(ascii: "'") ? UInt8(ascii: "\"") : $0 })
}

/// Every image is 8 by 8 and every text 50 by 20.
final class FakeContent: ContentProvider {
  final class Prepared: PreparedContent {
    let size: Size
    let baseline: Double

    init(_ size: Size, baseline: Double = 0) {
      self.size = size
      self.baseline = baseline
    }
  }

  var isReady: Bool = true
  /// Makes each letter half as wide as the font size instead, and wraps after any letter.
  var measuresText: Bool = false
  /// If this is set, only these texts are ready. Those that are asked for in vain go into `missingTexts`.
  var readyTexts: Set<TextSpec>?
  var missingTexts: Set<TextSpec> = []
  var lastWindow: Rect?
  var questionsAboutPixels: Int = 0
  var images: [String: any PreparedContent] = ["one": Prepared(Size(8, 8)), "two": Prepared(Size(8, 8))]

  func source(of slot: ImageSlot) -> (any PreparedContent)? { nil }

  func image(named name: String) throws -> (any PreparedContent)? {
    guard let image = images[name] else { throw RequestError(.noSuchAsset, "no image \(name)") }
    return isReady ? image : nil
  }

  func layout(_ spec: TextSpec) -> (any PreparedContent)? {
    guard isReady else { return nil }
    guard readyTexts?.contains(spec) ?? true else {
      missingTexts.insert(spec)
      return nil
    }
    guard measuresText else { return Prepared(Size(50, 20)) }
    let width = Double(spec.runs.reduce(0) { $0 + $1.string.count }) * spec.fontSize / 2
    let room = spec.wrapped ? spec.width ?? width : width
    let lines = width > room ? (width / room).rounded(.up) : 1
    return Prepared(Size(min(width, room), lines * spec.fontSize), baseline: 0.8 * spec.fontSize)
  }

  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool {
    questionsAboutPixels += 1
    lastWindow = window
    return true
  }

  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int {
    questionsAboutPixels += 1
    return 256
  }
}

/// A model and a stage on a 400 by 300 output, joined as the daemon joins them.
final class Rig {
  let model: SceneModel = SceneModel()
  let stage: Stage = Stage()
  let content: FakeContent = FakeContent()
  private var events: [String] = []

  /// Starts with one layer, `a`, that has these members.
  convenience init(a members: String = "") throws {
    try self.init(layers: "{'id': 'a'\(members.isEmpty ? "" : ", ")\(members)}")
  }

  init(layers: String) throws {
    resize(to: Size(400, 300))
    try commit("{'op': 'apply', 'layer': {'sublayers': [\(layers)]}}")
    events = []
  }

  func resize(to size: Size) { activate(model.setOutputs([OutputArea(name: "panel", size: size)], content: content)) }

  /// `params` are further members of the commit.
  func commit(_ ops: String, _ params: String = "") throws {
    try commit(json("{'ops': [\(ops)]\(params.isEmpty ? "" : ", ")\(params)}"))
  }

  func commit(_ params: JSON, isRestoring: Bool = false) throws {
    if let transaction = try transaction(params, isRestoring: isRestoring) { activate(transaction) }
  }

  /// Changes the model, and leaves the stage to the caller.
  func transaction(_ params: JSON, isRestoring: Bool = false) throws -> Transaction? {
    let reader = CommitReader(limits: model.limits, layerType: model.type(of:), imageSlot: model.imageSlot)
    let commit = try reader.commit(params, isRestoring: isRestoring)
    do {
      return try model.commit(commit, content: content)
    } catch let failure as ImageFailure {
      throw (params.path(toImage: failure.name) ?? []).reversed().reduce(failure.cause) { $0.within($1) }
    }
  }

  func set(_ values: String, on id: String = "a", by animation: String? = nil) throws {
    try commit("{'op': 'set', 'id': '\(id)', 'values': {\(values)}}", animation.map { "'animation': \($0)" } ?? "")
  }

  func animate(_ members: String, on id: String = "a", key: String? = nil) throws {
    try commit("{'op': 'animate', 'id': '\(id)', 'key': \(key.map { "'\($0)'" } ?? "null"), 'animation': {\(members)}}")
  }

  func apply(_ layers: String, by animation: String = "false") throws {
    try commit("{'op': 'apply', 'layer': {'sublayers': [\(layers)]}, 'animation': \(animation)}")
  }

  func refusal(_ ops: String, _ params: String = "") throws -> RequestError {
    try #require(throws: RequestError.self) { try commit(ops, params) }
  }

  func go(to time: Double) {
    stage.advance(to: time)
    report()
  }

  func get(_ keyPath: String?, of id: String = "a") throws -> (model: JSON, shown: JSON) {
    let answer = try stage.answer(model.valueQuery(scene: "main", id: id, keyPath: keyPath)).json
    return (answer["model"] ?? .null, answer["presentation"] ?? .null)
  }

  func shown(_ keyPath: String, of id: String = "a") throws -> [Double] { try get(keyPath, of: id).shown.numbers }
  func value(_ keyPath: String, of id: String = "a") throws -> [Double] { try get(keyPath, of: id).model.numbers }

  /// What is shown at each of these times, end to end.
  func samples(_ keyPath: String, of id: String = "a", at times: Double...) throws -> [Double] {
    try times.flatMap { time in
      go(to: time)
      return try shown(keyPath, of: id)
    }
  }

  func node(_ id: String) throws -> Node { try #require(stage.node(model.handle(scene: "main", id: id))) }
  func dump(_ id: String = "root") throws -> JSON { try model.snapshot(scene: "main", id: id).dump }

  /// The params of the commit that brings the scene back after a restart.
  func savedState() throws -> JSON { try JSON(parsing: model.snapshot(scene: "main").savedText(scene: "main")) }

  /// The ids of the sublayers on the stage, with "-" for one that has none.
  func order(in id: String = "root") throws -> String { try node(id).sublayers.map { $0.id ?? "-" }.joined() }

  /// The events since the last call, each as a short line.
  func takeEvents() -> [String] { exchange(&events, with: []) }

  func activate(_ transaction: Transaction) {
    stage.activate(transaction, at: stage.time)
    report()
  }

  private func report() {
    var writeBacks: [WriteBack] = []
    stage.takeWriteBacks { writeBacks.append($0) }
    model.absorb(writeBacks)
    var rewinds: [(name: String, number: Int)] = []
    for event in exchange(&stage.events, with: []) {
      let (id, time) = (event.id ?? "-", (event.time * 1e6).rounded() / 1e6)
      switch event.kind {
      case .animationStarted(let key): events.append("\(time) started \(id) \(key ?? "-")")
      case .animationStopped(let key, let finished): events.append("\(time) stopped \(id) \(key ?? "-") \(finished)")
      case .completed(_, let name, let finished): events.append("\(time) completed \(name ?? "-") \(finished)")
      case .animatorEnded(let number, let name): model.forgetAnimator(named: name, transaction: number)
      case .animatorAwaitsRewind(let number, let name): rewinds.append((name, number))
      default: break
      }
    }
    #expect(throws: Never.self) {
      if model.hasDirtyLayers, let derived = try model.deriveFromWriteBacks(content: content) { activate(derived) }
      for (name, number) in rewinds {
        activate(try #require(try model.rewindAnimator(named: name, transaction: number, content: content)))
      }
    }
  }
}

let linear: String = "{'duration': 1, 'timingFunction': 'linear'}"
/// The members of an animation whose value is a hundred times its own time.
let slide: String = "'keyPath': 'position.x', 'from': 0, 'to': 100, 'duration': 1"

extension JSON {
  /// All numbers in the value, with an object's members in the order of their names. True counts as 1.
  var numbers: [Double] {
    if let object { return object.sortedMembers.flatMap(\.value.numbers) }
    return array?.flatMap(\.numbers) ?? (number ?? bool.map { $0 ? 1 : 0 }).map { [$0] } ?? []
  }
}

func expect(
  _ got: [Double], _ wanted: [Double], within: Double = 1e-6, _ note: @autoclosure () -> String = "",
  at location: SourceLocation = #_sourceLocation
) {
  let isNear = got.count == wanted.count && zip(got, wanted).allSatisfy { abs($0 - $1) <= within }
  #expect(isNear, "got \(got), want \(wanted) \(note())", sourceLocation: location)
}
