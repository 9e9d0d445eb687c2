import CWayland
import Geometry

/// `wp_viewporter`, which crops and scales a surface.
enum Viewport {
  /// In all arguments, it unsets the crop or the size.
  private static let unset: Double = -1
  /// Clients round a crop at a fractional scale to the nearest `wl_fixed`, in its origin and in its size.
  private static let tolerance: Double = 0x1p-8

  static func offer(in server: ServerLoop) {
    Global(lamina_wp_viewporter(), version: 1, in: server) { _, request in
      let surface: Surface = try request.object(1)
      guard surface.viewport == nil else {
        throw ProtocolError(WP_VIEWPORTER_ERROR_VIEWPORT_EXISTS, "the surface has a viewport already")
      }
      let viewport = Resource(lamina_wp_viewport(), request.newID(0)) { try handle($1, for: surface) }
      viewport.onDestroy = {
        surface.pending.mapping.source = nil
        surface.pending.mapping.destination = nil
      }
      surface.viewport = viewport
    }
  }

  /// For a commit.
  static func check(_ mapping: BufferMapping, of viewport: Resource) throws {
    guard let source = mapping.source, mapping.bufferSize != nil else { return }
    guard mapping.destination != nil || source.size == Size(source.width.rounded(), source.height.rounded()) else {
      throw ProtocolError(WP_VIEWPORT_ERROR_BAD_SIZE, "a crop with no destination needs a whole size", on: viewport)
    }
    guard mapping.uprightBounds.outset(by: tolerance).contains(source) else {
      throw ProtocolError(WP_VIEWPORT_ERROR_OUT_OF_BUFFER, "the crop reaches outside the buffer", on: viewport)
    }
  }

  private static func handle(_ request: Request, for surface: Surface) throws {
    guard surface.isAlive else { throw ProtocolError(WP_VIEWPORT_ERROR_NO_SURFACE, "the surface has been destroyed") }
    if request.name == "set_source" {
      let source = Rect(x: request.fixed(0), y: request.fixed(1), width: request.fixed(2), height: request.fixed(3))
      let isUnset = source == Rect(x: unset, y: unset, width: unset, height: unset)
      guard isUnset || (source.minX >= 0 && source.minY >= 0 && !source.isEmpty) else {
        throw ProtocolError(WP_VIEWPORT_ERROR_BAD_VALUE, "the crop is empty, or begins outside the buffer")
      }
      surface.pending.mapping.source = isUnset ? nil : source
    } else {
      let size = request.size(0)
      guard size == Size(unset, unset) || !size.isEmpty else {
        throw ProtocolError(WP_VIEWPORT_ERROR_BAD_VALUE, "the destination is empty")
      }
      surface.pending.mapping.destination = size.isEmpty ? nil : size
    }
  }
}
