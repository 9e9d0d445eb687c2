extension DRMResources {
  /// Finds pipes for as many of `wanted` as possible, by connector id, and leaves the pipes in `taken` alone.
  /// A connector keeps the CRTC that drives it now where it can, since moving it would blink.
  func pipes(for wanted: [DRMConnector], avoiding taken: [Pipe]) -> [UInt32: Pipe] {
    var owners: [UInt32: DRMConnector] = [:]
    let takenCRTCs = Set(taken.map(\.crtc.id))

    /// Takes a free CRTC, or one whose owner can move to another.
    func place(_ connector: DRMConnector, visited: inout Set<UInt32>) -> Bool {
      let possible = connector.possibleCRTCs.filter { !takenCRTCs.contains($0) }
      let free = possible.filter { owners[$0] == nil }
      for crtc in free.filter({ $0 == connector.crtc }) + free + possible where visited.insert(crtc).inserted {
        if let owner = owners[crtc], !place(owner, visited: &visited) { continue }
        owners[crtc] = connector
        return true
      }
      return false
    }
    for connector in wanted.filter({ $0.crtc != 0 }) + wanted.filter({ $0.crtc == 0 }) {
      var visited: Set<UInt32> = []
      _ = place(connector, visited: &visited)
    }

    var freePlanes = planes.filter { plane in plane.isPrimary && !taken.contains { $0.plane?.id == plane.id } }
    var pipes: [UInt32: Pipe] = [:]
    for crtc in crtcs {
      guard let connector = owners[crtc.id] else { continue }
      let usable = freePlanes.filter { $0.possibleCRTCs.contains(crtc.id) }
      let plane = usable.first { $0.crtc == crtc.id } ?? usable.first { $0.crtc == 0 } ?? usable.first
      freePlanes.removeAll { $0.id == plane?.id }
      let overlays = planes.filter { $0.isOverlay && $0.possibleCRTCs.contains(crtc.id) }
      pipes[connector.id] = Pipe(connector: connector, crtc: crtc, plane: plane, overlays: overlays)
    }
    return pipes
  }
}
