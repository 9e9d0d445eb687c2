import Input
import Layers
import Model
import Wire

/// The I/O thread's share of typing: it edits fields in the order that the stage asked, and has keymaps compiled.
final class Typing {
  private struct Batch {
    let field: LayerHandle
    var edits: [FieldEdit]
    /// Sends the event `text` with these fields.
    var announce: (JSONObject) -> Void
    /// The events and replies that came after its edits.
    var laterEvents: [() -> Void] = []

    var isSubmitted: Bool { edits.last == .submit }
  }

  private let host: SceneHost
  private let render: RenderThread
  private let followUps: FollowUps
  private let log: Log
  /// The first is under way. Edits that come while text is being laid out go into one commit.
  private var batches: [Batch] = []
  private var isStarting: Bool = false
  private var isEditing: Bool = false
  private weak var lastPresser: Connection?

  init(host: SceneHost, render: RenderThread, followUps: FollowUps, log: Log) {
    self.host = host
    self.render = render
    self.followUps = followUps
    self.log = log
  }

  func perform(_ edit: FieldEdit, in field: LayerHandle, announce: @escaping (JSONObject) -> Void) {
    if batches.count > 1, let last = batches.indices.last, batches[last].field == field, !batches[last].isSubmitted {
      batches[last].edits.append(edit)
      batches[last].announce = announce
    } else {
      batches.append(Batch(field: field, edits: [edit], announce: announce))
    }
    startEdits()
  }

  /// Keeps an event or a reply behind the edits so far, so that a client has a text before the tap on OK.
  func afterEdits(_ announce: @escaping () -> Void) {
    if batches.isEmpty { announce() } else { batches[batches.count - 1].laterEvents.append(announce) }
  }

  func notePress(by connection: Connection) { lastPresser = connection }

  /// A key that a client has left down must not repeat for ever.
  func clientLeft(_ connection: Connection) {
    if connection === lastPresser { render.tell(.stopKeyRepeat) }
  }

  /// A layout that does not compile gives way to the default one.
  func compileKeymap(layout: String?) {
    followUps.run { done in
      host.library.inbox.onWorker(.light) {
        try Keymap(layout: layout)
      } then: { [self] result in
        if case .failure(let error) = result {
          log.error("input", "\(error); " + (layout == nil ? "keys will type nothing" : "the default layout is used"))
        }
        if case .failure = result, layout != nil {
          compileKeymap(layout: nil)
        } else {
          render.tell(.setKeymap(try? result.get()))
        }
        done()
      }
    }
  }

  /// A loop, because an edit whose text is cached finishes at once, and recursion would then have no bound.
  private func startEdits() {
    guard !exchange(&isStarting, with: true) else { return }
    defer { isStarting = false }
    while !isEditing, let batch = batches.first { start(batch) }
  }

  private func start(_ batch: Batch) {
    isEditing = true
    var hasChanged = false
    host.edit { [model = host.model] content in
      try model.editField(batch.field, by: batch.edits, content: content) { hasChanged = $0 }
    } then: { [self] result in
      if case .failure(let error) = result {
        hasChanged = false
        log.warning("input", "a field could not be edited: \(error)")
      }
      if hasChanged || batch.isSubmitted, let text = host.model.text(ofField: batch.field) {
        batch.announce(["string": .string(text), "submitted": .bool(batch.isSubmitted)])
      }
      for announce in batches.removeFirst().laterEvents { announce() }
      isEditing = false
      startEdits()
    }
  }
}
