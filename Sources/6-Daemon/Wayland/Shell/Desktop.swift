import Windows

/// The windows of all clients, and the layers that show them.
final class Desktop {
  var slots: [WindowSlot] = [] { didSet { isOutdated = true } }
  /// The id of the window whose layer has the focus.
  var focus: Int? { didSet { isOutdated = true } }
  /// Whether all windows need to be told where they are.
  var isOutdated: Bool = false
  /// The newest is last.
  private(set) var windows: [Window] = []

  private let exchange: WindowExchange
  private let onChange: () -> Void
  private var listed: [OpenWindow] = []

  /// `onChange` is called when a layer may have to show another window.
  init(exchange: WindowExchange, onChange: @escaping () -> Void) {
    self.exchange = exchange
    self.onChange = onChange
  }

  func window(_ id: Int?) -> Window? { windows.first { $0.content.id == id } }

  /// The layer whose size a window gets: the largest that shows it, or else the largest that would.
  func slot(for toplevel: Toplevel) -> WindowSlot? {
    func rank(_ slot: WindowSlot) -> (Int, Double) { (slot.output == nil ? 0 : 1, slot.size.width * slot.size.height) }
    let showing = slots(showing: toplevel)
    return (showing.isEmpty ? slots.filter { $0.pattern.matches(toplevel.appID) } : showing).max { rank($0) < rank($1) }
  }

  /// While no window has the focus they all look active, as a sign that is greyed out would look broken.
  func isActive(_ toplevel: Toplevel) -> Bool { focus == nil || toplevel.window?.content.id == focus }

  /// Call this after each turn in which clients have sent requests, or have gone.
  func update(_ clients: [Client], defaultOutput: WindowOutput?) {
    for client in clients where client.hasChanged { takeCommits(of: client) }
    let toplevels = clients.flatMap(\.toplevels)
    relist(toplevels.filter { $0.window != nil }.sorted { $0.age < $1.age })
    for toplevel in toplevels where isOutdated || toplevel.client.hasChanged {
      toplevel.reconfigureIfNeeded()
      for popup in toplevel.shell.allPopups { popup.reconfigureIfNeeded() }
      let showing = slots(showing: toplevel)
      let isCovered = !showing.isEmpty && showing.allSatisfy(\.isCovered)
      toplevel.window?.place(in: slot(for: toplevel), orOn: defaultOutput, isCovered: isCovered)
    }
    for client in clients { client.hasChanged = false }
    isOutdated = false
  }

  /// Closes the menus of some clients.
  func dismissPopups(of isMeant: (Client) -> Bool) {
    for popup in windows.flatMap(\.grabbingPopups).reversed() where isMeant(popup.client) {
      popup.dismiss()
      popup.client.hasChanged = true
    }
  }

  private func slots(showing toplevel: Toplevel) -> [WindowSlot] {
    guard let id = toplevel.window?.content.id else { return [] }
    return slots.filter { $0.pattern.matches(toplevel.appID) && $0.pattern.newestMatch(in: listed)?.id == id }
  }

  /// A client that has failed keeps its last good frame.
  private func takeCommits(of client: Client) {
    do {
      for surface in client.surfaces where !client.hasFailed { try surface.picture.readAttachedBuffer() }
    } catch {
      client.fail(error)
    }
    for toplevel in client.toplevels where !client.hasFailed {
      if toplevel.window == nil, toplevel.parent == nil, toplevel.shell.isMapped {
        toplevel.window = Window(id: toplevel.server.nextID(), exchange: exchange)
      }
      toplevel.window?.update(from: toplevel)
    }
  }

  private func relist(_ toplevels: [Toplevel]) {
    windows = toplevels.compactMap(\.window)
    let new = zip(toplevels, windows).map { toplevel, window in
      OpenWindow(
        content: window.content, appID: toplevel.appID, title: toplevel.title, size: window.size,
        isMapped: window.isMapped)
    }
    guard new != listed else { return }
    let matchesAsBefore = new.elementsEqual(listed) {
      $0.id == $1.id && $0.appID == $1.appID && $0.isMapped == $1.isMapped
    }
    listed = new
    exchange.publish(new)
    guard !matchesAsBefore else { return }
    isOutdated = true
    onChange()
  }
}

extension Client {
  fileprivate var toplevels: [Toplevel] { surfaces.compactMap { $0.shell?.role as? Toplevel } }
}
