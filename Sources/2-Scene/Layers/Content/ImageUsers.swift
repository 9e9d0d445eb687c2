/// Finds the layers that use an image without going over all layers each time.
///
/// It only ever gains entries, so it may name layers that no longer use an image. It is built when it is first asked,
/// and dropped once it has gained more entries than it would cost to build again.
public struct ImageUsers {
  private static let leastAllowance: Int = 256

  private var users: [ObjectIdentifier: Set<LayerHandle>]?
  private var allowance: Int = 0

  public init() {}

  /// False means that `add` would do nothing.
  public var isBuilt: Bool { users != nil }

  public mutating func add(_ layer: LayerHandle, using image: ImageSlot) {
    guard users?[ObjectIdentifier(image), default: []].insert(layer).inserted == true else { return }
    allowance -= 1
    if allowance < 0 { users = nil }
  }

  /// `listAll` reports every use of every image by the `layerCount` layers.
  public mutating func candidates(
    for image: ImageSlot, layerCount: Int, listAll: (_ add: (LayerHandle, ImageSlot) -> Void) -> Void
  ) -> Set<LayerHandle> {
    if users == nil {
      var all: [ObjectIdentifier: Set<LayerHandle>] = [:]
      listAll { layer, image in all[ObjectIdentifier(image), default: []].insert(layer) }
      users = all
      allowance = max(layerCount, Self.leastAllowance)
    }
    return users?[ObjectIdentifier(image)] ?? []
  }
}
