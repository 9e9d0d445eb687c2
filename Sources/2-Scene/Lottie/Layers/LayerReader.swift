import Geometry
import Layers
import Wire

/// Reads one layer, without its parents and its matte.
struct LayerReader {
  private enum Kind: Int {
    case precomp, solid, image, null, shapes, text, audio
    case camera = 13
  }

  /// Sides whose ratios differ by less than this count as the same shape.
  private static let aspectTolerance: Double = 0.01

  private let json: JSON
  private var scope: Scope

  init(_ json: JSON, in scope: Scope) {
    self.json = json
    self.scope = scope
    self.scope.layerName = json.text("nm") ?? ""
  }

  var transform: Transform { Transform(json["ks"] ?? [:], autoOrients: json.flag("ao"), in: scope) }

  func drafts() throws -> [Draft] {
    try scope.budget.readLayer()
    let isShown = scope.isWithin(json.number("ip") ?? -.infinity, json.number("op") ?? .infinity)
    guard !json.flag("hd"), let fitter = scope.fitter.narrowed(to: isShown) else { return [] }
    var inner = scope
    inner.fitter = fitter
    warnOfEffects()
    let content = try content(in: inner)
    guard !content.isEmpty else { return [] }
    let transform = transform
    return try MaskReader(scope: inner).apply(json.list("masksProperties"), to: content)
      .faded(by: inner.settings(opacity: transform.opacity))
      .placed(by: transform.placement(in: inner))
      .shown(by: scope.settings(isShown: isShown))
      .blended(by: scope.blendMode(of: json))
      .named(json.text("nm"))
  }

  private func content(in scope: Scope) throws -> [Draft] {
    let type = json.integer("ty") ?? Kind.null.rawValue
    switch Kind(rawValue: type) {
    case .precomp: return try precomp(in: scope)
    case .solid: return solid()
    case .image: return try image()
    case .shapes: return try ShapeReader(scope: scope).drafts(of: json.list("shapes"))
    case .text: return try TextReader(json["t"] ?? [:], in: scope).drafts()
    case .null: break
    case .audio: scope.warn("sound")
    case .camera: scope.warn("a camera")
    case nil: scope.warn("a layer of the type \(type)")
    }
    return []
  }

  private func warnOfEffects() {
    for effect in json.list("ef") where effect["en"] == nil || effect.flag("en") {
      scope.warn("the effect \((effect.text("nm") ?? effect.text("mn") ?? "").quoted)")
    }
    for style in json.list("sy") { scope.warn("the layer style \((style.text("nm") ?? "").quoted)") }
  }

  private func asset() -> (id: String, json: JSON)? {
    let id = json.text("refId") ?? ""
    if let asset = scope.file.assets[id] { return (id, asset) }
    scope.warn("the missing asset \(id.quoted)")
    return nil
  }

  private func precomp(in outer: Scope) throws -> [Draft] {
    let file = outer.file
    guard let (id, asset) = asset() else { return [] }
    guard !file.openPrecomps.contains(id) else { throw LottieError("its precomp \(id.quoted) contains itself") }
    file.openPrecomps.append(id)
    defer { file.openPrecomps.removeLast() }
    var scope = try outer.nested()
    scope.timeline = Timeline(timeMap, within: outer.timeline, outer.budget)
    let layers = try LayerListReader(asset.list("layers"), in: scope).drafts()
    let size = Size(json.number("w") ?? 0, json.number("h") ?? 0)
    guard !size.isEmpty, !layers.isEmpty else { return layers }
    var clip = Draft(.layer, size: size, Setting.constant(.masksToBounds, number: 1))
    clip.sublayers = layers
    return [clip]
  }

  private var timeMap: Timeline.Map {
    if let seconds = scope.keyedNumbers(json["tm"]) {
      return .remapped(seconds, frameRate: scope.file.frameRate, lastFrame: json.number("op") ?? .infinity)
    }
    let leastStretch = 1e-3
    let stretch = json.number("sr") ?? 1
    return .linear(start: json.number("st") ?? 0, stretch: abs(stretch) < leastStretch ? 1 : stretch)
  }

  private func solid() -> [Draft] {
    let size = Size(json.number("sw") ?? 0, json.number("sh") ?? 0)
    guard !size.isEmpty else { return [] }
    let color = (try? Color(css: json.text("sc") ?? "")) ?? .black
    return [Draft(.layer, size: size, Setting.constant(.backgroundColor, .vector(SIMD4(color))))]
  }

  private func image() throws -> [Draft] {
    guard let (id, given) = asset() else { return [] }
    let asset = scope.file.resolvingSlot(given)
    guard let slot = try scope.file.image(of: asset, id: id), let pixels = slot.latest?.size else {
      scope.warn("the image \((asset.text("p") ?? id).quoted), which is not inside the file,")
      return []
    }
    let size = Size(asset.number("w") ?? pixels.width, asset.number("h") ?? pixels.height)
    guard !size.isEmpty else { return [] }
    var settings = Setting.constant(.contents, .image(slot))
    if abs(size.width / size.height * pixels.height / pixels.width - 1) > Self.aspectTolerance {
      settings += Setting.constant(.contentsGravity, choice: ContentsGravity.resizeAspectFill)
      settings += Setting.constant(.masksToBounds, number: 1)
    }
    return [Draft(.layer, size: size, settings)]
  }
}

extension Scope {
  /// By the value of `bm`.
  private static let blendModeNames: [String] = [
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color dodge", "color burn", "hard light",
    "soft light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "add", "hard mix",
  ]

  func blendMode(of json: JSON) -> BlendMode {
    let number = json.integer("bm") ?? 0
    let name = Self.blendModeNames.indices.contains(number) ? Self.blendModeNames[number] : "\(number)"
    if let mode = BlendMode(rawValue: name) { return mode }
    warn("the blend mode \(name.quoted)")
    return .normal
  }
}
