import Geometry
import Live
import Platform
import Windows

/// A toplevel with its subsurfaces, popups and dialogs, as a stream of frames.
final class Window {
  /// A frame is cut off where its surfaces together have covered the window so often, or one window could take all of
  /// the render thread's time.
  private static let mostOverdraw: Double = 16

  let content: WindowContent
  /// From back to front. It is empty while the window is not mapped.
  private(set) var surfaces: [PlacedSurface] = []
  private(set) var size: Size = .zero
  /// The surface that gets the keys: the topmost menu, else the topmost dialog, else the window's own.
  private(set) var keySurface: Surface?
  private(set) var grabbingPopups: [Popup] = []
  private(set) var output: String?
  /// A frame that waits until the client's GPU has finished it, and the dma-buf that will tell.
  private(set) var unfinished: (frame: LiveFrame, fence: FileDescriptor)?

  private var isCovered: Bool = false
  /// The surfaces of the last frame.
  private var drawn: [PlacedSurface] = []
  private var presentedTag: Int = 0

  init(id: Int, exchange: WindowExchange) {
    content = WindowContent(id: id, stream: LiveStream { exchange.send(.stream($0, window: id)) })
  }

  var isMapped: Bool { !surfaces.isEmpty }
  /// Nil while it is not mapped.
  var client: Client? { keySurface?.client }

  /// The frontmost surface that takes input at a point of the window.
  func surface(at point: Point) -> PlacedSurface? { surfaces.last { $0.inputArea.contains(point) } }

  func frame(of surface: Surface) -> Rect? { surfaces.first { $0.surface === surface }?.frame }

  /// Brings it up to date with its client's commits.
  func update(from toplevel: Toplevel) {
    let family = toplevel.parent == nil ? toplevel.mappedFamily : []
    let old = exchange(&surfaces, with: family.flatMap { $0.shell.placedSurfaces(at: $0.origin) })
    for placed in old where frame(of: placed.surface) == nil {
      placed.surface.placement.setOutput(nil, of: placed.surface)
    }
    grabbingPopups = family.flatMap(\.shell.allPopups).filter(\.isGrabbing)
    keySurface = (grabbingPopups.last(where: \.shell.isMapped)?.shell ?? family.last?.shell)?.surface
    content.setInputAreas(surfaces.map(\.inputArea))
    if isMapped { size = toplevel.shell.geometry.size }
    submitFrameIfNeeded()
  }

  /// `slot` is that of the layer that sets its size, if any does.
  func place(in slot: WindowSlot?, orOn fallback: WindowOutput?, isCovered: Bool) {
    output = slot?.output ?? fallback?.name
    self.isCovered = isCovered
    for placed in surfaces {
      placed.surface.placement.setOutput(output, of: placed.surface)
      placed.surface.placement.setScale(slot?.scale ?? fallback?.scale ?? 1)
    }
    finishCallbacks()
  }

  func take(_ event: LiveStream.Event, isOnScreen: Bool) {
    switch event {
    case .presented(let tag, let time, let period) where !isCovered:
      let presentation = Presentation(time: time, period: period, output: output, isOnScreen: isOnScreen)
      for placed in surfaces { placed.surface.waiters.present(through: tag, presentation) }
      presentedTag = tag
      finishCallbacks()
    case .presented(let tag, _, _):
      presentedTag = tag
      fallthrough
    case .dropped(let tag): for placed in surfaces { placed.surface.waiters.discard(tag: tag) }
    case .shown, .wanted: break
    }
  }

  /// While a frame is unfinished, later commits wait. Otherwise a client that is always ahead would never be shown.
  func submitFrameIfNeeded() {
    if let (frame, _) = unfinished.take() { submitWhenFinished(frame) }
    guard unfinished == nil, isMapped, surfaces != drawn || surfaces.contains(where: \.surface.hasNews) else { return }
    drawn = surfaces
    let tag = surfaces[0].surface.server.nextID()
    submitWhenFinished(LiveFrame(size: size, parts: makeParts(), tag: tag))
    for placed in surfaces {
      placed.surface.hasNews = false
      placed.surface.picture.damage = Damage()
      placed.surface.waiters.assign(tag: tag)
    }
  }

  private func submitWhenFinished(_ frame: LiveFrame) {
    guard let fence = frame.parts.lazy.compactMap(\.buffer.busyDMABuf).first else {
      return content.stream.submit(frame)
    }
    unfinished = (frame, fence)
  }

  private func finishCallbacks() {
    if !isCovered { for placed in surfaces { placed.surface.waiters.finishCallbacks(through: presentedTag) } }
  }

  /// Each is cut to the window, so that a program cannot draw outside its layer.
  private func makeParts() -> [LiveFrame.Part] {
    var areaLeft = size.width * size.height * Self.mostOverdraw
    return surfaces.compactMap { placed in
      let surface = placed.surface
      let visible = placed.frame.intersection(Rect(size: size))
      guard let buffer = surface.picture.buffer, !visible.isEmpty else { return nil }
      areaLeft -= visible.width * visible.height
      guard areaLeft >= 0 else { return nil }
      let area = visible.offset(by: -placed.frame.origin)
      return LiveFrame.Part(
        id: surface.id, buffer: buffer, crop: surface.current.mapping.pixels(of: area), destination: visible,
        orientation: surface.current.mapping.orientation, damage: surface.picture.damage.pixels(within: buffer.pixels),
        isOpaque: surface.current.opaqueRegion?.region.surelyContains(area) ?? false)
    }
  }
}
