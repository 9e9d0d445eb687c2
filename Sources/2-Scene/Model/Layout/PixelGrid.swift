import Geometry
import Layers

/// The pixels of an output in the coordinates of a scene. Layout rounds edges to them.
struct PixelGrid: Equatable {
  private static let scales: ClosedRange<Double> = 1e-3...1e3

  /// Pixels per point.
  var scale: Double = 1
  /// From the corner of the output to that of the root.
  var rootOrigin: Point = .zero

  init() {}

  init(root: LayerValues, on output: OutputArea) {
    let fit = SceneFit(root: root, on: output)
    scale = (output.scale * fit.scale).clamped(Self.scales.lowerBound, Self.scales.upperBound)
    if fit.scale > 0 { rootOrigin = fit.origin / fit.scale }
  }
}

extension Edit {
  /// A new grid has the whole scene laid out again.
  func setPixelGrid(_ grid: PixelGrid, of scene: ModelScene) {
    guard grid != scene.pixelGrid else { return }
    undo.onRollBack { [old = scene.pixelGrid] in scene.pixelGrid = old }
    scene.pixelGrid = grid
    scene.root.forEachInSubtree { if $0.state.layout.role != .none { layout.note($0, action: Action.none) } }
  }
}
