import CWayland
import Geometry
import Windows

/// A `wl_output` for each output. One that is unplugged stays, as it does in `info`, since some programs stop drawing
/// when they have none.
final class Outputs {
  private struct Description: Equatable {
    let output: WindowOutput
    /// A program that knows no fractional scales draws at this one, so it must do for every layer on the output.
    let wholeScale: Int32
  }

  /// A scale so little above a whole one is not worth the next.
  private static let scaleTolerance: Double = 0.01
  private static let millihertzPerHertz: Double = 1000

  private(set) var defaultOutput: WindowOutput?
  private var descriptions: [String: Description] = [:]

  func update(_ outputs: [WindowOutput], slots: [WindowSlot], in server: ServerLoop) {
    defaultOutput = outputs.first
    for output in outputs {
      let scale = slots.lazy.filter { $0.output == output.name }.map(\.scale).max() ?? output.scale
      let new = Description(output: output, wholeScale: (scale - Self.scaleTolerance).rounded(.up).int32)
      let old = descriptions.updateValue(new, forKey: output.name)
      if old == nil { offer(output.name, in: server) }
      guard old != new else { continue }
      for resource in server.clients.flatMap({ $0.outputs[output.name]?.all ?? [] }) { describe(new, to: resource) }
    }
  }

  /// In points. Nil is the default output.
  func size(of name: String?) -> Size {
    guard let output = name.flatMap({ descriptions[$0]?.output }) ?? defaultOutput else { return .zero }
    return Size(output.size.width / output.scale, output.size.height / output.scale)
  }

  private func offer(_ name: String, in server: ServerLoop) {
    Global(lamina_wl_output(), version: 4, in: server, handler: nil) { [unowned self] resource in
      let client = resource.client
      let list = client.outputs[name] ?? ResourceList()
      client.outputs[name] = list
      try list.add(resource)
      resource.send(since: WL_OUTPUT_NAME_SINCE_VERSION) { wl_output_send_name($0, name) }
      if let description = descriptions[name] { describe(description, to: resource) }
      for surface in client.surfaces where surface.placement.output == name {
        resource.send { output in surface.send { wl_surface_send_enter($0, output) } }
      }
    }
  }

  private func describe(_ description: Description, to resource: Resource) {
    let output = description.output
    let refresh = (output.refresh * Self.millihertzPerHertz).int32
    resource.send {
      let (subpixel, transform) = (WL_OUTPUT_SUBPIXEL_UNKNOWN.rawValue, WL_OUTPUT_TRANSFORM_NORMAL.rawValue)
      wl_output_send_geometry($0, 0, 0, 0, 0, Int32(subpixel), "Lamina", output.name, Int32(transform))
      wl_output_send_mode(
        $0, WL_OUTPUT_MODE_CURRENT.rawValue, output.size.width.int32, output.size.height.int32, refresh)
    }
    resource.send(since: WL_OUTPUT_SCALE_SINCE_VERSION) { wl_output_send_scale($0, description.wholeScale) }
    resource.send(since: WL_OUTPUT_DONE_SINCE_VERSION, wl_output_send_done)
  }
}
