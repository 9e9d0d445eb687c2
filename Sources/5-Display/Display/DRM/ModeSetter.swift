import CDRM
import Geometry
import Glibc
import Live
import Platform

/// The way from a framebuffer to a monitor.
struct Pipe {
  var connector: DRMConnector
  var crtc: DRMCRTC
  /// Nil on a driver so old that it does not list its primary planes.
  var plane: DRMPlane?
  /// The overlay planes that its CRTC can use. Other pipes may be able to use them too.
  var overlays: [DRMPlane] = []
}

/// The things done to a pipe, in the atomic or in the legacy way.
protocol ModeSetter: AnyObject {
  /// Shows the first frame, and switches off whatever an earlier master left on the CRTC. Blocks until it is shown.
  func light(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32) throws(SystemError)
  /// Returns true if a `FlipEvent` with `token` will follow, and false if the frame is already shown.
  /// Without a framebuffer only the overlays change.
  func flip(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32?, damage: [PixelRect], overlays: [PlaneState], token: UInt)
    throws(SystemError)
    -> Bool
  /// Whether a flip with these overlays would be accepted.
  func allows(_ overlays: [PlaneState], on pipe: Pipe) -> Bool
  func darken(_ crtc: DRMCRTC) throws(SystemError)
}

final class AtomicModeSetter: ModeSetter {
  private let device: any DRMDevice
  /// Both are reused, so that a flip does not allocate.
  private var request: AtomicRequest = AtomicRequest()
  private var clips: [drm_mode_rect] = []

  init(device: any DRMDevice) { self.device = device }

  func light(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32) throws(SystemError) {
    guard let plane = pipe.plane else { throw SystemError("find a primary plane", code: ENOENT) }
    try detach(from: pipe.crtc, keeping: [pipe.connector.id, plane.id])
    let modeBlob = try createBlob([mode.raw])
    defer { device.destroyBlob(modeBlob) }
    request.set(.crtc, of: pipe.connector, to: pipe.crtc.id)
    request.set(.linkStatus, of: pipe.connector, to: DRM_MODE_LINK_STATUS_GOOD)
    request.set(.mode, of: pipe.crtc, to: modeBlob)
    request.set(.active, of: pipe.crtc, to: 1)
    let whole = PixelRect(width: mode.width, height: mode.height)
    request.show(framebuffer, on: plane, of: pipe.crtc, source: whole.rect, destination: whole)
    // Some drivers blink whenever a modeset is allowed, needed or not.
    if (try? device.commit(request, as: .seamless)) == nil { try device.commit(request, as: .modeset) }
  }

  func flip(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32?, damage: [PixelRect], overlays: [PlaneState], token: UInt)
    throws(SystemError)
    -> Bool
  {
    guard let plane = pipe.plane else { return false }
    request.removeAll()
    for state in overlays { request.set(state, on: pipe) }
    guard let framebuffer else {
      try device.commit(request, as: .flip(token: token))
      return true
    }
    request.set(.framebuffer, of: plane, to: framebuffer)
    clips.removeAll(keepingCapacity: true)
    if plane.properties[.damage] != nil {
      for rect in damage {
        clips.append(
          drm_mode_rect(x1: Int32(rect.minX), y1: Int32(rect.minY), x2: Int32(rect.maxX), y2: Int32(rect.maxY)))
      }
    }
    // Without clips the driver takes the whole frame as changed.
    let blob = clips.isEmpty ? nil : try? createBlob(clips)
    defer { blob.map(device.destroyBlob) }
    request.set(.damage, of: plane, to: blob ?? 0)
    try device.commit(request, as: .flip(token: token))
    return true
  }

  func allows(_ overlays: [PlaneState], on pipe: Pipe) -> Bool {
    request.removeAll()
    for state in overlays { request.set(state, on: pipe) }
    return (try? device.commit(request, as: .test)) != nil
  }

  func darken(_ crtc: DRMCRTC) throws(SystemError) {
    try detach(from: crtc, keeping: [])
    request.set(.mode, of: crtc, to: 0)
    request.set(.active, of: crtc, to: 0)
    try device.commit(request, as: .modeset)
  }

  /// Starts a request that takes the connectors and planes off a CRTC.
  private func detach(from crtc: DRMCRTC, keeping kept: [UInt32]) throws(SystemError) {
    let resources = try device.resources(probing: false)
    request.removeAll()
    for connector in resources.connectors where connector.crtc == crtc.id && !kept.contains(connector.id) {
      request.set(.crtc, of: connector, to: 0)
    }
    for plane in resources.planes where plane.crtc == crtc.id && !kept.contains(plane.id) {
      request.switchOff(plane)
    }
  }

  private func createBlob<Element: BitwiseCopyable>(_ elements: [Element]) throws(SystemError) -> UInt32 {
    try elements.withUnsafeBufferPointer { buffer throws(SystemError) in
      try device.createBlob(UnsafeRawBufferPointer(buffer))
    }
  }
}

final class LegacyModeSetter: ModeSetter {
  private let device: any DRMDevice

  init(device: any DRMDevice) { self.device = device }

  func light(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32) throws(SystemError) {
    device.hideCursor(crtc: pipe.crtc.id)
    for plane in try device.resources(probing: false).planes where plane.crtc == pipe.crtc.id && !plane.isPrimary {
      device.disablePlane(plane.id)
    }
    try show(framebuffer, on: pipe, mode: mode)
  }

  func flip(_ pipe: Pipe, mode: DRMMode, framebuffer: UInt32?, damage: [PixelRect], overlays: [PlaneState], token: UInt)
    throws(SystemError)
    -> Bool
  {
    guard let framebuffer else { return false }
    do {
      try device.pageFlip(crtc: pipe.crtc.id, framebuffer: framebuffer, token: token)
      return true
    } catch {
      // Drivers that cannot flip at all say so in these ways. Setting the same mode again only swaps the buffer.
      guard [EINVAL, ENOSYS, EOPNOTSUPP].contains(error.code) else { throw error }
      try show(framebuffer, on: pipe, mode: mode)
      return false
    }
  }

  /// Only an atomic commit can be tested.
  func allows(_ overlays: [PlaneState], on pipe: Pipe) -> Bool { false }

  func darken(_ crtc: DRMCRTC) throws(SystemError) { try device.setCRTC(crtc.id, to: nil) }

  private func show(_ framebuffer: UInt32, on pipe: Pipe, mode: DRMMode) throws(SystemError) {
    try device.setCRTC(
      pipe.crtc.id, to: LegacyPicture(connector: pipe.connector.id, mode: mode, framebuffer: framebuffer))
  }
}
