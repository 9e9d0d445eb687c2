import CDRM
import Geometry
import Live

extension AtomicRequest {
  /// A source rectangle is in 16.16 fixed point.
  private static let fixedOne: Double = 0x1p16
  private static let opaque: UInt16 = .max

  mutating func show(_ framebuffer: UInt32, on plane: DRMPlane, of crtc: DRMCRTC, source: Rect, destination: PixelRect)
  {
    func fixed(_ value: Double) -> Int { Int(nearest: value * Self.fixedOne) }
    set(.crtc, of: plane, to: crtc.id)
    set(.framebuffer, of: plane, to: framebuffer)
    set(.rotation, of: plane, to: DRM_MODE_ROTATE_0)
    set(.alpha, of: plane, to: Self.opaque)
    set(.sourceX, of: plane, to: fixed(source.minX))
    set(.sourceY, of: plane, to: fixed(source.minY))
    set(.sourceWidth, of: plane, to: fixed(source.maxX) - fixed(source.minX))
    set(.sourceHeight, of: plane, to: fixed(source.maxY) - fixed(source.minY))
    set(.x, of: plane, to: destination.minX)
    set(.y, of: plane, to: destination.minY)
    set(.width, of: plane, to: destination.width)
    set(.height, of: plane, to: destination.height)
  }

  mutating func switchOff(_ plane: DRMPlane) {
    set(.crtc, of: plane, to: 0)
    set(.framebuffer, of: plane, to: 0)
  }

  mutating func set(_ state: PlaneState, on pipe: Pipe) {
    let plane = state.plane
    guard let (overlay, framebuffer) = state.content else { return switchOff(plane) }
    show(framebuffer.id, on: plane, of: pipe.crtc, source: overlay.source, destination: overlay.destination)
    // A plane that is fixed behind the primary one refuses this, and so is not used.
    if let primary = pipe.plane?.properties[.depth]?.value, plane.properties[.depth]?.value ?? .max <= primary {
      set(.depth, of: plane, to: primary + 1)
    }
    guard overlay.buffer.format.isYUV else { return }
    set(.colorEncoding, of: plane, to: overlay.buffer.encoding.matrix.kernelValue)
    set(.colorRange, of: plane, to: overlay.buffer.encoding.isFullRange ? 1 : 0)
  }
}

extension YUVEncoding.Matrix {
  /// In the kernel's `enum drm_color_encoding`.
  fileprivate var kernelValue: Int {
    switch self {
    case .bt601: 0
    case .bt709: 1
    case .bt2020: 2
    }
  }
}
