import Geometry
import Typography
import Wire

/// The scenes as clients have set them. It lives on the I/O thread, checks every commit, and turns those that it
/// accepts into transactions, each of which the stage must activate in order.
public final class SceneModel {
  public var limits: SceneLimits
  var scenes: [String: ModelScene] = [:]
  var layers: [LayerHandle: ModelLayer] = [:]
  var outputs: [OutputArea] = []
  /// The named commits that may still be running, and their numbers.
  var animators: [String: Int] = [:]
  var images: ImageTable = ImageTable()
  /// The load of all scenes.
  var load: Load = .zero
  var looks: SeenLooks = SeenLooks()
  private(set) var lastHandle: Int = 0
  private var lastTransaction = 0

  /// The size of a root until it has been on an output.
  static let sizeWithoutOutput: Size = Size(1280, 720)

  /// The model has no scenes until `setOutputs` is first called.
  public init(limits: SceneLimits = SceneLimits()) {
    self.limits = limits
  }

  /// Oldest first.
  public var sceneNames: [String] { scenes.values.sorted { $0.age < $1.age }.map(\.name) }
  /// Replicated layers count once per copy.
  public var layerCount: Int { Int(load.layers) }

  /// Applies the params of `commit`, all or nothing. Nil means that content is not ready and nothing has changed.
  /// When restoring saved state, only lasting animations start and nothing else moves.
  public func commit(_ params: JSON, content: any ContentProvider, isRestoring: Bool = false) throws -> Transaction? {
    try edit(content) { editor in
      editor.isRestoring = isRestoring
      try editor.perform(commit: params)
    }
  }

  /// Gives each root the size of its output. The first output is the default one. Call this once before anything else.
  public func setOutputs(_ areas: [OutputArea], content: any ContentProvider) -> Transaction {
    outputs = areas
    return editWithoutFailing(content) { editor in
      editor.transaction.changes.append(.outputs(areas))
      if scenes.isEmpty { try editor.makeScene(ModelScene.mainName) }
      for scene in scenes.values.sorted(by: { $0.age < $1.age }) {
        editor.enter(scene)
        try editor.assign([], to: scene.root, action: Action.none)
      }
    }
  }

  /// Lays out text again: all of it after a font has changed, else what `setOutputs` could not wait for.
  /// Nil means that content is not ready.
  public func refreshText(content: any ContentProvider, afterFontChange: Bool) throws -> Transaction? {
    try edit(content) { editor in
      editor.distrustsLayouts = afterFontChange
      for scene in scenes.values {
        try scene.root.forEachInSubtree { layer in
          guard layer.type == .text else { return }
          editor.enter(scene)
          try editor.assign([], to: layer, action: Action.none)
        }
      }
    }
  }

  /// Whether any text asks for the font, alone or in a list. Searches all layers.
  public func usesFont(named name: String) -> Bool {
    let name = name.lowercased()
    return layers.values.contains { layer in
      guard layer.type == .text, case let spec = TextSpec(layer.state.values) else { return false }
      return ([spec.font] + spec.runs.compactMap(\.font)).contains { $0.lowercased().contains(name) }
    }
  }

  public func hasScene(named name: String) -> Bool { scenes[name] != nil }

  /// Takes over values from the stage. Returns the scenes that changed.
  @discardableResult public func absorb(_ writeBacks: [WriteBack]) -> Set<String> {
    var changed: Set<ObjectIdentifier> = []
    for writeBack in writeBacks {
      // A stale value is dropped: the stage sends it again once it has seen the newer transaction.
      guard var layer = layers[writeBack.layer], layer.lastSet <= writeBack.transaction else { continue }
      var assignment = writeBack.assignment
      if assignment.path.property == .instanceCount {
        assignment = Assignment(path: assignment.path, value: affordable(assignment.value, copiesOf: layer))
      }
      let oldSize = layer.state.values.bounds.size
      layer.state.values[assignment.path] = assignment.value
      // A side that an animation has decided no longer follows the text.
      if layer.state.values.bounds.width != oldSize.width { layer.state.fitsText.width = false }
      if layer.state.values.bounds.height != oldSize.height { layer.state.fitsText.height = false }
      accountingForLoad(of: layer) { layer.updateLoad() }
      while let parent = layer.parent { layer = parent }
      changed.insert(ObjectIdentifier(layer))
    }
    return Set(scenes.values.filter { changed.contains(ObjectIdentifier($0.root)) }.map(\.name))
  }

  /// To be called when the stage reports `animatorEnded`, after which `control` no longer knows the name.
  public func forgetAnimator(named name: String, transaction: Int) {
    if animators[name] == transaction { animators[name] = nil }
  }

  func scene(_ name: String) throws -> ModelScene {
    guard let scene = scenes[name] else {
      throw RequestError.unknown("scene", name, among: sceneNames, reason: .noSuchScene)
    }
    return scene
  }

  func makeLayer(id: String?, type: LayerType) -> ModelLayer {
    lastHandle += 1
    return ModelLayer(handle: LayerHandle(number: lastHandle), id: id, type: type)
  }

  func output(of root: LayerValues) -> OutputArea? {
    root[object: .output].name.map { name in outputs.first { $0.name == name } } ?? outputs.first
  }

  private func affordable(_ count: Value, copiesOf layer: ModelLayer) -> Value {
    let each = max(layer.sublayers.reduce(0) { $0 + $1.load.layers }, 1)
    let room = (max(Double(limits.layers) - load.layers, 0) / each).rounded(.down)
    return .vector(SIMD4(min(count.vector.x, layer.state.values[.instanceCount] + room), 0, 0, 0))
  }

  private func accountingForLoad(of layer: ModelLayer, _ change: () -> Void) {
    var root = layer
    while let parent = root.parent { root = parent }
    let before = root.load
    change()
    load += root.load - before
  }

  func numbered(_ transaction: Transaction) -> Transaction {
    var transaction = transaction
    lastTransaction += 1
    transaction.number = lastTransaction
    return transaction
  }

  func edit(_ content: any ContentProvider, _ body: (Editor) throws -> Void) throws -> Transaction? {
    let editor = Editor(model: self, content: content, number: lastTransaction + 1)
    do {
      try body(editor)
      try editor.preparePixels()
    } catch {
      editor.rollBack()
      throw error
    }
    guard !editor.isWaiting else {
      editor.rollBack()
      return nil
    }
    editor.transaction.hasNewLook = looks.take(editor.looks)
    return numbered(editor.transaction)
  }

  /// Text that is not ready keeps its old layout.
  private func editWithoutFailing(_ content: any ContentProvider, _ body: (Editor) throws -> Void) -> Transaction {
    let editor = Editor(model: self, content: content, number: lastTransaction + 1)
    try? body(editor)
    editor.settleLoad()
    return numbered(editor.transaction)
  }
}
