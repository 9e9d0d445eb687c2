import Content
import Layers
import Memory
import Wire

/// Finds the composition that a name stands for: an upload, or else a file in an assets folder.
final class CompositionFinder {
  enum Lookup {
    case ready(Composition)
    /// `load` belongs on a worker. Pass its result to `remember`.
    case unloaded(Workload, version: Int, load: @Sendable () throws -> Composition)
  }

  private struct Entry {
    let version: Int
    weak var composition: Composition?
  }

  var pixelLimit: Int
  private let store: AssetStore
  /// A file's composition lives for as long as a layer plays it.
  private var files: [String: Entry] = [:]

  init(store: AssetStore, pixelLimit: Int) {
    self.store = store
    self.pixelLimit = pixelLimit
  }

  func find(_ name: String) throws -> Lookup {
    if let upload = store.upload(named: name) {
      guard case .lottie(let file as LottieFile) = upload else {
        throw RequestError.badAsset(name, "it is not a Lottie file")
      }
      return .ready(file.composition)
    }
    let file = try store.file(named: name)
    if let entry = files[name], entry.version == file.version, let composition = entry.composition {
      return .ready(composition)
    }
    return .unloaded(LottieFile.workload(ofSize: file.size), version: file.version) { [pixelLimit] in
      let memory = try MemoryBudget.shared.reserve(file.size, .request, for: "the animation \(name.quoted)")
      return try withExtendedLifetime(memory) {
        try LottieFile.composition(name: name, bytes: file.read(), pixelLimit: pixelLimit)
      }
    }
  }

  func remember(_ composition: Composition, as name: String, version: Int) {
    files = files.filter { $0.value.composition != nil }
    files[name] = Entry(version: version, composition: composition)
  }
}
