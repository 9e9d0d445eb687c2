import CWayland
import Windows

/// `wl_compositor`.
enum Compositor {
  static func offer(in server: ServerLoop) {
    Global(lamina_wl_compositor(), version: 4, in: server) { _, request in
      if request.name == "create_surface" { try Surface(request.newID(0)) } else { try RegionObject(request.newID(0)) }
    }
  }
}

/// A region whose memory stays counted for as long as a surface has a copy.
struct ChargedRegion {
  var region: Region = Region()
  let charge: Charge
}

/// A `wl_region`.
final class RegionObject: Resource {
  /// The render thread goes through them to see who gets a touch.
  private static let mostSteps: Int = 4096

  private(set) var value: ChargedRegion

  @discardableResult init(_ id: NewID) throws {
    value = ChargedRegion(charge: try id.client.account.charge(for: "a region"))
    super.init(lamina_wl_region(), id)
  }

  override func handle(_ request: Request) throws {
    guard value.region.steps.count < Self.mostSteps else {
      throw LimitError("a region has more than \(Self.mostSteps) rectangles")
    }
    if request.name == "add" { value.region.add(request.rect(0)) } else { value.region.subtract(request.rect(0)) }
    // A surface that has the old steps keeps their charge.
    let bytes = value.region.steps.capacity * MemoryLayout<Region.Step>.stride
    value = ChargedRegion(region: value.region, charge: try client.account.charge(bytes: bytes, for: "a region"))
  }
}
