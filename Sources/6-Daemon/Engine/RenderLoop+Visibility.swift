import Content
import Display
import Geometry
import Layers
import Rasters
import Stage
import Wire

/// The layers that have `watched` or show a window, and what their clients were last told.
final class WatchList: Simulator {
  /// By serial.
  var entries: [Int: (node: Node, reported: LayerVisibility?)] = [:]
  /// Whether the screen may have changed since the last round of checks began.
  var isOutdated: Bool = false
  /// The serials that this round has yet to check.
  var unchecked: [Int] = []
  /// On the engine's clock.
  var nextCheck: Double = 0

  let isActive: Bool = false

  /// When `checkWatchedLayers` next has work.
  var checkDeadline: Double? { (isOutdated && !entries.isEmpty) || !unchecked.isEmpty ? nextCheck : nil }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    if case .removed = change {
      if !entries.isEmpty { entries[node.serial] = nil }
    } else if node.model.mayDiffer(.watched) || node.isWatched {
      entries[node.serial] = node.isWatched ? entries[node.serial] ?? (node, nil) : nil
      if !node.model.flag(.watched) { entries[node.serial]?.reported = nil }
    }
  }

  func tick(to time: Double, in stage: Stage) {}
  func present(fraction: Double, in stage: Stage) {}
  func didSample(in stage: Stage) { isOutdated = true }
}

extension Node {
  /// A window that is covered need not draw.
  fileprivate var isWatched: Bool { model.flag(.watched) || model.type == .surface }
}

// The method `visibility`, its events, and the snapshot of one layer.
extension RenderLoop {
  /// In seconds, on the real clock. A check goes over all layers of a screen, which is too much for every frame.
  private static let checkInterval: Double = 0.1
  /// How long one check may go on, in seconds. The remaining layers wait for the next.
  private static let checkTime: Double = 0.002

  func visibility(of layer: LayerHandle) throws -> LayerVisibility {
    let node = try stage.existing(layer)
    var surveys: [Int: ScreenSurvey] = [:]
    return visibility(of: node, surveys: &surveys) { $0 === node }
  }

  /// Sends an event for each watched layer whose visibility has changed.
  func checkWatchedLayers(now: Double) {
    guard let deadline = watchList.checkDeadline, deadline <= now || manualClock != nil, origin != nil else { return }
    watchList.nextCheck = now + Self.checkInterval
    if watchList.unchecked.isEmpty {
      watchList.unchecked = watchList.entries.keys.sorted(by: >)
      watchList.isOutdated = false
    }
    var surveys: [Int: ScreenSurvey] = [:]
    var end = Double.infinity
    while clock.now < end, let serial = watchList.unchecked.popLast() {
      guard let (node, reported) = watchList.entries[serial] else { continue }
      let visibility = visibility(of: node, surveys: &surveys) { $0.isWatched }
      if manualClock == nil { end = min(end, clock.now + Self.checkTime) }
      seat.surfaces.note(visibility, of: node, in: stage)
      guard visibility != reported, node.model.flag(.watched) else { continue }
      watchList.entries[serial]?.reported = visibility
      stage.events.append(
        StageEvent(.other(name: "visibility", fields: visibility.fields), time: stage.time, node: node))
    }
  }

  /// The pixels of its output that lie in the box around a layer.
  func snapshot(of layer: LayerHandle) throws -> Bitmap {
    let node = try stage.existing(layer)
    guard let index = outputIndex(of: node) else {
      throw RequestError(.noSuchOutput, "the output of this layer's scene is absent", path: [.key("id")])
    }
    let scale = display.outputs[index].scale
    let box = node.projection().bounds(of: node.shown.bounds).scaled(x: scale, y: scale)
    let whole = try snapshot(of: index)
    // Rounding errors must not add a row of pixels.
    let area = PixelRect(covering: box.outset(by: -1e-6)).intersection(
      PixelRect(width: whole.width, height: whole.height))
    guard !area.isEmpty else {
      throw RequestError(.notAvailable, "the layer has no size, or lies outside its output", path: [.key("id")])
    }
    return whole.cropped(to: area)
  }

  private func outputIndex(of node: Node) -> Int? {
    node.screen.flatMap { screen in display.outputs.firstIndex { stage.screen(named: $0.name) === screen } }
  }

  /// `surveys` are by output.
  private func visibility(of node: Node, surveys: inout [Int: ScreenSurvey], isWanted: @escaping (Node) -> Bool)
    -> LayerVisibility
  {
    guard let screen = node.screen, let index = outputIndex(of: node), display.outputs[index].isConnected else {
      return LayerVisibility(.noOutput)
    }
    guard litOutputs.contains(index), display.outputs[index].brightness != 0 else { return LayerVisibility(.outputOff) }
    let survey = surveys[index] ?? ScreenSurvey(of: screen, opaqueImageArea: Self.opaqueImageArea, isWanted: isWanted)
    surveys[index] = survey
    return survey.visibility(of: node)
  }

  private static func opaqueImageArea(of values: LayerValues) -> Rect? {
    let image = values[blend: .contents].resolved.image?.shown as? PreparedImage
    return ImagePlan(image, values).flatMap { $0.source.isOpaque ? $0.frame : nil }
  }
}
