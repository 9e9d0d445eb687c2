import Geometry
import Layers

/// The layers of an edit that are about to show something for which there may be no pixels yet.
struct PixelRequests {
  /// A shorter move, in points, brings little into view that is not near it already.
  private static let shortestExposingMove: Double = 64

  /// Layers whose own image, text or shape is new.
  private(set) var redrawn: [ModelLayer] = []
  /// Layers whose whole subtree may have come into view.
  private(set) var exposed: [LayerHandle: ModelLayer] = [:]
  /// Layers that an explicit animation moves away from where the model has them.
  private(set) var moving: Set<LayerHandle> = []
  /// The images that animations will show.
  private(set) var keyframes: [(layer: ModelLayer, path: PropertyPath, image: Value)] = []

  var isEmpty: Bool { redrawn.isEmpty && exposed.isEmpty && keyframes.isEmpty }

  mutating func redraw(_ layer: ModelLayer) {
    if layer.hasDrawing { redrawn.append(layer) }
  }

  mutating func expose(_ layer: ModelLayer) {
    if layer.load.drawings > 0 { exposed[layer.handle] = layer }
  }

  mutating func noteChange(of layer: ModelLayer, from old: LayerValues) {
    guard layer.load.drawings > 0 else { return }
    let new = layer.state.resolved
    let hasNewDrawing = [Property.contents, .textLayout, .path, .shadowPath, .pressed, .focused].contains {
      new[object: $0] != old[object: $0]
    }
    let hasNewCrop = new.rect(.contentsRect) != old.rect(.contentsRect) || (old.bounds.isEmpty && !new.bounds.isEmpty)
    if hasNewDrawing || hasNewCrop || new.cells != old.cells { redraw(layer) }
    let move = (new.matrix.row4 - old.matrix.row4).lowHalf
    if (old.alpha == 0 && new.alpha > 0) || max(abs(move.x), abs(move.y)) >= Self.shortestExposingMove { expose(layer) }
  }

  mutating func noteImages(_ values: [Value], at path: PropertyPath, of layer: ModelLayer) {
    var seen: Set<ObjectIdentifier> = []
    for value in values {
      if let slot = value.image, seen.insert(ObjectIdentifier(slot)).inserted { keyframes.append((layer, path, value)) }
    }
  }

  mutating func noteAnimation(_ animation: PropertyAnimation, of layer: ModelLayer) {
    let path = animation.path
    switch path.property {
    case .contents: noteImages(animation.source.values, at: path, of: layer)
    case .position, .transform: if layer.hasDrawing { moving.insert(layer.handle) }
    case .opacity, .hidden: if layer.state.resolved.alpha == 0 { expose(layer) }
    default: break
    }
  }
}
