import Content
import Engine
import LayerSyntax
import Layers
import Memory
import Rasters
import Wire

// The methods whose results are put together on a worker, within the limit `memoryBytes`.
extension Daemon {
  private static let bytesPerPixel: Int = 4
  /// The bitmap, and a PNG that may be as large.
  private static let copiesOfSnapshot: Int = 2

  func dump(_ request: Request, _ params: Params) throws {
    let id = try params.string("id") ?? Commit.rootID
    let isResolved = try params.fields.optional("resolved") { try $0.asBool() } ?? false
    let snapshot = isResolved ? host.model.resolvedSnapshot : host.model.snapshot
    followUps.settle { [self] in
      do {
        let bytes = try host.model.footprint(scene: params.scene, id: id)
        let memory = try MemoryBudget.shared.reserve(bytes, .request, for: "the dump")
        let layer = try snapshot(params.scene, id)
        reply(to: request, holding: memory) { ["layer": layer.dump] }
      } catch {
        request.fail(error)
      }
    }
  }

  func importLottie(_ request: Request, _ params: Params) throws {
    let name = try params.fields.required("name") { try $0.asString() }
    guard case .lottie(let file as LottieFile) = host.library.store.upload(named: name) else {
      throw RequestError(.noSuchAsset, "no Lottie file has been uploaded as \(name.quoted)", path: [.key("name")])
    }
    let composition = file.composition
    let memory = try MemoryBudget.shared.reserve(
      composition.sceneFileBytes + file.bytes.count, .request, for: "the scene file")
    reply(to: request, holding: memory) {
      let images = composition.images.compactMap { slot in
        (slot.latest as? PreparedImage).map { (slot.name, JSON.string(Base64.encode($0.picture.bytes))) }
      }
      return ["layer": composition.sceneFile, "images": .object(JSONObject(images))]
    }
  }

  func snapshot(_ request: Request, _ params: Params) throws {
    try params.fields.atMostOne(of: "output", "id")
    let layer = try params.string("id").map { try host.model.handle(scene: params.scene, id: $0) }
    let name = try layer == nil ? params.string("output") : host.model.outputName(ofScene: params.scene)
    guard let outputs else { throw RequestError(.noSuchOutput, "there is no output yet") }
    let output = outputs.all[try outputs.index(named: name, in: "output")]
    let bytes = Self.copiesOfSnapshot * Self.bytesPerPixel * output.width * output.height
    let memory = try MemoryBudget.shared.reserve(bytes, .request, for: "the snapshot")
    render.ask { reply in
      layer.map { .layerSnapshot($0, reply) } ?? .snapshot(output: name, reply)
    } then: { [self] (bitmap: Result<Bitmap, any Error>) in
      reply(to: request, holding: memory) {
        let bitmap = try bitmap.get()
        let png = bitmap.encodedAsPNG()
        // Base64 takes a third more than the PNG.
        try memory.resize(to: bytes / Self.copiesOfSnapshot + png.count * 7 / 3, .request, for: "the snapshot")
        return ["png": .string(Base64.encode(png)), "size": [JSON(bitmap.width), JSON(bitmap.height)]]
      }
    }
  }

  /// The memory is given back before the reply books its own.
  private func reply(to request: Request, holding memory: Reservation, _ make: @escaping @Sendable () throws -> JSON) {
    request.connection.jobs.run(.light, by: inbox, make) { result in
      memory.charge(total: 0)
      request.answer(result)
    }
  }
}
