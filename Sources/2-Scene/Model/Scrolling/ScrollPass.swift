import Geometry
import Layers

/// The last step of an edit before its pixels. It runs layout, and then all that needs the size of a scroll layer's
/// content: keeping offsets inside it, `reveal`, and the rows of long lists.
final class ScrollPass {
  /// New rows can hold lists that need rows in turn. Any that are left get them when they first move.
  private static let mostRounds: Int = 8

  private let edit: Edit

  init(edit: Edit) { self.edit = edit }

  func run() throws {
    guard try layOut(), edit.lists.hasWork else { return }
    let offsets = OffsetSettler(edit: edit)
    try offsets.settle()
    for (handle, anchor) in edit.lists.anchors.sorted(by: { $0.key.number < $1.key.number }) {
      // An offset that the client gives in the same commit is meant for the new content.
      guard let anchor, let list = edit.model.layers[handle], !offsets.wasSet(list) else { continue }
      ViewAnchor(edit: edit, list: list).shiftContent(for: anchor)
    }
    for reveal in edit.lists.reveals where edit.model.layers[reveal.layer.handle] != nil {
      try Revealer(edit: edit).reveal(reveal.layer, action: reveal.action)
    }
    try offsets.settle()
    edit.lists.pinned = [:]
    for _ in 0..<Self.mostRounds {
      guard moveWindows(), try layOut() else { return }
      try offsets.settle()
    }
  }

  /// Returns false if content is missing. The frames are then unknown, and the edit will be tried again.
  private func layOut() throws -> Bool {
    try LayoutPass(edit: edit).run()
    return !edit.isWaiting
  }

  /// Returns whether there is anything to lay out. Such a list stays stale, since layout may move its first line.
  private func moveWindows() -> Bool {
    for list in exchange(&edit.lists.stale, with: [:]).values.sorted(by: { $0.handle.number < $1.handle.number }) {
      guard list.list != nil, edit.model.layers[list.handle] != nil, let scene = edit.enterScene(of: list) else {
        continue
      }
      if ListPass(edit: edit, scene: scene).moveWindow(of: list) { edit.lists.stale[list.handle] = list }
    }
    return !edit.lists.stale.isEmpty
  }
}
