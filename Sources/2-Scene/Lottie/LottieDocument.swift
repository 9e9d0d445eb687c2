import Geometry
import Layers
import Typography
import Wire

/// What the reader needs from outside. It opens no file and no connection itself.
public struct LottieResources {
  /// Decodes an image. The name is for errors.
  public var image: (_ name: String, _ bytes: [UInt8]) throws -> any PreparedContent
  /// The file of that name in the same archive, if there is one.
  public var archivedImage: (_ name: String) -> [UInt8]?
  public var text: (TextSpec) throws -> any PreparedContent

  public init(
    image: @escaping (String, [UInt8]) throws -> any PreparedContent, archivedImage: @escaping (String) -> [UInt8]?,
    text: @escaping (TextSpec) throws -> any PreparedContent
  ) {
    self.image = image
    self.archivedImage = archivedImage
    self.text = text
  }
}

extension Composition {
  /// Translates a Lottie animation into layers and keyframes. Throws a `LottieError`, or the error of a limit.
  public static func read(lottie json: JSON, name: String, resources: LottieResources) throws -> Composition {
    try LottieDocument(json, name: name, resources: resources).composition()
  }
}

/// One file, with what its layers share.
final class LottieDocument {
  private static let frameRates: ClosedRange<Double> = 0.01...1000
  private static let sides: ClosedRange<Double> = 1...100_000
  private static let mostWarnings: Int = 32

  let json: JSON
  let budget: ImportBudget
  let resources: LottieResources
  let frameRate: Double
  let assets: [String: JSON]
  private(set) lazy var fonts: FontList = FontList(json)
  /// The precomps that are being read, outermost first.
  var openPrecomps: [String] = []
  private let size: Size
  private let frames: Composition.Segment
  private let slots: [String: JSON]
  private var images: [String: ImageSlot?] = [:]
  private var warnings: [(feature: String, layer: String)] = []

  init(_ json: JSON, name: String, resources: LottieResources) throws {
    guard json["layers"]?.array != nil else {
      throw LottieError("it is JSON, but no Lottie animation: it has no list \"layers\"")
    }
    func required(_ key: String, _ meaning: String, in range: ClosedRange<Double>) throws -> Double {
      if let number = json.number(key), range.contains(number) { return number }
      throw LottieError(
        "its \(meaning) \(key.quoted) must be a number from \(range.lowerBound.shortText) to \(range.upperBound.shortText)"
      )
    }
    self.json = json
    self.resources = resources
    budget = ImportBudget(name: name)
    frameRate = try required("fr", "frame rate", in: Self.frameRates)
    size = try Size(required("w", "width", in: Self.sides), required("h", "height", in: Self.sides))
    let first = json.number("ip") ?? 0
    let end = try required("op", "last frame", in: first...JSON.largestLottieNumber)
    frames = Composition.Segment(from: first, to: max(end, first + 1))
    assets = Dictionary(json.list("assets").compactMap { asset in asset.text("id").map { ($0, asset) } }) { first, _ in
      first
    }
    slots = Dictionary(json["slots"]?.object?.members.map { ($0.key, $0.value) } ?? []) { first, _ in first }
  }

  func composition() throws -> Composition {
    let fitter = KeyframeFitter(frames: frames, frameRate: frameRate, budget)
    let scope = Scope(file: self, timeline: Timeline(.identity, budget), fitter: fitter)
    var root = Draft(.layer, size: size, Setting.constant(.masksToBounds, number: 1))
    root.placement = Setting.constant(.anchorPoint, .vector(SIMD4(Rect(size: size).center)))
    root.sublayers = try LayerListReader(json.list("layers"), in: scope).drafts()
    let layer = try root.layer(budget)
    let texts = warnings.map {
      "\($0.feature) is left out" + ($0.layer.isEmpty ? "" : ", first in the layer \($0.layer.quoted)")
    }
    return Composition(
      size: size, frameRate: frameRate, frames: frames, markers: markers, root: layer, warnings: texts,
      memory: budget.memory)
  }

  func warn(_ feature: String, in layer: String) {
    guard warnings.count < Self.mostWarnings, !warnings.contains(where: { $0.feature == feature }) else { return }
    warnings.append((feature, layer))
  }

  /// A slot gives one value to several properties or assets.
  func resolvingSlot(_ json: JSON) -> JSON { json.text("sid").flatMap { slots[$0]?["p"] } ?? json }

  /// Nil if the image is not in the file.
  func image(of asset: JSON, id: String) throws -> ImageSlot? {
    if let known = images[id] { return known }
    let location = asset.text("p") ?? ""
    var bytes = resources.archivedImage(location)
    if location.hasPrefix("data:"), let comma = location.utf8.firstIndex(of: UInt8(ascii: ",")) {
      let payload = String(location[location.utf8.index(after: comma)...])
      bytes = try? Base64.decode(payload)
      guard bytes != nil else { throw LottieError("its image \(id.quoted) is not in base64") }
    }
    let slot = try bytes.map { ImageSlot(name: id, content: try resources.image(id, $0)) }
    images[id] = .some(slot)
    return slot
  }

  private var markers: [String: Composition.Segment] {
    var markers: [String: Composition.Segment] = [:]
    for marker in json.list("markers") {
      guard let comment = marker.text("cm"), let start = marker.number("tm") else { continue }
      // After Effects has only a comment, in which designers may write JSON.
      let name = (try? JSON(parsing: comment))?["name"]?.string ?? comment
      markers[name] = markers[name] ?? Composition.Segment(from: start, to: start + (marker.number("dr") ?? 0))
    }
    return markers
  }
}
