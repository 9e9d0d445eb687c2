import Geometry
import Live
import Platform

/// One hardware plane, and what it is to show.
struct PlaneState {
  let plane: DRMPlane
  /// Nil switches it off.
  var content: (overlay: Overlay, framebuffer: any ImportedFramebuffer)?
}

/// Shows dma-bufs on the overlay planes of one pipe, as far as test commits allow.
final class OverlayPlanes {
  private struct Import {
    weak var memory: LiveMemory?
    let offset: Int
    /// Nil if the card refuses the buffer.
    let framebuffer: (any ImportedFramebuffer)?
    let size: PixelRect
    let format: LiveFormat
    let stride: Int
  }

  /// A producer's pool has far fewer buffers.
  private static let mostImports: Int = 64

  /// What the next flip is to change. It lists a plane that has been in use for as long as it is not yet off.
  private(set) var next: [PlaneState] = []
  /// It keeps the buffers from their producers while the display reads them.
  private var shown: [PlaneState] = []
  /// What was last offered and refused. It is not tested again until it is placed differently.
  private var refused: [Overlay.Placement] = []
  private var imports: [Import] = []
  private let pipe: Pipe
  private let card: Card

  init(pipe: Pipe, card: Card) {
    self.pipe = pipe
    self.card = card
  }

  deinit { forget() }

  /// Leaves in `overlays` those that the next flip will show.
  func assign(_ overlays: inout [Overlay]) {
    refused.removeAll { placement in !overlays.contains { $0.placement == placement } }
    for index in next.indices {
      let kept = overlays.first { $0.placement == next[index].content?.overlay.placement }
      next[index].content = kept.flatMap(content)
    }
    overlays.removeAll { overlay in
      if next.contains(where: { $0.content?.overlay.id == overlay.id }) { return false }
      guard !refused.contains(overlay.placement) else { return true }
      let isTaken = take(overlay)
      if !isTaken { refused.append(overlay.placement) }
      return !isTaken
    }
  }

  /// For a flip that has failed although its test had passed. Returns whether any overlay is taken off.
  func refuseAll() -> Bool {
    let placements = next.compactMap(\.content?.overlay.placement)
    refused += placements
    for index in next.indices { next[index].content = nil }
    return !placements.isEmpty
  }

  func flipWasShown() {
    for state in next where state.content == nil { card.claimedPlanes.remove(state.plane.id) }
    next.removeAll { $0.content == nil }
    shown.removeAll(keepingCapacity: true)
    shown.append(contentsOf: next)
    // A framebuffer keeps its memory alive.
    imports.removeAll { $0.memory == nil || (shown.isEmpty && $0.framebuffer != nil) }
  }

  /// For a pipe that has been switched off.
  func forget() {
    for state in next { card.claimedPlanes.remove(state.plane.id) }
    next = []
    shown = []
    refused = []
    imports = []
  }

  /// Tries the planes that are free, beside those that are in use.
  private func take(_ overlay: Overlay) -> Bool {
    guard !pipe.overlays.isEmpty, let content = content(for: overlay) else { return false }
    for plane in pipe.overlays where plane.canConvert(overlay.buffer) {
      let own = next.firstIndex { $0.plane.id == plane.id }
      guard own.map({ next[$0].content == nil }) ?? !card.claimedPlanes.contains(plane.id) else { continue }
      var trial = next
      if let own { trial[own].content = content } else { trial.append(PlaneState(plane: plane, content: content)) }
      guard card.modeSetter.allows(trial, on: pipe) else { continue }
      next = trial
      card.claimedPlanes.insert(plane.id)
      return true
    }
    return false
  }

  private func content(for overlay: Overlay) -> (overlay: Overlay, framebuffer: any ImportedFramebuffer)? {
    let buffer = overlay.buffer
    let first = buffer.planes[0]
    let known = imports.first {
      $0.memory === first.memory && $0.offset == first.offset && $0.size == buffer.pixels && $0.format == buffer.format
        && $0.stride == first.stride
    }
    if let known { return known.framebuffer.map { (overlay, $0) } }
    let framebuffer = try? card.device.importFramebuffer(of: buffer)
    if imports.count == Self.mostImports { imports.removeFirst() }
    imports.append(
      Import(
        memory: first.memory, offset: first.offset, framebuffer: framebuffer, size: buffer.pixels,
        format: buffer.format, stride: first.stride))
    return framebuffer.map { (overlay, $0) }
  }
}

extension DRMPlane {
  /// A plane that cannot be told how to read YUV would show wrong colours.
  fileprivate func canConvert(_ buffer: LiveBuffer) -> Bool {
    !buffer.format.isYUV || (properties[.colorEncoding] != nil && properties[.colorRange] != nil)
  }
}
