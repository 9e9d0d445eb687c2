import CWayland

/// The output that a surface is on, and the scale that it should be drawn at.
final class SurfacePlacement {
  /// The denominator of the protocol's scales.
  private static let scaleUnit: Double = 120

  private(set) var output: String?
  private var scale: Double?
  private weak var scaleObject: Resource?

  static func offerFractionalScale(in server: ServerLoop) {
    Global(lamina_wp_fractional_scale_manager_v1(), version: 1, in: server) { manager, request in
      let placement = (try request.object(1) as Surface).placement
      guard placement.scaleObject == nil else {
        throw ProtocolError(WP_FRACTIONAL_SCALE_MANAGER_V1_ERROR_FRACTIONAL_SCALE_EXISTS, "the surface has a scale")
      }
      let object = Resource(lamina_wp_fractional_scale_v1(), request.newID(0))
      placement.scaleObject = object
      placement.setScale(placement.scale.take() ?? manager.server.outputs.defaultOutput?.scale ?? 1)
    }
  }

  func setScale(_ new: Double) {
    guard exchange(&scale, with: new) != new else { return }
    scaleObject?.send { wp_fractional_scale_v1_send_preferred_scale($0, UInt32((new * Self.scaleUnit).int32)) }
  }

  func setOutput(_ new: String?, of surface: Surface) {
    guard new != output else { return }
    let old = exchange(&output, with: new)
    surface.send { raw in
      if let old { surface.client.outputs[old]?.send { wl_surface_send_leave(raw, $0) } }
      if let new { surface.client.outputs[new]?.send { wl_surface_send_enter(raw, $0) } }
    }
  }
}
