import Geometry
import Layers
import Memory
import Wire

/// The scenes as clients have set them. It lives on the I/O thread, checks every commit, and turns those that it
/// accepts into transactions, each of which the stage must activate in order.
public final class SceneModel {
  public var limits: SceneLimits
  /// Tells the present.
  public var clock: () -> Instant = { Instant() }
  /// What the last commit left out, if it was restoring.
  public private(set) var omissions: [RequestError] = []

  var scenes: [String: ModelScene] = [:]
  var layers: [LayerHandle: ModelLayer] = [:]
  var outputs: [OutputArea] = []
  /// The named commits that may still be running.
  var animators: [String: Rewind] = [:]
  var images: ImageTable = ImageTable()
  var fonts: FontTable = FontTable()
  var imageUsers: ImageUsers = ImageUsers()
  var textureNeeds: TextureNeeds = TextureNeeds()
  var dirtyLayers: [LayerHandle: DirtyLayer] = [:]
  /// Autoresizing layers whose frames were written back together with those of the dirty layers.
  var placedByStage: Set<LayerHandle> = []
  /// The lists whose views have moved beyond their rows.
  var staleLists: [LayerHandle: ModelLayer] = [:]
  public internal(set) var agenda: Agenda = Agenda()
  /// The load of all scenes, and the memory that is reserved for it.
  var load: Load = .zero
  let memory: Reservation = MemoryBudget.shared.charge()
  let undo: UndoLog = UndoLog()
  private var combinations: PropertyCombinations = PropertyCombinations()
  private var lastHandle: Int = 0
  private var lastTransaction: Int = 0

  /// The model has no scenes until `setOutputs` is first called.
  public init(limits: SceneLimits = SceneLimits()) {
    self.limits = limits
  }

  /// Applies all of a commit or nothing. Nil means that content is not ready and nothing has changed.
  public func commit(_ commit: Commit, content: any ContentProvider) throws -> Transaction? {
    guard try checkLaterOps(of: commit, content: content) else { return nil }
    var subtrees: [LayerSnapshot] = []
    func perform(_ edit: Edit) throws {
      let firstHandle = lastHandle + 1
      try Editor(edit: edit).perform(commit)
      try edit.rewind?.keep(subtrees, madeLayers: firstHandle..<lastHandle + 1, in: self)
      edit.transaction.needsRewind = edit.rewind?.isNeeded ?? false
    }
    var edit = try begin(content, perform)
    // Only now is it known which subtrees a rewind needs, and it needs them as they were before.
    if let rewind = edit.rewind, !rewind.transitionLayers.isEmpty, !edit.isWaiting {
      edit.rollBack()
      subtrees = rewind.snapshots(in: self)
      edit.transaction.snapshots = [:]
      edit = try begin(content, perform)
    }
    omissions = edit.omissions
    return try finish(edit)
  }

  /// Gives each root the size of its output. The first output is the default one. Call this once before anything else.
  /// It cannot wait, so text that is not ready keeps its old layout.
  public func setOutputs(_ areas: [OutputArea], content: any ContentProvider) -> Transaction {
    outputs = areas
    let edit = makeEdit(content)
    edit.record(.outputs(areas))
    if scenes.isEmpty { edit.attempt { _ = try Reconciler.makeScene(Commit.mainScene, in: edit) } }
    for scene in scenes.values.sorted(by: { $0.age < $1.age }) {
      try? DerivePass(edit: edit, scene: edit.enter(scene)).set([], on: scene.root, action: Action.none)
    }
    edit.attempt(ScrollPass(edit: edit).run)
    return accept(edit)
  }

  /// Lays out all text again, after a font has changed. Nil means that content is not ready.
  public func refreshText(content: any ContentProvider) throws -> Transaction? {
    try edit(content) { edit in
      edit.ignoresOldLayouts = true
      for scene in scenes.values {
        try scene.root.forEachInSubtree { layer in
          guard layer.type == .text else { return }
          try DerivePass(edit: edit, scene: edit.enter(scene)).set([], on: layer, action: Action.none)
        }
      }
    }
  }

  func scene(_ name: String) throws -> ModelScene {
    guard let scene = scenes[name] else {
      throw RequestError.unknown("scene", name, among: sceneNames, reason: .noSuchScene)
    }
    return scene
  }

  /// An animation can leave any birth rate in the model, but the stage stops births at the limit.
  func bytes(for load: Load) -> Int {
    let particles = Int(min(load.particles, Double(limits.particles)))
    let drawnLayers = Int(min(load.layers, Double(limits.layers)))
    return load.bytes + particles * Footprint.particle + drawnLayers * Footprint.drawnLayer
  }

  func makeHandle() -> LayerHandle {
    lastHandle += 1
    return LayerHandle(number: lastHandle)
  }

  func output(of root: LayerValues) -> OutputArea? {
    root[object: .output].name.map { name in outputs.first { $0.name == name } } ?? outputs.first
  }

  /// Runs `body`, all or nothing. Nil means that content is not ready and nothing has changed.
  func edit(_ content: any ContentProvider, _ body: (Edit) throws -> Void) throws -> Transaction? {
    try finish(begin(content, body))
  }

  /// Runs `body` and takes it back, to find its faults and to have its content made. With `makesPixels` it is also laid
  /// out and rasterised. False means that content is not ready.
  func rehearse(_ content: any ContentProvider, makesPixels: Bool, _ body: (Edit) throws -> Void) throws -> Bool {
    let edit = try begin(content, body)
    if makesPixels { try complete(edit) }
    edit.rollBack()
    return !edit.isWaiting
  }

  /// For a change that only the stage has to make.
  func numberedTransaction(of change: Change) -> Transaction {
    lastTransaction += 1
    var transaction = Transaction()
    transaction.number = lastTransaction
    transaction.changes = [change]
    return transaction
  }

  private func makeEdit(_ content: any ContentProvider) -> Edit {
    undo.clear()
    return Edit(model: self, content: content, number: lastTransaction + 1)
  }

  private func begin(_ content: any ContentProvider, _ body: (Edit) throws -> Void) throws -> Edit {
    let edit = makeEdit(content)
    try rollingBackOnError(edit) { try body(edit) }
    return edit
  }

  private func complete(_ edit: Edit) throws {
    try rollingBackOnError(edit, ScrollPass(edit: edit).run)
    if !edit.isWaiting { edit.awaitFirstFrames() }
    if !edit.isWaiting, !edit.pixelRequests.isEmpty { try rollingBackOnError(edit, PixelPass(edit: edit).run) }
  }

  private func finish(_ edit: Edit) throws -> Transaction? {
    try complete(edit)
    guard !edit.isWaiting else {
      edit.rollBack()
      return nil
    }
    if combinations.take(edit.combinations) { edit.transaction.mayNeedShader = true }
    return accept(edit)
  }

  private func accept(_ edit: Edit) -> Transaction {
    undo.clear()
    edit.budget.settle()
    lastTransaction = edit.transaction.number
    return edit.transaction
  }

  private func rollingBackOnError(_ edit: Edit, _ body: () throws -> Void) throws {
    do {
      try body()
    } catch {
      edit.rollBack()
      throw error
    }
  }
}
