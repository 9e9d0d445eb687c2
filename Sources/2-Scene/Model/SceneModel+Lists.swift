import Geometry
import Layers

// Gives long lists their rows as the stage scrolls them.
extension SceneModel {
  /// Whether `moveListWindows` has work to do.
  public var hasStaleLists: Bool { !staleLists.isEmpty }

  public func absorb(_ report: ListViewReport) {
    guard let list = layers[report.list], let box = list.list, report.transaction >= box.state.view.lastJump else {
      return
    }
    var view = box.state.view
    view.offset = report.offset + view.shift
    view.velocity = report.velocity
    view.zoom = report.zoom
    if report.isAtRest, report.transaction >= view.lastSet { view.target = nil }
    box.state.view = view
    guard box.state.geometry != nil, RowWindow(list: list, state: box.state).isStale else { return }
    staleLists[list.handle] = list
  }

  /// Makes the rows that are about to come into view. Nil means that content is not ready.
  public func moveListWindows(content: any ContentProvider) throws -> Transaction? {
    let transaction = try edit(content) { $0.lists.stale = staleLists }
    if transaction != nil { forgetStaleLists() }
    return transaction
  }

  public func forgetStaleLists() { staleLists = [:] }
}
