import Geometry
import Layers
import Wire

/// The last step of an edit. It has the pixels made for what will be on the screen or near it, so that the commit
/// appears whole, and checks that the images on the screen fit the limit `textureBytes`.
final class PixelPass {
  /// How the sublayers of a layer appear, once all animations have ended. The rectangles are in the scene's coordinates.
  private struct View {
    var matrix: Matrix
    var visible: Rect
    /// With a margin, for what a scroll or a slide brings in next.
    var nearby: Rect
    /// Pixels per point of the scene.
    var scale: Double
  }

  /// The margin, as a share of the size of the scene or of a layer that clips.
  private static let margin: Double = 0.25

  private let edit: Edit
  private var views: [LayerHandle: View?] = [:]
  private var prepared: Set<LayerHandle> = []
  private var hasNewImages: Bool = false

  init(edit: Edit) { self.edit = edit }

  private var model: SceneModel { edit.model }

  func run() throws {
    let requests = edit.pixelRequests
    for layer in requests.redrawn where model.layers[layer.handle] != nil {
      guard let outer = view(around: layer) else { continue }
      prepare(layer, in: outer)
      if layer.state.resolved[object: .contents] != .none { hasNewImages = true }
    }
    for top in requests.exposed.values.sorted(by: { $0.handle.number < $1.handle.number })
    where model.layers[top.handle] != nil {
      guard !prepared.contains(top.handle) || top.hasChildren, let outer = view(around: top) else { continue }
      guard !sequence(first: top, next: \.parent).dropFirst().contains(where: { requests.exposed[$0.handle] != nil })
      else { continue }
      forEachDrawing(in: top, outer, prepare)
    }
    for (layer, path, image) in requests.keyframes where model.layers[layer.handle] != nil {
      var values = layer.state.resolved
      values[path] = image
      if let outer = view(around: layer) { requestPixels(for: values, in: outer) }
    }
    if hasNewImages, edit.checksTextureRoom { try checkTextureRoom() }
  }

  private func prepare(_ layer: ModelLayer, in outer: View) {
    guard prepared.insert(layer.handle).inserted else { return }
    var values = layer.state.resolved
    var outer = outer
    // A ticker or a slide soon shows what lies a whole view away.
    if edit.pixelRequests.moving.contains(layer.handle) { outer.nearby = Self.widened(outer.nearby, by: 1) }
    requestPixels(for: values, in: outer)
    noteTextureNeed(of: values, in: outer)
    for state in [Property.pressed, .focused] {
      guard let image = values.assignments(of: state).first(where: { $0.value.image != nil }) else { continue }
      values[image.path] = image.value
      requestPixels(for: values, in: outer)
    }
  }

  private func requestPixels(for values: LayerValues, in outer: View) {
    let projection = (values.matrix * outer.matrix).flattened
    // A layer that starts collapsed will most likely grow.
    let window = projection.inverse?.bounds(of: outer.nearby) ?? .everything
    if !edit.content.hasPixels(for: values, scale: scale(of: values, projection, outer), in: window) {
      edit.isWaiting = true
    }
  }

  /// Only the images that show at once count, at the size that they show, since all others can be evicted.
  private func noteTextureNeed(of values: LayerValues, in outer: View) {
    guard let image = values[object: .contents].image, values.alpha > 0, !outer.visible.isEmpty else { return }
    let projection = (values.matrix * outer.matrix).flattened
    let visible =
      values.flag(.masksToBounds) ? outer.visible.intersection(projection.bounds(of: values.bounds)) : outer.visible
    guard let window = projection.inverse?.bounds(of: visible) else { return }
    let bytes = edit.content.textureBytes(for: values, scale: scale(of: values, projection, outer), in: window)
    model.textureNeeds.raise(image.name, to: bytes)
  }

  /// The needs are an upper bound. Only when that is past the limit are all scenes measured.
  private func checkTextureRoom() throws {
    let limit = model.limits.textureBytes
    guard model.textureNeeds.total > Double(limit) else { return }
    model.textureNeeds = TextureNeeds()
    for scene in model.scenes.values {
      guard let outer = view(around: scene.root) else { continue }
      forEachDrawing(in: scene.root, outer) { noteTextureNeed(of: $0.state.resolved, in: $1) }
    }
    let total = model.textureNeeds.total
    guard total > Double(limit) else { return }
    throw RequestError.limit("textureBytes", limit, "the memory of the images on screen, \(total.shortText) bytes,")
  }

  private func forEachDrawing(in layer: ModelLayer, _ outer: View, _ visit: (ModelLayer, View) -> Void) {
    guard layer.load.drawings > 0, isShown(layer) else { return }
    if layer.hasDrawing { visit(layer, outer) }
    guard layer.hasChildren, let inner = view(inside: layer, outer) else { return }
    layer.forEachChild { forEachDrawing(in: $0, inner, visit) }
  }

  /// An exposed layer may be transparent in the model and still have an animation that shows it.
  private func isShown(_ layer: ModelLayer) -> Bool {
    layer.state.resolved.alpha > 0 || edit.pixelRequests.exposed[layer.handle] != nil
  }

  /// The view that the layer is placed in. Nil if the layer cannot be seen.
  private func view(around layer: ModelLayer) -> View? {
    guard isShown(layer) else { return nil }
    guard let parent = layer.parent else {
      let root = layer.state.resolved
      let output = model.output(of: root) ?? OutputArea(name: "", size: root.bounds.size)
      let fit = SceneFit(root: root, on: output)
      return View(matrix: .identity, visible: fit.part, nearby: Self.widened(fit.part), scale: output.scale * fit.scale)
    }
    if let known = views[parent.handle] { return known }
    let inner = view(around: parent).flatMap { view(inside: parent, $0) }
    views[parent.handle] = .some(inner)
    return inner
  }

  private func view(inside layer: ModelLayer, _ outer: View) -> View? {
    let values = layer.state.resolved
    var view = outer
    view.matrix = values.matrix * outer.matrix
    if values.flag(.masksToBounds) {
      let clip = view.matrix.flattened.bounds(of: values.bounds)
      view.visible = view.visible.intersection(clip)
      view.nearby = view.nearby.intersection(Self.widened(clip))
    }
    guard !view.nearby.isEmpty else { return nil }
    // A copy can be anywhere.
    if layer.type == .replicator { view.nearby = .everything }
    if let transform = values.sublayerMatrix { view.matrix = transform * view.matrix }
    return view
  }

  /// How many pixels a point of the layer covers.
  private func scale(of values: LayerValues, _ projection: Projection, _ outer: View) -> Point {
    let (x, y) = projection.tangents(at: values.bounds.center)
    return Point(x.length, y.length) * outer.scale
  }

  private static func widened(_ rect: Rect, by share: Double = margin) -> Rect {
    rect.isEmpty ? rect : rect.outset(x: share * rect.width, y: share * rect.height)
  }
}
