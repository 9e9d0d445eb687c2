import Geometry
import Layers

/// The pixels of an output in the coordinates of a scene. Layout rounds edges to them.
struct PixelGrid: Equatable {
  private static let scales: ClosedRange<Double> = 1e-3...1e3

  /// Pixels per point.
  var scale: Double = 1
  /// From the corner of the output to that of the root, which is centred on it.
  var rootOrigin: Point = .zero

  init() {}

  init(root: Size, on output: OutputArea) {
    let fit = root.scale(toFit: output.size)
    scale = (output.scale * fit).clamped(Self.scales.lowerBound, Self.scales.upperBound)
    guard fit > 0 else { return }
    rootOrigin = Point(output.size.width / fit - root.width, output.size.height / fit - root.height) / 2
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
